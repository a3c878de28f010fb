import SatchelCore
import SatchelDepot
import SatchelPlatform
import SatchelStorage

/// Writes one table of a form's reports from all depots, as a depot writes its own.
package struct ArchiveExporter {
  /// One depot, and optionally another history of it than the current one.
  package typealias Scope = (depot: String, history: Int?)

  let id: PartyID
  let store: ArchiveStore
  let files: ArchiveFiles
  let depots: ArchiveDepots
  let folder: Path
  let scratch: ScratchFolder
  let environment: Environment

  package func export(
    of form: String, _ request: TableRequest, since typedCursor: String? = nil,
    filter: ReportFilter = ReportFilter(), only scope: Scope? = nil
  ) throws -> TableExport {
    try filter.text?.checkAsSearch()
    let only = try scope.map { try depots.depot(matching: $0.depot) }
    let written = WrittenTables(inStore: folder, environment.files)
    try request.checkPlace(written)
    if request.format.needs.flags || filter.onlyFlagged {
      try (only.map { [$0] } ?? store.read { try $0.depots() }).forEach(keepFlags)
    }
    return try store.read { db in
      let parts = try (only.map { [$0] } ?? db.depots()).map { depot in
        let history =
          try scope?.history.map { try db.history($0, of: depot) } ?? db.currentHistory(of: depot)
        return (depot: depot, history: history, catalog: try db.catalog(of: history))
      }
      let since = try typedCursor.map { try cursor($0, within: parts.map(\.history)) }
      var filter = filter
      filter.formID = try formID(matching: form, in: parts.map(\.catalog))
      filter.changedSince = since == nil ? 0 : 1
      let records = try parts.filter { !$0.catalog.versions(of: filter.formID ?? "").isEmpty }.map {
        let photos = try files.of($0.depot.id)
        return ArchiveTableRecords(
          db: db, depot: $0.depot, history: $0.history,
          forms: LoadedForms($0.catalog, runner: store.forms, photos: photos),
          photos: photos, filter: filter, cursor: since)
      }
      var result = try request.write(
        records, filter: filter,
        cursor: ArchiveCursor(of: id, at: parts.map(\.history)).description,
        scratch: scratch, written, environment)
      result.warnings += try parts.compactMap { try warning(on: $0.depot, $0.history, db) }
      return result
    }
  }

  /// For an analyst who may only read, the table works out what is not kept.
  private func keepFlags(of depot: TrustedDepot) throws {
    let readings = Readings(store: store, photos: try files.of(depot.id), environment: environment)
    guard try readings.areBehind(in: store.read { try $0.currentHistory(of: depot) }) else {
      return
    }
    do {
      try store.holding(depot.id) { held in
        try readings.catchUp(in: store.read { try $0.currentHistory(of: held) })
      }
    } catch let error as SatchelError where error.code != .cancelled {}
  }

  private func formID(matching typed: String, in catalogs: [FormCatalog]) throws -> String {
    let all = FormCatalog(catalogs.flatMap(\.entries))
    guard !all.entries.isEmpty else {
      throw SatchelError(.notFound, "No depot has shipped a form yet.", remedy: .seeList(.depots))
    }
    return all.versions(of: typed).isEmpty ? try all.id(matching: typed) : typed
  }

  private func cursor(_ typed: String, within histories: [History]) throws -> ArchiveCursor {
    guard let cursor = ArchiveCursor(typed, of: id),
      histories.allSatisfy({ cursor.step(in: $0) <= $0.step })
    else {
      throw SatchelError(
        .cursorUnknown,
        "This archive does not have that cursor: it is mistyped, another's, or from before a restore.",
        remedy: .exportEverything)
    }
    return cursor
  }

  /// A table must not seem whole while part of a depot's work is known to be left out.
  private func warning(on depot: TrustedDepot, _ history: History, _ db: ArchiveReadTransaction)
    throws
    -> Warning?
  {
    guard history.state == .current else { return nil }
    if try depot.stray != nil || db.histories(of: depot).contains(where: { $0.state == .apart }) {
      let problem = "\(depot.name) has shipped a second history, which is not in this table."
      return Warning(.ledgerForked, problem, remedy: .lookIntoFork)
    }
    let missing =
      try db.wantedRecordCount(of: history) + max(0, depot.ledgerLength - history.length)
    guard missing > 0 else { return nil }
    return Warning(
      .fileDamaged,
      "\(missing.counted("record")) of \(depot.name) have not arrived, so rows may be missing.",
      remedy: .advice("Its next receipt asks for them."))
  }
}
