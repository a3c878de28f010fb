import SatchelCore
import SatchelStorage

extension DepotStore {
  func catalog() throws -> FormCatalog { FormCatalog(try forms(since: 0)) }

  func forms(since position: Int) throws -> [PublishedForm] {
    try database.all(
      "SELECT text, hash, retired FROM forms WHERE changed >= ? ORDER BY id, version", position
    ) {
      try PublishedForm(form: Form(text: $0.get(0), hash: $0.get(1)), isRetired: $0.get(2))
    }
  }

  func save(_ entry: PublishedForm, changed: Int) throws {
    try database.run(
      """
      INSERT INTO forms (id, version, hash, retired, changed, text)
      VALUES (?1, ?2, ?3, ?4, ?5, ?6)
      ON CONFLICT DO UPDATE SET retired = ?4, changed = ?5
      """,
      entry.form.id, entry.form.version, entry.form.hash, entry.isRetired, changed, entry.form.text)
  }
}
