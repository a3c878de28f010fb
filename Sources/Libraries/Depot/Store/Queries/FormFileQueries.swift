import SatchelCore
import SatchelCrypto
import SatchelStorage

/// XForms and their media.
extension DepotReadTransaction {
  func logic(of entry: PublishedForm) -> any FormLogic { forms.logic(of: entry, read: formFile) }

  func formFile(_ hash: Digest) throws -> Bytes {
    var bytes = Bytes()
    try reader.forEach("SELECT bytes FROM form_file_parts WHERE hash = ? ORDER BY part", hash) {
      bytes += try $0.get("bytes") as Bytes
    }
    guard Digest(of: bytes) == hash else {
      throw SatchelError.storeDamaged(tr("a form's file does not match its hash.")).restated(
        remedy: .addFormAgain)
    }
    return bytes
  }

  func formFilePart(_ part: Int, of hash: Digest) throws -> Bytes {
    try reader.first("SELECT bytes FROM form_file_parts WHERE hash = ? AND part = ?", hash, part) {
      try $0.get("bytes")
    } ?? []
  }
}

extension DepotWriteTransaction {
  /// Stores a file, or puts a damaged copy right. Devices get it once it is offered.
  ///
  /// - Returns: False if it was there, whole.
  func saveFormFile(_ bytes: Bytes, hash: Digest) throws -> Bool {
    let isKnown = try reader.exists("SELECT 1 FROM form_files WHERE hash = ?", hash)
    if isKnown, (try? formFile(hash)) != nil { return false }
    try writer.run("DELETE FROM form_file_parts WHERE hash = ?", hash)
    try writer.run("INSERT OR REPLACE INTO form_files (hash) VALUES (?)", hash)
    let size = FormSource.File.partBytes
    for (part, start) in stride(from: 0, to: bytes.count, by: size).enumerated() {
      try writer.run(
        "INSERT INTO form_file_parts (hash, part, bytes) VALUES (?, ?, ?)", hash, part,
        Bytes(bytes[start...].prefix(size)))
    }
    return true
  }

  /// Makes these the files that devices are sent. One that was among them already is no news.
  func offerFormFiles(_ hashes: Set<Digest>, changed: Int) throws {
    let offered = Set<Digest>(
      try reader.all("SELECT hash FROM form_files WHERE changed IS NOT NULL") { try $0.get("hash") }
    )
    for hash in offered.symmetricDifference(hashes) {
      try writer.run(
        "UPDATE form_files SET changed = ? WHERE hash = ?", hashes.contains(hash) ? changed : nil,
        hash)
    }
  }

  /// The accounts that have a report whose head is on this version.
  func accounts(using form: Form) throws -> [String] {
    try reader.all(
      """
      SELECT DISTINCT reports.account FROM reports CROSS JOIN operations ON number = head
      WHERE form = ? AND instr(CAST(line AS TEXT), ?)
      """, form.id, form.hash.description
    ) { try $0.get("account") }
  }

  /// Goes on sending a retired version's files to an account. A device that has them hears nothing new.
  func keepFiles(of entry: PublishedForm, for account: String, changed: Int) throws {
    for file in entry.source?.files ?? [] {
      try writer.run(
        "INSERT OR IGNORE INTO kept_form_files SELECT ?, hash, coalesce(changed, ?) FROM form_files WHERE hash = ?",
        account, changed, file.sha256)
    }
  }

}
