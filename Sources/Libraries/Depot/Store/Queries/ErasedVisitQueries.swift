import SatchelCore
import SatchelFormat
import SatchelStorage

/// What an erasure reaches beside its report: the same visit from a phone, and its row of the plan.
extension DepotReadTransaction: ErasureMemory {
  func hasErased(instance: Digest) throws -> Bool {
    try reader.exists("SELECT 1 FROM erased_instances WHERE hash = ?", instance)
  }

  func erasedSubmissions(of instance: Digest) throws -> [ErasedSubmission] {
    try reader.all("SELECT remains FROM erased_submissions WHERE instance = ?", instance) {
      try ErasedSubmission(json: $0.get("remains"))
    }
  }

  func hasErased(file: Digest) throws -> Bool {
    try reader.exists("SELECT 1 FROM holdings WHERE hash = ? AND erased", file)
  }

  func holds(instance id: String) throws -> Bool {
    try reader.exists("SELECT 1 FROM submissions WHERE instance = ?", id)
  }

  /// Without any that is damaged.
  func submissions(of report: ReportID) throws -> [(submission: PhoneSubmission, answers: Digest?)]
  {
    try operations(of: report).compactMap { try? $0.operation().submitted }
  }

  /// The reports that have this instance, or an edit of it.
  func reports(withInstance id: String) throws -> [ReportID] {
    try reader.all(
      "SELECT report FROM submissions WHERE instance = ?1 UNION SELECT report FROM submissions WHERE edits = ?1",
      id
    ) { try $0.get("report") }
  }

  /// Of all that it holds or that they edit, those that have one of these hashes.
  func instances(among hashes: Set<Digest>) throws -> [String] {
    guard !hashes.isEmpty else { return [] }
    var found: [String] = []
    try reader.forEach(
      "SELECT instance AS id FROM submissions UNION SELECT edits FROM submissions WHERE edits IS NOT NULL"
    ) { row in
      let id: String = try row.get("id")
      if hashes.contains(Digest(ofInstance: id)) { found.append(id) }
    }
    return found
  }

  func isErased(row id: String) throws -> Bool {
    try reader.exists("SELECT 1 FROM erased_rows WHERE key = ?", AssignmentIDs.key(of: id))
  }

  func erasedRows() throws -> [String] {
    try reader.all("SELECT id FROM erased_rows") { try $0.get("id") }
  }

  func erasedReports() throws -> [ReportID] {
    try reader.all("SELECT id FROM erasures") { try $0.get("id") }
  }

  /// Each with the account that it was for, unless it is damaged.
  func versions(ofRow id: String) throws -> [(hash: Digest, account: String?)] {
    let opening = Bytes(JSONValue.record(["id": id]).compact.dropLast())
    return try reader.all(
      """
      SELECT hash, line FROM assignment_versions
      WHERE instr(line, ?1) = 1 OR hash = (SELECT hash FROM assignments WHERE id = ?2)
      """, opening, id
    ) { row in
      let line: Bytes = try row.get("line")
      return (try row.get("hash"), (try? JSONValue(parsing: line))?["account"]?.string)
    }
  }

  /// Accepted or not.
  func reports(onRow id: String) throws -> [ReportID] {
    try reader.all("SELECT id FROM reports WHERE assignment = ?", id) { try $0.get("id") }
  }
}

extension DepotWriteTransaction {
  func markErased(instances: [Digest], _ submissions: [ErasedSubmission], of report: ReportID)
    throws
  {
    for hash in instances {
      try writer.run(
        "INSERT OR IGNORE INTO erased_instances (hash, report) VALUES (?, ?)", hash, report)
    }
    for erased in submissions {
      try writer.run(
        "INSERT OR IGNORE INTO erased_submissions (instance, remains) VALUES (?, ?)",
        erased.instance,
        erased.json)
    }
  }

  /// Returns false if it was erased already.
  func markErased(row id: String) throws -> Bool {
    try writer.run(
      "INSERT OR IGNORE INTO erased_rows (key, id) VALUES (?, ?)", AssignmentIDs.key(of: id), id)
      > 0
  }

  func delete(versions: [Digest]) throws {
    for hash in versions { try writer.run("DELETE FROM assignment_versions WHERE hash = ?", hash) }
  }
}
