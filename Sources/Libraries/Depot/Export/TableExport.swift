import SatchelCore
import SatchelPlatform

/// What an export of a table wrote.
public struct TableExport: Sendable {
  /// How many reports it holds.
  public package(set) var rowCount = 0
  /// Give it to a later export to get only what has changed since.
  public package(set) var cursor = ""
  package var photos = 0
  /// What the format could not hold, and each report or photo that was left out because it is
  /// damaged in the store.
  public package(set) var warnings: [Warning] = []

  /// The rows of assignments with no report, which are not in `rowCount`.
  package var unvisitedCount = 0
  /// With a cursor: how many reports it names as void or erased since. They are not in `rowCount`.
  public package(set) var goneCount = 0
  /// How many reports on the form have a version that waits for a decision, and so is not in the table.
  public package(set) var waitingCount = 0
  /// The questions that a map can show.
  package var places: [String] = []
  package var repeatFiles: [Path] = []
}
