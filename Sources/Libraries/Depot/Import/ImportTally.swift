import SatchelCore

/// What came in. Each operation counts in one of the first four numbers.
public struct ImportTally: Equatable, Sendable, JSONRepresentable {
  /// How many operations were accepted.
  public package(set) var accepted = 0
  /// How many are in conflict.
  public package(set) var conflicts = 0
  /// How many were rejected.
  public package(set) var rejected = 0
  /// How many the depot already had.
  public package(set) var duplicates = 0
  /// How many photos were new.
  public package(set) var photosStored = 0

  /// Of the conflicts and rejections, how many wait for a person at the depot.
  package var awaitingDecision = 0

  package init() {}

  package var phrase: String {
    tr(
      "\(accepted.grouped) accepted, \(conflicts.counted("conflict")), \(rejected.grouped) rejected, \(duplicates.counted("repeat")), \(photosStored.counted("new photo"))."
    )
  }

  package static func + (left: Self, right: Self) -> Self {
    var sum = left
    sum.awaitingDecision += right.awaitingDecision
    sum.accepted += right.accepted
    sum.conflicts += right.conflicts
    sum.rejected += right.rejected
    sum.duplicates += right.duplicates
    sum.photosStored += right.photosStored
    return sum
  }

  mutating func count(_ verdict: Verdict) { add(1, with: verdict) }

  /// Counts an operation by the verdict that it has since been given.
  mutating func recount(_ old: Verdict, as new: Verdict) {
    add(-1, with: old)
    add(1, with: new)
  }

  private mutating func add(_ number: Int, with verdict: Verdict) {
    if verdict.waitsForDecision(isOpen: true) { awaitingDecision += number }
    switch verdict.status {
    case .accepted: accepted += number
    case .conflict: conflicts += number
    case .rejected: rejected += number
    }
  }

  package var json: JSONValue {
    .record([
      "accepted": accepted, "conflicts": conflicts, "rejected": rejected, "duplicates": duplicates,
      "photosStored": photosStored,
    ])
  }
}
