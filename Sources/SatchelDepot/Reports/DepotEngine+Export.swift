import SatchelCore
import SatchelFormat
import SatchelPlatform
import SatchelStorage

/// What an export of a table wrote.
public struct TableExport: Sendable, JSONRepresentable {
  /// How many reports it holds.
  public package(set) var rowCount = 0
  /// Give it to a later export to get only what has changed since.
  public package(set) var cursor = ""
  package var photos = 0
  /// What the format could not hold, and each report or photo that was left out because it is
  /// damaged in the store.
  public package(set) var warnings: [Warning] = []

  package var json: JSONValue {
    .record(["rows": rowCount, "cursor": cursor, "photos": photos, "warnings": warnings])
  }
}

extension DepotEngine {
  /// Writes one row for each report's head, on the newest form version that it migrates to. The
  /// table appears whole or not at all, and after the photos that it points to.
  package func exportTable(
    of form: String, as format: some TableWriter, to path: Path, photosTo photoFolder: Path? = nil,
    since cursor: String? = nil
  ) throws -> TableExport {
    guard environment.files.isFolder(path.folder) else { throw Medium.missing(path.folder) }
    guard !environment.files.exists(path) || !Store.holds(path, environment.files) else {
      throw SatchelError(
        .alreadyExists, "\(path) is in a store, so it was not replaced.",
        hint: "Write the table somewhere else.")
    }
    return try store.read {
      let catalog = try store.catalog()
      var filter = ReportFilter()
      filter.formID = try catalog.id(matching: form)
      filter.changedSince = try cursor.map(position) ?? 0
      var result = TableExport(cursor: try store.cursor(at: store.ledgerLength()))
      var damagedPhotos = Set<Digest>()
      func rows(prefix: String) -> ReportRows {
        ReportRows(
          forms: catalog.versions(of: filter.formID ?? form).map(\.form),
          hasPhotoFiles: photoFolder != nil
        ) { [self] body in
          // Each pass meets the same rows and the same damage.
          result.rowCount = 0
          result.warnings = []
          try store.forEachReport(filter) { report, head in
            try environment.report(
              ProgressEvent("Going through the reports", done: result.rowCount, countsBytes: false))
            let row = try result.warnings.skippingDamage {
              let operation = try store.operation(number: head ?? 0).operation()
              return try self.row(
                for: report, head: operation, catalog, prefix: prefix, without: damagedPhotos)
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
          rows(prefix: prefix), makeSpool: { [self] in store.base.makeSpool() }, to: sink)
      }
      result.warnings += notes
      return result
    }
  }

  private func position(of cursor: String) throws -> Int {
    guard let length = try store.position(ofCursor: cursor) else {
      throw SatchelError(
        .cursorUnknown,
        "This depot's ledger does not have that cursor: it is mistyped, another depot's, or from before a restore.",
        hint: "Export everything, without --since.")
    }
    return length
  }

  private func row(
    for report: DepotReport, head: ReportOperation, _ catalog: FormCatalog, prefix: String,
    without damagedPhotos: Set<Digest>
  ) throws -> ReportRow {
    var names = SafeNames()
    let files = try allPhotos(of: head).map { photo -> ReportRow.PhotoFile in
      // The hash keeps a later revision's photo from taking a name that an earlier table points to.
      let stem = "\(SafeNames.stem(from: photo.stem).prefix(39))-\(photo.sha256.short)"
      let name = names.make(
        from: stem, fileExtension: MediaType.named(photo.mediaType).fileExtension)
      let isThere =
        try store.holds(photo.sha256, for: report.account) && !damagedPhotos.contains(photo.sha256)
      return (photo, isThere ? "\(prefix)\(report.id)/\(name)" : nil)
    }
    return ReportRow(
      head: head, account: report.account, revision: report.revision ?? 0,
      received: report.received, revised: report.revised,
      answers: try answers(of: head, catalog), photos: files)
  }
}
