import SatchelCore
import SatchelFormat
import SatchelPlatform
import SatchelStorage
import SatchelTables

/// Writes the zip that ODK Central exports, so that scripts which were written for that one run unchanged.
struct CentralZip: TableWriter {
  var needs: TableNeeds { TableNeeds(flags: false) }

  func write(_ rows: any ReportRows, to output: TableOutput) throws -> [Warning] {
    let shape = rows.shape
    guard shape.options.labelLanguage == nil, !shape.options.includesPlan, !shape.hasPhotoFiles
    else {
      throw SatchelError.invalid(
        tr("ODK's layout is fixed: it has no labels and no plan, and its photos are inside it."),
        hint: tr("Leave those out, or choose another format."))
    }
    let archive = try ArchiveWriter(.zip, sink: output.sink)
    var media = CentralMedia(auditLog: output.makeSpool())
    try archive.setCompression(false)
    try media.write(from: rows, to: archive)

    let tables = shape.layout.tables.map { CentralTable($0, hasDepots: shape.hasDepots) }
    let spools = tables.map { _ in output.makeSpool() }
    for (table, spool) in zip(tables, spools) { try spool.append(table.headingLine) }
    let (names, storages) = (media.names, rows.storages)
    try rows.gather(into: tables.map { _ in Bytes() }) { texts, row in
      var submission = CentralSubmission(
        row, shape.layout, media: names, storage: storages[row.depot])
      for entry in row.table.entries {
        tables[entry.table].append(entry, of: &submission, to: &texts[entry.table])
      }
    } consume: { texts in
      for (spool, text) in zip(spools, texts) { try spool.append(text) }
    }

    try archive.setCompression(true)
    var parts = Array(zip(Self.fileNames(of: shape), spools))
    // Not translated: this goes into a file.
    if media.hasAuditLog { parts.append(("\(shape.form.id) - audit.csv", media.auditLog)) }
    for (name, spool) in parts {
      try archive.begin(name.asFileName, size: spool.size)
      try spool.finish().stream(to: archive.write)
    }
    try archive.finish()

    guard !rows.gone.isEmpty else { return media.warnings }
    let gone = tr(
      "ODK's layout cannot tell of the \(rows.gone.count, "report") made void or erased since the cursor."
    )
    return media.warnings + [
      Warning(.notConverted, gone, remedy: .advice(tr("Any other format names them.")))
    ]
  }

  /// A repeat goes by its own key alone. Those that share one are numbered, in the form's order.
  private static func fileNames(of shape: TableShape) -> [String] {
    let tables = shape.layout.tables
    let keys = tables.compactMap { $0.parent.flatMap { tables[$0].columns[$1].path.last } }
    let repeats = keys.enumerated().map { position, key in
      let alike = keys.indices.filter {
        keys[$0].asFileName.lowercased() == key.asFileName.lowercased()
      }
      let number = alike.count > 1 ? "~\(alike.count { $0 <= position })" : ""
      return "\(shape.form.id)-\(key)\(number).csv"
    }
    return ["\(shape.form.id).csv"] + repeats
  }
}

extension String {
  /// Without what would lead out of its folder, or what Windows refuses.
  var asFileName: String {
    var name = String(
      unicodeScalars.filter { $0 >= " " && !#"/\:*?"<>|"#.unicodeScalars.contains($0) })
    while name.utf8.count > 230 { name.removeFirst() }
    return name.allSatisfy { $0 == "." || $0 == " " } ? "file" : name
  }
}
