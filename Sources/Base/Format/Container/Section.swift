import SatchelCore

/// A run of pages in a container: `verdicts/0001.jsonl`, `verdicts/0002.jsonl` and so on.
package enum Section: String, CaseIterable, Sendable {
  case operations, settings, forms, assignments, removals, done, team, heads, uploads, verdicts
  case holdings, reviews, erasures, entities
  case entityLists = "entity-lists"
  case namedHeads = "named-heads"
  case xformFiles = "xform-files"
  /// Only receipts and invites in format 1 have these, for forms that are run by an XForm.
  case xforms
  case xformAssignments = "xform-assignments"
  /// Only a shipment has these.
  case ledger, decisions, marks
  case erasedFiles = "erased-files"
}
