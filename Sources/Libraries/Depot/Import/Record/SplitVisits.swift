import SatchelCore

/// Keeps a visit from counting twice when a person has accepted a phone's edit as a report of its
/// own, and what it edits is in another report (P7).
///
/// Only a person's decision joins two reports, so that no device can hide another's.
struct SplitVisits {
  let db: DepotWriteTransaction
  let ledger: Ledger

  /// The person's word covers the edits beneath this one too, which never got a verdict of their own.
  func noteAccepted(_ edit: KeptOperation) throws {
    var next: KeptOperation? = edit
    var seen = Set<OperationID>()
    while let operation = try next?.operation(), seen.insert(operation.id).inserted {
      if let edited = operation.submission?.deprecatedID {
        try db.noteAccepted(edit: edit, after: edited)
      }
      next = try operation.base.flatMap { try db.operation($0.id) }
      if next?.reportID != edit.reportID { return }
    }
  }

  /// Call it when a phone's submission has become a report's head. Returns those that it made void.
  func voidEarlierHalves(touching report: ReportID) throws -> [(void: ReportID, counts: ReportID)] {
    try db.splitVisits(touching: report).compactMap { edit, base in
      guard let (earlier, later) = try ordered(base, edit.reportID),
        let outdated = try db.report(earlier), let revision = outdated.revision,
        outdated.review != .void, outdated.duplicateOf == nil,
        try outdated.formID == db.report(later)?.formID,
        let decision = try edit.historyItem().decision
      else { return nil }
      let reason = forTheRecord { tr("The report \(later.short) has this visit's last edit.") }
      let review = Review(
        state: .void, revision: revision, by: decision.by, reason: reason, time: ledger.time)
      try ledger.record(review, of: outdated, in: db)
      return (earlier, later)
    }
  }

  /// Nil if each has an edit that the other lacks, which only a person can settle.
  private func ordered(_ base: ReportID, _ edit: ReportID) throws -> (ReportID, later: ReportID)? {
    let ofBase = try db.lineage(of: base)
    let ofEdit = try db.lineage(of: edit)
    if ofEdit.suffix(1).allSatisfy(ofBase.contains) { return (edit, base) }
    return ofBase.suffix(1).allSatisfy(ofEdit.contains) ? (base, edit) : nil
  }
}
