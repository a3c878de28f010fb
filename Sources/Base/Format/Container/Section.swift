import SatchelCore

/// A run of pages in a container: `verdicts/0001.jsonl`, `verdicts/0002.jsonl` and so on.
package enum Section: String, CaseIterable, Sendable {
  case operations, settings, forms, assignments, removals, done, team, heads, uploads, verdicts
  case holdings, reviews, erasures
  /// Satchel 1.0.0 cannot use what is in these, and passes over them.
  case xforms
  case xformFiles = "xform-files"
  case xformAssignments = "xform-assignments"
  /// Only a shipment has these.
  case ledger, decisions, marks
  case erasedFiles = "erased-files"
}
