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

  /// Writes one row for each report's head, on the newest form version that it migrates to. The
  /// table appears whole or not at all, and after the photos that it points to. Void reports are
  /// left out, unless the filter asks for them.
  package func export(
    of form: String, as format: some TableWriter, to path: Path, photosTo photoFolder: Path? = nil,
    since cursor: String? = nil, filter: ReportFilter = ReportFilter(),
    options: TableOptions = TableOptions()
  ) throws -> TableExport {
    guard environment.files.isFolder(path.folder) else { throw Medium.missing(path.folder) }
    guard !environment.files.exists(path) || !Store.holds(path, environment.files) else {
      throw SatchelError(
        .alreadyExists, tr("\(path) is in a store, so it was not replaced."),
        hint: tr("Write the table somewhere else."))
    }
    return try store.read { db in
      var filter = filter
      filter.formID = form
      filter = try filter.resolved(in: db)
      filter.includesVoid = false
      filter.changedSince = try cursor.map { try position(of: $0, db) } ?? 0
      let source = try TableSource(db, filter: filter, options: options, environment)
      var result = TableExport(cursor: try db.cursor(at: db.ledgerLength()))
      var notes: [Warning] = []
      if let photoFolder {
        let written = try TablePhotoWriter(photos: photos, environment: environment)
          .write(source.rows(photoPrefix: "", hasPhotoFiles: true), to: photoFolder)
        result.photos = written.count
        source.damagedPhotos = written.damaged
        notes += written.warnings
      }

      let prefix = photoFolder.map { $0.relative(to: path.folder) + "/" } ?? ""
      var rows = try source.rows(photoPrefix: prefix, hasPhotoFiles: photoFolder != nil)
      var names = SafeNames()
      rows.writeRepeat = { name, content in
        let file = path.withoutExtension + "-\(names.make(from: name, fileExtension: "csv"))"
        try environment.writeWhole(file, replacing: true) { try content.stream(to: $0) }
        result.repeatFiles.append(file)
      }
      try environment.writeWhole(path, replacing: true) { sink in
        notes += try format.write(rows, makeSpool: scratch.makeSpool, to: sink)
      }
      result.rowCount = source.rowCount
      result.unvisitedCount = source.unvisitedCount
      result.warnings = source.warnings + notes
      return result
    }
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
