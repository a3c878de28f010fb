import SatchelCore
import SatchelCrypto
import SatchelStorage

/// Phones, and what they have sent.
extension DeviceReadTransaction {
  private static let phoneQuery =
    "SELECT token_hash, sealed_name, address, added, revoked, last_heard FROM phones"

  func phones() throws -> [Phone] { try reader.all("\(Self.phoneQuery) ORDER BY rowid", as: phone) }

  func phone(withToken hash: Digest) throws -> Phone? {
    try reader.first("\(Self.phoneQuery) WHERE token_hash = ?", hash, as: phone)
  }

  func knowsPhones() throws -> Bool {
    try reader.exists("SELECT 1 FROM phones UNION ALL SELECT 1 FROM submissions")
  }

  /// Where phones were last served.
  func phonesAddress() throws -> String? { try reader.value("phonesAddress") }

  func submission(withHash hash: Digest) throws -> SubmissionRecord? {
    try reader.first(
      "SELECT sealed_record FROM submissions WHERE hash = ? AND lost IS NULL", hash, as: submission)
  }

  /// In the order in which they came.
  func submissions(ofInstance id: String) throws -> [SubmissionRecord] {
    try reader.all(
      "SELECT sealed_record FROM submissions WHERE instance = ? AND lost IS NULL ORDER BY number",
      Digest(of: Bytes(id)), as: submission)
  }

  func submissions(editing id: String) throws -> [SubmissionRecord] {
    try reader.all(
      "SELECT sealed_record FROM submissions WHERE edits = ? AND lost IS NULL ORDER BY number",
      Digest(of: Bytes(id)), as: submission)
  }

  func unfinishedSubmissions() throws -> [SubmissionRecord] {
    try reader.all(
      "SELECT sealed_record FROM submissions WHERE unfinished ORDER BY number", as: submission)
  }

  func unfinishedSubmissionCount() throws -> Int {
    try reader.count("SELECT count(*) FROM submissions WHERE unfinished")
  }

  func newestSubmissions(skipping: Int, limit: Int) throws -> [SubmissionRecord] {
    try reader.all(
      "SELECT sealed_record FROM submissions ORDER BY number DESC LIMIT ? OFFSET ?", limit,
      skipping, as: submission)
  }

  private func phone(_ row: Row) throws -> Phone {
    try Phone(
      tokenHash: row.get("token_hash"), name: sealer.unseal(row.get("sealed_name")).text,
      address: row.get("address"), added: row.get("added"),
      isRevoked: row.get("revoked"), lastHeard: row.optional("last_heard"))
  }

  private func submission(_ row: Row) throws -> SubmissionRecord {
    try sealer.unseal(row.get("sealed_record"), as: SubmissionRecord.self)
  }
}

extension DeviceWriteTransaction {
  func save(_ phone: Phone) throws {
    try writer.run(
      """
      INSERT INTO phones (token_hash, sealed_name, added, revoked, address) VALUES (?1, ?2, ?3, ?4, ?5)
      ON CONFLICT DO UPDATE SET revoked = ?4
      """, phone.tokenHash, sealer.seal(Bytes(phone.name)), phone.added, phone.isRevoked,
      phone.address)
  }

  func noteHeard(from phone: Phone, at time: Timestamp) throws {
    try writer.run("UPDATE phones SET last_heard = ? WHERE token_hash = ?", time, phone.tokenHash)
  }

  func save(phonesAddress: String) throws { try writer.set("phonesAddress", to: phonesAddress) }

  /// A phone may have the last copy of what was cleared here, so that is no repeat until the depot
  /// says that it still has it (R7).
  func doubtClearedSubmissions() throws {
    let records: [SubmissionRecord?] = try reader.all(
      "SELECT sealed_record FROM submissions WHERE NOT unfinished"
    ) { try? sealer.unseal($0.get("sealed_record"), as: SubmissionRecord.self) }
    for case let record? in records {
      guard let hash = record.signed?.hash, try find(operationWithHash: hash) == nil else {
        continue
      }
      try writer.run(
        "UPDATE submissions SET lost = ? WHERE hash = ?", hash, record.submission.sha256)
    }
  }

  func noteDepotHas(operation hash: Digest) throws {
    try writer.run("UPDATE submissions SET lost = NULL WHERE lost = ?", hash)
  }

  func save(_ record: SubmissionRecord) throws {
    let submission = record.submission
    try writer.run(
      """
      INSERT INTO submissions (hash, instance, edits, unfinished, sealed_record) VALUES (?1, ?2, ?3, ?4, ?5)
      ON CONFLICT DO UPDATE SET unfinished = ?4, sealed_record = ?5, lost = NULL
      """, submission.sha256, Digest(of: Bytes(submission.instanceID)),
      submission.deprecatedID.map { Digest(of: Bytes($0)) },
      record.isUnfinished, sealer.seal(record.json.line))
    try writer.run("DELETE FROM waiting_files WHERE submission = ?", submission.sha256)
    for file in record.isUnfinished ? record.files : [] {
      try writer.run(
        "INSERT OR IGNORE INTO waiting_files (submission, hash) VALUES (?, ?)", submission.sha256,
        file.sha256)
    }
  }
}
