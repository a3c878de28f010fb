import SatchelCore
import SatchelPlatform

/// What is left for a person to do after an erasure.
public struct ErasureResult: Sendable {
  /// Each place that may still hold what was erased, in English.
  public let outOfReach: [String]
  /// What the person should know, such as that the store could not yet be rewritten.
  public let warnings: [Warning]

  fileprivate init(_ outOfReach: [OutOfReach], _ warnings: [Warning]) {
    self.outOfReach = outOfReach.map(\.message)
    self.warnings = warnings
  }
}

extension Depot {
  /// Erases a report for good, with every copy of its visit, its row of the plan, and the rows of
  /// lists that it made. Devices and archives follow with their next receipt or shipment.
  ///
  /// - Parameters:
  ///   - report: The report's ID.
  ///   - person: Who erases it.
  ///   - reason: It is kept for ever and goes to the devices, so it must hold nothing of the report.
  ///   - isConfirmed: Whether the person has agreed to what would go.
  /// - Throws: `confirmationNeeded` unless `isConfirmed`. Its message says what would go, and its
  ///   faults what is out of reach. Show them to the person.
  @discardableResult
  public func erase(_ report: ReportID, by person: String, reason: String, isConfirmed: Bool)
    async throws -> ErasureResult
  {
    try await engines.run {
      let result = try $0.erasures.erase(
        report, by: person, reason: reason, isConfirmed: isConfirmed)
      return ErasureResult(result.outOfReach, result.warnings)
    }
  }

  /// Erases every version of a row of the plan in the same way. Reports on it stay.
  @discardableResult
  public func eraseAssignment(_ id: String, by person: String, reason: String, isConfirmed: Bool)
    async throws -> ErasureResult
  {
    try await engines.run {
      let result = try $0.erasures.erase(
        row: id, by: person, reason: reason, isConfirmed: isConfirmed)
      return ErasureResult(OutOfReach.copiesOfPlan, result.warnings)
    }
  }

  /// Erases a row of a list in the same way, with the assignments that name it. Reports about it stay.
  @discardableResult
  public func erase(_ entity: Entity, by person: String, reason: String, isConfirmed: Bool)
    async throws -> ErasureResult
  {
    try await engines.run {
      let result = try $0.erasures.erase(
        entity: entity.id, in: entity.list, by: person, reason: reason, isConfirmed: isConfirmed)
      return ErasureResult(result.outOfReach, result.warnings)
    }
  }
}
