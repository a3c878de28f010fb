import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelStorage

/// What an export of a table wrote.
public struct TableExport: Sendable, JSONRepresentable {
  /// How many reports it holds.
  public package(set) var rowCount = 0
  /// Give it to a later export to get only what has changed since.
  public package(set) var cursor = ""
  package var photos = 0
  /// What the format could not hold.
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
      (filter.formID, filter.changedSince) = (
        try catalog.id(matching: form), try cursor.map(position) ?? 0
      )
      var result = TableExport(cursor: try store.cursor(at: store.ledgerLength()))
      func rows(prefix: String) -> ReportRows {
        ReportRows(
          forms: catalog.versions(of: filter.formID ?? form).map(\.form),
          hasPhotoFiles: photoFolder != nil
        ) { [self] body in
          result.rowCount = 0
          try store.forEachReport(filter) { report, line in
            try environment.report(
              ProgressEvent("Going through the reports", done: result.rowCount, countsBytes: false))
            try body(
              row(for: report, head: ReportOperation(line: line() ?? []), catalog, prefix: prefix))
            result.rowCount += 1
          }
        }
      }
      if let photoFolder { result.photos = try writePhotos(of: rows(prefix: ""), to: photoFolder) }
      let prefix = photoFolder.map { $0.relative(to: path.folder) + "/" } ?? ""
      var warnings: [Warning] = []
      try environment.writeWhole(path, replacing: true) { sink in
        warnings = try format.write(
          rows(prefix: prefix),
          makeSpool: { [self] in store.base.makeSpool() }, to: sink)
      }
      result.warnings = warnings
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
    for report: DepotReport, head: ReportOperation, _ catalog: FormCatalog, prefix: String
  ) throws -> ReportRow {
    var names = SafeNames()
    let files = try allPhotos(of: head).map { photo -> ReportRow.PhotoFile in
      // The hash keeps a later revision's photo from taking a name that an earlier table points to.
      let stem = "\(SafeNames.stem(from: photo.stem).prefix(39))-\(photo.sha256.short)"
      let name = names.make(
        from: stem, fileExtension: MediaType.named(photo.mediaType).fileExtension)
      return (
        photo,
        try store.holds(photo.sha256, for: report.account) ? "\(prefix)\(report.id)/\(name)" : nil
      )
    }
    return ReportRow(
      head: head, account: report.account, revision: report.revision ?? 0,
      received: report.received, revised: report.revised,
      answers: try answers(of: head, catalog), photos: files)
  }

  /// Returns how many there are. One that an earlier export wrote is left as it is.
  private func writePhotos(of rows: ReportRows, to folder: Path) throws -> Int {
    let files = environment.files
    try files.makeFolders(folder)
    return try environment.staging(in: folder) { staging in
      var count = 0
      var moves: [(from: Path, to: Path)] = []
      func publish() throws {
        try files.flush(moves.map(\.from))
        for move in moves { try files.makeFolder(move.to.folder, isPrivate: false) }
        try files.flush([folder])
        try files.moveDurably(moves, replacing: true)
        moves = []
      }
      try rows.visit { row in
        for case (let photo, let name?) in row.photos {
          count += 1
          let path = folder / name
          guard (try? Digest(reading: files.open(path))) != photo.sha256 else { continue }
          let staged = try staging.newPath()
          let hash = try files.write(staged) {
            try Digest(reading: photos.open(photo.sha256), copyingTo: $0)
          }
          guard hash == photo.sha256 else {
            throw SatchelError.storeDamaged(
              "the photo \(photo.sha256) does not match its hash, so no table was written.")
          }
          moves.append((staged, path))
        }
        if moves.count >= 2000 { try publish() }
      }
      try publish()
      return count
    }
  }
}
