import SatchelCore

/// What a list of assignments has changed.
public struct AssignmentChanges: Sendable {
  /// The IDs of those that are new.
  public package(set) var added: [String] = []
  package var changed: [String] = []
  package var reassigned: [(id: String, from: String, to: String)] = []
  /// Cancelled before, and in the file again.
  package var reopened: [String] = []
  package var unchanged = 0
  /// The accounts that it made. Show them to a person, since a slip of the finger makes one too.
  public package(set) var newAccounts: [String] = []
  /// Each that is for a revoked account or a retired form, or was moved although it is done.
  public package(set) var warnings: [Warning] = []

}
