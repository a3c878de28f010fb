import SatchelCore

/// Settles a conflict field by field (C6).
///
/// The proposal is accepted, which closes it on its device with nothing left to do there. The
/// depot's own answers are then put back by an amendment, in the same transaction.
package struct Merges {
  let store: DepotStore
  let reports: Reports
  let decisions: Decisions
  let amendments: Amendments

  /// - Parameter keepsHead: Whether a row that differs takes the depot's answer, by its place
  ///   among the comparison's rows.
  package func merge(
    _ id: OperationID, by person: String, reason: String, shownHead: Int,
    keepsHead: (Int) throws -> Bool
  ) throws -> [Warning] {
    try store.write { db in
      let before = try db.operation(id).map { try reports.detail(of: $0.reportID, db) }
      var warnings = try decisions.decide(
        id, .accepted, by: person, reason: reason, shownHead: shownHead, db
      ).warnings
      guard let before, let comparison = before.comparison(for: id),
        let head = before.history.last(where: { $0.revision == shownHead })
      else { return warnings }

      // Versions on different forms were compared as migrations leave them.
      let isMixed = Set(before.history.map(\.operation.formHash)).count > 1
      var open = try OpenReport(before.report.id, migrating: isMixed, db, amendments.environment)
      let payload = try comparison.edits(keepingHead: keepsHead).reduce(open.content.payload) {
        try $1.apply(to: $0, of: open.rules.form)
      }
      let other = ReportContent(
        payload: head.operation.payload, photos: open.rules.form.adopting(head.photos))
      let merged = open.content.merging(
        other, seen: photos(seenByAuthorOf: id, in: before), as: payload)
      if payload != open.content.payload || merged.photos != open.content.photos {
        open.rules.context.edit(
          [open.original, head.operation], on: open.rules.form,
          filledAt: open.original.timeOfFilling)
        warnings += try amendments.amend(open, .whole(merged), by: person, reason: reason, db)
          .warnings
      }
      return warnings
    }
  }

  private func photos(seenByAuthorOf id: OperationID, in detail: DepotReportDetail) -> Set<Digest> {
    let byID = Dictionary(detail.history.map { ($0.id, $0.operation) }) { first, _ in first }
    let lineage = sequence(first: byID[id]) { $0?.base.flatMap { byID[$0.id] } }.prefix(byID.count)
    return Set(lineage.flatMap { $0?.photos ?? [] }.map(\.sha256))
  }
}
