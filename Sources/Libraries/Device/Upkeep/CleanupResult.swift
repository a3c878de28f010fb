import SatchelCore

/// What removing confirmed reports came to.
public struct CleanupResult: Sendable, JSONRepresentable {
  package let reports: Int
  /// How many bytes of photos were removed.
  public let bytesFreed: Int
  /// Of those removed, how many the depot has not backed up.
  package let notBackedUp: Int

  package var json: JSONValue {
    .record(["removed": reports, "bytesFreed": bytesFreed, "notBackedUp": notBackedUp])
  }
}
