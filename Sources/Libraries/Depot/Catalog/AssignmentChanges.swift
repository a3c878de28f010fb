import SatchelCore

/// What a list of assignments has changed.
public struct AssignmentChanges: Sendable {
  /// A value that an assignment had, and has no longer.
  public struct Replacement: Sendable, CustomStringConvertible {
    /// The assignment's ID.
    public let id: String
    /// `form`, `title`, `due`, or the name of a detail.
    public let column: String
    /// What it was.
    public let old: String
    /// What it is now, or nil if it is cleared.
    public let new: String?

    /// The change, in English.
    public var description: String {
      new.map { tr("\(column) changed from \"\(old)\" to \"\($0)\"") }
        ?? tr("\(column) cleared; it was \"\(old)\"")
    }
  }

  /// The IDs of those that are new.
  public package(set) var added: [String] = []
  package var changed: [String] = []
  package var reassigned: [(id: String, from: String, to: String)] = []
  /// Cancelled before, and now given to someone else.
  package var reopened: [String] = []
  package var stillCancelled: [String] = []
  package var unchanged = 0
  /// Every value that was cleared or replaced. Show them to a person.
  public package(set) var replaced: [Replacement] = []
  /// The accounts that it made. Show them to a person, since a slip of the finger makes one too.
  public package(set) var newAccounts: [String] = []
  /// Each that is for a revoked account or a retired form, was moved although it is done, or has a
  /// cell that looks wrong.
  public package(set) var warnings: [Warning] = []

}

extension AssignmentChanges {
  mutating func note(_ new: Assignment, replacing stored: DepotAssignment, isReopened: Bool) {
    let old = stored.assignment
    let id = new.id
    func cells(_ assignment: Assignment) -> [(column: String, text: String?)] {
      [
        ("form", assignment.formID), ("title", assignment.title),
        ("due", assignment.due?.description),
      ]
        + old.details.keys.map { ($0, assignment.details[$0]?.string) }
    }
    for (before, after) in zip(cells(old), cells(new)) where before.text != after.text {
      guard let text = before.text, !text.isEmpty else { continue }
      replaced.append(
        Replacement(
          id: id, column: before.column, old: text, new: after.text == "" ? nil : after.text))
    }
    var moved = old
    moved.account = new.account
    if isReopened { reopened.append(id) } else if moved != new { changed.append(id) }
    guard old.account != new.account else { return }
    reassigned.append((id, old.account, new.account))
    warnings +=
      DepotAssignment(assignment: new, isCancelled: false, reportCount: stored.reportCount)
      .warningsOnMoving
  }
}
