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
  /// table appears whole or not at all, and after the photos that it points to.
  package func export(
    of form: String, as format: some TableWriter, to path: Path, photosTo photoFolder: Path? = nil,
    since cursor: String? = nil
  ) throws -> TableExport {
    guard environment.files.isFolder(path.folder) else { throw Medium.missing(path.folder) }
    guard !environment.files.exists(path) || !Store.holds(path, environment.files) else {
      throw SatchelError(
        .alreadyExists, "\(path) is in a store, so it was not replaced.",
        hint: "Write the table somewhere else.")
    }
    return try store.read { db in
      let catalog = try db.catalog()
      var filter = ReportFilter()
      filter.formID = try catalog.id(matching: form)
      filter.changedSince = try cursor.map { try position(of: $0, db) } ?? 0
      var result = TableExport(cursor: try db.cursor(at: db.ledgerLength()))
      var damagedPhotos = Set<Digest>()
      func rows(prefix: String) -> ReportRows {
        ReportRows(
          forms: catalog.versions(of: filter.formID ?? form).map(\.form),
          hasPhotoFiles: photoFolder != nil
        ) { body in
          // Each pass meets the same rows and the same damage.
          result.rowCount = 0
          result.warnings = []
          try db.forEachReport(filter) { report, head in
            try environment.report(
              ProgressEvent("Going through the reports", done: result.rowCount, countsBytes: false))
            let row = try result.warnings.skippingDamage {
              let operation = try db.operation(number: head ?? 0).operation()
              return try self.row(
                for: report, head: operation, catalog, prefix: prefix, without: damagedPhotos, db)
            }
            guard let row else { return }
            try body(row)
            result.rowCount += 1
          }
        }
      }
      var notes: [Warning] = []
      if let photoFolder {
        let written = try TablePhotoWriter(photos: photos, environment: environment)
          .write(rows(prefix: ""), to: photoFolder)
        result.photos = written.count
        damagedPhotos = written.damaged
        notes += written.warnings
      }
      let prefix = photoFolder.map { $0.relative(to: path.folder) + "/" } ?? ""
      try environment.writeWhole(path, replacing: true) { sink in
        notes += try format.write(
          rows(prefix: prefix), makeSpool: scratch.makeSpool, to: sink)
      }
      result.warnings += notes
      return result
    }
  }

  private func position(of cursor: String, _ db: DepotReadTransaction) throws -> Int {
    guard let length = try db.position(ofCursor: cursor) else {
      throw SatchelError(
        .cursorUnknown,
        "This depot's ledger does not have that cursor: it is mistyped, another depot's, or from before a restore.",
        remedy: .exportEverything)
    }
    return length
  }

  private func row(
    for report: DepotReport, head: ReportOperation, _ catalog: FormCatalog, prefix: String,
    without damagedPhotos: Set<Digest>, _ db: DepotReadTransaction
  ) throws -> ReportRow {
    var names = SafeNames()
    let files = try db.allPhotos(of: head).map { photo -> ReportRow.PhotoFile in
      // The hash keeps a later revision's photo from taking a name that an earlier table points to.
      let stem = "\(SafeNames.stem(from: photo.stem).prefix(39))-\(photo.sha256.short)"
      let name = names.make(
        from: stem,
        fileExtension: MediaType.named(photo.mediaType).fileExtension(forFileNamed: photo.name))
      let isThere =
        try db.holds(photo.sha256, for: report.account) && !damagedPhotos.contains(photo.sha256)
      return (photo, isThere ? "\(prefix)\(report.id)/\(name)" : nil)
    }
    return ReportRow(
      head: head, account: report.account, revision: report.revision ?? 0,
      received: report.received, revised: report.revised,
      answers: try catalog.migratedAnswers(of: head), photos: files)
  }
}
