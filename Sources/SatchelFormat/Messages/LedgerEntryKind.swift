import SatchelCore

/// The `kind` of a ledger entry.
package enum LedgerEntryKind: String, Sendable, JSONConvertible {
  case depot, settings, account, form, assignment, invite, token, enrolment, revocation
  case waiting, bundle, photo, upload, verdict, decision, receipt, backup, restore
}
