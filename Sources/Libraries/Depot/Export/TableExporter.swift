import SatchelCore
import SatchelFormat
import SatchelPlatform
import SatchelStorage

/// Writes a form's reports as a table or a map.
package struct TableExporter {
  let store: DepotStore
  let photos: any PhotoStorage
  let scratch: ScratchFolder
  let environment: Environment

  /// Writes one row for each report's head, on the newest form version that it migrates to. Void
  /// reports are left out, unless the filter asks for them.
  package func export(
    of form: String, _ request: TableRequest, since cursor: String? = nil,
    filter: ReportFilter = ReportFilter()
  ) throws -> TableExport {
    try store.read { db in
      var filter = filter
      filter.formID = form
      filter = try filter.resolved(in: db)
      filter.includesVoid = false
      filter.changedSince = try cursor.map { try position(of: $0, db) } ?? 0
      let records = DepotTableRecords(
        db: db, filter: filter, catalog: try db.catalog(), photos: photos)
      return try request.write(
        [records], filter: filter, cursor: db.cursor(at: db.ledgerLength()), scratch: scratch,
        environment)
    }
  }

  package func export(
    of form: String, as format: some TableWriter, to path: Path, photosTo photoFolder: Path? = nil,
    since cursor: String? = nil, filter: ReportFilter = ReportFilter(),
    options: TableOptions = TableOptions()
  ) throws -> TableExport {
    let request = TableRequest(format, to: path, photosTo: photoFolder, options: options)
    return try export(of: form, request, since: cursor, filter: filter)
  }

  private func position(of cursor: String, _ db: DepotReadTransaction) throws -> Int {
    guard let length = try db.position(ofCursor: cursor) else {
      throw SatchelError(
        .cursorUnknown,
        tr(
          "This depot's ledger does not have that cursor: it is mistyped, another depot's, or from before a restore."
        ),
        remedy: .exportEverything)
    }
    return length
  }
}
