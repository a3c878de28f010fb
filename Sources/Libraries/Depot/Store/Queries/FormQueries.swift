import SatchelCore
import SatchelStorage

extension DepotReadTransaction {
  func catalog() throws -> FormCatalog {
    try FormCatalog(publishedForms(since: 0), renames: renames())
  }

  private func renames() throws -> [String: [QuestionRename]] {
    Dictionary(
      uniqueKeysWithValues: try reader.all("SELECT form, list FROM renames") {
        try ($0.get("form"), [QuestionRename](json: $0.get("list")))
      })
  }

  func lastChange(toRenamesOf form: String) throws -> Int? {
    try reader.first("SELECT changed FROM renames WHERE form = ?", form) { try $0.get("changed") }
  }

  func publishedForms(since position: Int) throws -> [PublishedForm] {
    try reader.all(
      "SELECT id, version, hash, retired, source FROM forms WHERE changed >= ? ORDER BY id, version",
      position, as: form)
  }

  func versionNumbers(of id: String) throws -> [Int] {
    try reader.all("SELECT version FROM forms WHERE id = ?", id) { try $0.get("version") }
  }

  /// Without any that is damaged, for work that can go on without it.
  func readableForms() throws -> FormCatalog {
    let entries = try reader.all("SELECT id, version, hash, retired, source FROM forms") {
      try? form($0)
    }
    return FormCatalog(entries.compactMap { $0 }, renames: try renames())
  }

  func forEachFormAndAssignment(_ body: (_ name: String, StoredLine) -> Void) throws {
    try reader.forEach(
      """
      SELECT 'form ' || id || ' version ' || version AS name, text AS line, hash FROM forms
      UNION ALL SELECT 'assignment ' || id, line, hash FROM assignments JOIN assignment_versions USING (hash)
      """
    ) { try body($0.get("name"), StoredLine($0.get("line"), hash: $0.get("hash"))) }
  }

  /// Verdicts depend on forms, so nothing that needs them goes on without one.
  func form(_ row: Row) throws -> PublishedForm {
    let hash: Digest = try row.get("hash")
    let form = try forms.cache.form(withHash: hash) {
      try parseForm(row.get("id"), version: row.get("version"), hash: hash)
    }
    return try PublishedForm(
      form: form, isRetired: row.get("retired"), source: row.optional("source"))
  }

  private func parseForm(_ id: String, version: Int, hash: Digest) throws -> Form {
    let text: Bytes? = try reader.first(
      "SELECT text FROM forms WHERE id = ? AND version = ?", id, version
    ) { try $0.get("text") }
    do {
      let checked = try StoredLine(text ?? [], hash: hash).checked(
        as: tr("the form \(id) version \(version)"))
      return try Form(text: checked, hash: hash)
    } catch let error as SatchelError {
      throw error.restated(remedy: .addFormAgain)
    }
  }
}

extension DepotWriteTransaction {
  /// Puts a published form's text right, if it has changed on the disk.
  func mend(_ form: Form) throws {
    try writer.run(
      "UPDATE forms SET text = ?1 WHERE hash = ?2 AND text IS NOT ?1", form.text, form.hash)
  }

  func save(_ renames: [QuestionRename], of form: String, changed: Int) throws {
    try writer.run(
      "INSERT OR REPLACE INTO renames (form, list, changed) VALUES (?, ?, ?)", form, renames.json,
      changed)
  }

  func save(_ entry: PublishedForm, changed: Int) throws {
    try writer.run(
      """
      INSERT INTO forms (id, version, hash, retired, changed, text, source)
      VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)
      ON CONFLICT DO UPDATE SET retired = ?4, changed = ?5, source = ?7
      """,
      entry.form.id, entry.form.version, entry.form.hash, entry.isRetired, changed, entry.form.text,
      entry.attachedSource)
  }
}
