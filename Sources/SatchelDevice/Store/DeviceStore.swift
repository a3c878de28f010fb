import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelPlatform
import SatchelStorage

/// All of the device's SQL is in this type and its extensions. On a locked device it seals
/// content before SQLite sees it, so neither the WAL nor a temporary file can hold any.
final class DeviceStore {
  let base: Store
  private let box: SecretBox?

  init(_ base: Store, dataKey: AgeIdentity?) {
    self.base = base
    box = dataKey.map(SecretBox.init)
  }

  var database: Database { base.database }

  func seal(_ plain: Bytes) -> Bytes { box?.seal(plain, random: base.environment.random) ?? plain }

  func unseal(_ sealed: Bytes) throws -> Bytes {
    guard let box else { return sealed }
    guard let plain = box.open(sealed) else {
      throw SatchelError.storeDamaged("a sealed record does not open.")
    }
    return plain
  }

  func unseal<Value: JSONConvertible>(_ sealed: Bytes, as type: Value.Type) throws -> Value {
    do { return try Value(json: JSONValue(parsing: unseal(sealed), envelope: 2)) } catch let error
      as SatchelError
      where error.code == .inputInvalid
    {
      throw SatchelError.storeDamaged("a record cannot be read: \(error.message)")
    }
  }

  /// The invite's header, and the key that signed it.
  func enrolment() throws -> Enrolment {
    guard
      let sealed: Bytes = try database.first("SELECT sealed FROM profile", as: { try $0.get(0) })
    else {
      throw SatchelError.storeDamaged("its enrolment is missing.")
    }
    return try unseal(sealed, as: Enrolment.self)
  }

  func save(_ enrolment: Enrolment) throws {
    try database.run("INSERT INTO profile (sealed) VALUES (?)", seal(enrolment.json.line))
  }

  func standing() throws -> Standing { try base.required("standing") }
  func save(_ standing: Standing) throws { try base.set("standing", to: standing) }

  func team() throws -> [TeamMember]? { try base.value("team") }
  func save(team: [TeamMember]?) throws { try base.set("team", to: team) }

  /// Counts up from 1.
  func next(_ counter: Counter) throws -> Int {
    let number = try (base.value(counter.rawValue) ?? 0) + 1
    try base.set(counter.rawValue, to: number)
    return number
  }

  enum Counter: String { case sequence, exportNumber }

  /// Forms that the depot has forgotten count as retired.
  func catalog() throws -> FormCatalog {
    FormCatalog(
      try database.all("SELECT text, hash, retired OR NOT listed FROM forms ORDER BY listed") {
        try PublishedForm(form: Form(text: $0.get(0), hash: $0.get(1)), isRetired: $0.get(2))
      })
  }

  func save(_ entry: PublishedForm) throws {
    try database.run(
      "INSERT OR REPLACE INTO forms (hash, listed, retired, text) VALUES (?, 1, ?, ?)",
      entry.form.hash, entry.isRetired,
      entry.form.text)
  }

  func assignmentLines() throws -> [Bytes] {
    try database.all("SELECT sealed_line FROM assignments ORDER BY rowid") { try unseal($0.get(0)) }
  }

  func assignmentLine(_ id: String) throws -> Bytes? {
    try database.first("SELECT sealed_line FROM assignments WHERE id = ?", id) {
      try unseal($0.get(0))
    }
  }

  func saveAssignment(_ id: String, line: Bytes) throws {
    try database.run(
      """
      INSERT INTO assignments (id, sealed_line)
      VALUES (?1, ?2)
      ON CONFLICT DO UPDATE SET sealed_line = ?2
      """, id,
      seal(line))
  }

  func removeAssignment(_ id: String) throws {
    try database.run("DELETE FROM assignments WHERE id = ?", id)
  }

  func doneAssignments() throws -> Set<String> {
    Set(try database.all("SELECT id FROM done_assignments") { try $0.get("id") })
  }

  func save(_ record: DoneRecord) throws {
    try database.run(
      record.isDone
        ? "INSERT OR IGNORE INTO done_assignments (id) VALUES (?)"
        : "DELETE FROM done_assignments WHERE id = ?", record.id)
  }

  /// Forgets all that the depot has said, and nothing that was made or signed (R7).
  func forgetDepotsWord() throws {
    try database.execute(
      """
      UPDATE operations SET forgotten_revision = coalesce(revision, forgotten_revision), status = NULL,
        code = NULL, revision = NULL, sealed_verdict = NULL, exports = 0;
      UPDATE photos SET held = 0;
      UPDATE forms SET listed = 0;
      DELETE FROM assignments;
      DELETE FROM done_assignments;
      DELETE FROM uploads;
      """)
  }
}
