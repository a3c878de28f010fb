import SatchelCore
import SatchelCrypto
import SatchelFormat

extension DeviceReadTransaction {
  /// Forms that the depot has forgotten count as retired.
  func catalog() throws -> FormCatalog {
    let entries = try reader.all(
      "SELECT hash, retired OR NOT listed AS retired, source FROM forms ORDER BY listed"
    ) { row in
      let hash: Digest = try row.get("hash")
      let form = try forms.cache.form(withHash: hash) { try Form(text: formText(hash), hash: hash) }
      return try PublishedForm(
        form: form, isRetired: row.get("retired"), source: row.optional("source"))
    }
    return FormCatalog(entries)
  }

  func formText(_ hash: Digest) throws -> Bytes {
    try reader.first("SELECT text FROM forms WHERE hash = ?", hash) { try $0.get("text") } ?? []
  }

  func logic(of entry: PublishedForm) -> any FormLogic { forms.logic(of: entry, read: formFile) }

  /// An XForm, or one of its media.
  func formFile(_ hash: Digest) throws -> Bytes {
    var bytes = Bytes()
    try reader.forEach("SELECT sealed_bytes FROM form_files WHERE hash = ? ORDER BY part", hash) {
      bytes += try sealer.unseal($0.get("sealed_bytes"))
    }
    guard Digest(of: bytes) == hash else {
      throw SatchelError(
        .storeDamaged, tr("One of the form's files is missing from this device, or is damaged."),
        hint: tr("Export your work, and ask the depot for a new invite."))
    }
    return bytes
  }

  /// Of the last version that this device signed of any other report on the form.
  func lastAnswers(on form: String, apartFrom report: Int) throws -> JSONValue? {
    try reader.first(
      """
      SELECT sealed_line FROM operations CROSS JOIN reports ON reports.number = report
      WHERE own AND kind = 'write' AND form = ? AND report != ? ORDER BY operations.number DESC LIMIT 1
      """, form, report
    ) { row in try? ReportOperation(line: sealer.unseal(row.get("sealed_line"))).payload }
  }
}

extension DeviceWriteTransaction {
  func save(_ entry: PublishedForm) throws {
    try writer.run(
      "INSERT OR REPLACE INTO forms (hash, listed, retired, text, source) VALUES (?, 1, ?, ?, ?)",
      entry.form.hash, entry.isRetired, entry.form.text, entry.attachedSource)
  }

  func save(_ record: FilePartRecord) throws {
    try writer.run(
      "INSERT OR REPLACE INTO form_files (hash, part, sealed_bytes) VALUES (?, ?, ?)",
      record.sha256,
      record.part, sealer.seal(record.bytes))
  }
}
