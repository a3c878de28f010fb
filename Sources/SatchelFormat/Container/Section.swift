import SatchelCore

/// A run of pages in a container: `verdicts/0001.jsonl`, `verdicts/0002.jsonl` and so on.
package enum Section: String, CaseIterable, Sendable {
  case operations, settings, forms, assignments, removals, done, team, heads, uploads, verdicts
  case holdings
}
