/// What checking a store found. A check goes on after a fault, so that it lists them all.
public struct CheckResult: Sendable {
  /// Each thing that is wrong. The store is whole if there are none.
  public private(set) var faults: [FieldFault] = []
  package var operations = 0
  package var photos = 0

  package init() {}

  package mutating func fault(_ subject: String, _ reason: String, remedy: Remedy? = nil) {
    faults.append(FieldFault(subject, reason, remedy: remedy))
  }

  /// Runs one part of a check. If that part cannot go on, that is one more fault.
  package mutating func part(_ subject: String, _ body: (inout Self) throws -> Void) throws {
    do { try body(&self) } catch let error as SatchelError where error.code != .cancelled {
      // The usual remedy for damage is the check that is running.
      fault(subject, error.message, remedy: error.remedy == .checkStore ? nil : error.remedy)
    }
  }

  package var sentence: String {
    tr("Checked \(operations, "signed version") and \(photos.counted("file")).")
  }
}
