import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelPlatform

/// Lets a person erase a report that no depot still has (H8).
package struct ArchiveErasures {
  let store: ArchiveStore
  let files: ArchiveFiles
  let depots: ArchiveDepots
  let environment: Environment

  /// Returns the report's ID, with what a person should know.
  package func erase(
    _ typed: String, of typedDepot: String, by person: String, reason: String?, isConfirmed: Bool
  ) throws -> (id: ReportID, warnings: [Warning]) {
    let person = try Name.checked(person, of: "Whoever erases")
    let reason = try Reason.required(reason, for: "An erasure")
    guard let id = ReportID(typed.lowercased()) else {
      throw SatchelError.invalid(
        "\(typed.abridged(to: 80)) is not a report's whole ID.",
        hint: "Take it from the column reportId of a table.")
    }
    return try store.holding(depots.depot(matching: typedDepot).id) { known in
      var depot = known
      if try store.read({ try !$0.erasedReports(atDepot: depot.number).contains(id) }) {
        try store.read { try refuseUnlessOnlyHere(id, of: depot, $0) }
        guard isConfirmed else {
          throw SatchelError(
            .confirmationNeeded,
            "This erases the report \(id.short) for good, from every history of \(depot.name).",
            remedy: .confirm)
        }
        depot.owesScrub = true
        try store.write { try record(id, of: depot, by: person, reason: reason, $0) }
      }
      return (id, try DepotIntake(of: depot, store: store, files: files, environment).finish())
    }
  }

  private func refuseUnlessOnlyHere(
    _ id: ReportID, of depot: TrustedDepot, _ db: ArchiveReadTransaction
  ) throws {
    let histories = try db.histories(of: depot)
    guard try histories.contains(where: { try db.has(id, in: $0) }) else {
      throw SatchelError(
        .notFound, "\(depot.name) has shipped no report \(id).", hint: "Check the ID and the depot."
      )
    }
    let live = histories.last { $0.state != .setAside }
    guard depot.isTrusted, try live.map({ try db.has(id, in: $0) }) == true else { return }
    throw SatchelError(
      .wrongState,
      "\(depot.name) still has the report \(id.short), and so may its devices. Nothing was changed.",
      hint:
        "Have it erased there, which reaches this archive too. If that depot is gone for good, revoke it first."
    )
  }

  /// Its notice is the archive's own, and has no signature.
  private func record(
    _ id: ReportID, of depot: TrustedDepot, by person: String, reason: String,
    _ db: ArchiveWriteTransaction
  ) throws {
    var history = try db.currentHistory(of: depot)
    // The next table that goes by a cursor must tell of it.
    history.advance(at: environment.now())
    try db.update(history)
    let operations = try db.operations(of: id, in: history).values.sorted(on: \.id)
    let visit = operations.compactMap(\.submitted)
    let changes = operations.flatMap(\.entities)
    let planned = depot.isTrusted ? try db.plan(of: history).map(\.assignment.id) : []
    let row = try operations.compactMap(\.assignmentID).first { row in
      try !planned.contains(row) && db.reports(onRow: row, atDepot: depot.number) == [id]
    }
    let notice = ErasureNotice(
      depotID: depot.id, reportID: id, account: operations.first?.author.account ?? "", by: person,
      reason: reason, time: environment.now(), photos: Set(visit.map(\.submission.sha256)),
      instances: Set(visit.flatMap(\.submission.instanceHashes)),
      submissions: try ErasureSweep(db, of: depot).remains(
        of: visit, isForNotice: true, salt: environment.newSalt),
      assignmentID: row, entityKeys: Set(changes.map(\.link.key)))
    if try db.has(id, in: history) {
      let made = try entities(madeBy: id, among: changes, in: history, db)
      _ = try db.erase(rows: [], entities: made, versions: [], atDepot: depot.number)
    }
    let line = notice.json.line
    let named = NamedRecord(kind: .erasure, hash: Digest(of: line), report: id, position: 0)
    let signed = SignedLine(line: line, signature: Signature(blob: []))
    try db.save(
      [CheckedRecord(named: named, signed: signed, content: .note(id, notice.json))], in: history)
    let photos = try db.erase(id, notice: named.hash, by: history)
    try ArchiveEraser(db: db, history: history).letGo(of: Set(photos))
    try db.save(depot)
  }

  /// A form can make a row or update it, whichever fits. Only the first change that counts has made it.
  private func entities(
    madeBy report: ReportID, among changes: [EntityChange], in history: History,
    _ db: ArchiveReadTransaction
  ) throws -> [EntityID] {
    let ids = Set(changes.filter(\.creates).map(\.id)).sorted()
    let sources = try db.sources(of: ids, in: history).sorted(on: \.record.position)
    let byEntity = Dictionary(grouping: sources, by: \.entity)
    return ids.filter { id in
      let first = byEntity[id]?.first { $0.counts || $0.record.report == report }
      return first == nil || first?.record.report == report
    }
  }
}
