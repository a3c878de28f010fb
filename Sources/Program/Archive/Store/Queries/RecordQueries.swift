import SatchelCore
import SatchelCrypto
import SatchelFormat

/// A record as the database returned it, unchecked.
struct KeptRecord: Sendable {
  let hash: Digest
  let signed: SignedLine
  /// Only an operation has these. The second is as `OperationSummary.migrated` gives it.
  var account: String?
  var migrated: JSONValue?
}

extension ArchiveReadTransaction {
  private static let operationQuery =
    "SELECT report, hash, line, signature, account, form_version, answers, latitude, longitude FROM operations"

  /// The forms that have arrived, retired as the history says.
  func catalog(of history: History) throws -> FormCatalog {
    let states = try entries(of: history, kind: "form").map { ($0.records[0].hash, $0.isWithdrawn) }
    let isRetired = Dictionary(states) { _, later in later }
    var renames: [String: [QuestionRename]] = [:]
    for case .renames(let form, let all)? in try entries(of: history, kind: "renames").map(\.entry)
    {
      renames[form] = all
    }
    return FormCatalog(
      try publishedForms(atDepot: history.depot).compactMap { entry in
        isRetired[entry.form.hash].map {
          PublishedForm(form: entry.form, isRetired: $0, source: entry.source)
        }
      }, renames: renames)
  }

  /// Of all its histories. One that is damaged counts as missing, and a check names it.
  func publishedForms(atDepot depot: Int) throws -> [PublishedForm] {
    let entries = try sql.all("SELECT hash, line FROM forms WHERE depot = ?1", depot) { row in
      let hash: Digest = try row.get("hash")
      let json = try? JSONValue(parsing: row.get("line"))
      guard let json, let text = json["text"]?.string.map(Bytes.init), Digest(of: text) == hash
      else {
        return PublishedForm?.none
      }
      return try? PublishedForm(
        form: forms.cache.form(withHash: hash) { try Form(text: text, hash: hash) },
        isRetired: false, source: json.optional("xform"))
    }
    return entries.compactMap { $0 }
  }

  /// The newest version of each assignment that has arrived whole, in the plan's order.
  func plan(of history: History) throws -> [(assignment: Assignment, isCancelled: Bool)] {
    let entries = try entries(of: history, kind: "assignment")
    let lines = try kept(entries.flatMap(\.records), atDepot: history.depot)
    var places: [String: Int] = [:]
    var plan: [(assignment: Assignment, isCancelled: Bool)] = []
    for entry in entries {
      let hash = entry.records[0].hash
      guard let line = lines[hash]?.signed.line, Digest(of: line) == hash else { continue }
      let assignment = try Assignment(json: JSONValue(parsing: line))
      if let place = places[assignment.id] {
        plan[place] = (assignment, entry.isWithdrawn)
      } else {
        places[assignment.id] = plan.count
        plan.append((assignment, entry.isWithdrawn))
      }
    }
    return plan
  }

  /// Those of them that are there, by hash.
  func kept(_ records: [NamedRecord], atDepot depot: Int) throws -> [Digest: KeptRecord] {
    func reports(_ isWanted: (NamedRecord.Kind) -> Bool) -> [ReportID] {
      Set(records.filter { isWanted($0.kind) }.compactMap(\.report)).sorted()
    }
    var all = try sql.all(
      "\(Self.operationQuery) WHERE depot = ?1 AND report IN (…)", depot,
      in: reports { $0 == .operation }, as: Self.operation)
    all += try sql.all(
      "SELECT hash, line, signature FROM notes WHERE depot = ?1 AND report IN (…)", depot,
      in: reports { $0 != .operation }, as: Self.record)
    for (kind, table) in [
      (NamedRecord.Kind.form, "forms"), (.assignment, "assignments"), (.entity, "entity_records"),
    ] {
      all += try sql.all(
        "SELECT hash, line, NULL AS signature FROM \(table) WHERE depot = ?1 AND hash IN (…)",
        depot,
        in: records.filter { $0.kind == kind }.map(\.hash), as: Self.record)
    }
    return Dictionary(all.map { ($0.hash, $0) }) { first, _ in first }
  }

  /// A depot's operations on a form, a page at a time. `body` may change them.
  func forEachPageOfOperations(
    on form: String, atDepot depot: Int, _ body: ([KeptRecord]) throws -> Void
  )
    throws
  {
    var last: ArchiveSQL.Values = []
    while true {
      let page = try sql.all(
        """
        \(Self.operationQuery) WHERE depot = ?1 AND form = ?2
          \(last.isEmpty ? "" : "AND (report, hash) > (?3, ?4)")
        ORDER BY report, hash LIMIT 500
        """, arguments: [depot, form] + last
      ) { (report: try $0.get("report") as ReportID, kept: try Self.operation($0)) }
      guard let end = page.last else { return }
      last = [end.report, end.kept.hash]
      try body(page.map(\.kept))
    }
  }

  /// The first of the records that a history names and the archive lacks.
  func wantedRecords(of history: History, limit: Int) throws -> [NamedRecord] {
    try sql.all(
      "SELECT kind, hash, report, position FROM wanted WHERE history = ?1 ORDER BY position LIMIT ?2",
      history.number, limit
    ) { row in
      try NamedRecord(
        kind: row.get("kind"), hash: row.get("hash"), report: row.optional("report"),
        position: row.get("position"))
    }
  }

  func operationCount(atDepot depot: Int) throws -> Int {
    try sql.count("SELECT count(*) AS count FROM operations WHERE depot = ?1", depot)
  }

  /// The photos that apps have added to reports, in the ledger's order.
  func uploads(in history: History) throws -> [ReportID: [Photo]] {
    let named = try entries(of: history, kind: "upload").flatMap(\.records)
    let lines = try kept(named, atDepot: history.depot)
    let uploads = try named.compactMap { record -> UploadRecord? in
      guard let line = lines[record.hash]?.signed.line, Digest(of: line) == record.hash else {
        return nil
      }
      return try UploadRecord(json: JSONValue(parsing: line))
    }
    return Dictionary(grouping: uploads, by: \.reportID).mapValues { $0.map(\.photo) }
  }

  func wantedRecordCount(of history: History) throws -> Int {
    try sql.count("SELECT count(*) AS count FROM wanted WHERE history = ?1", history.number)
  }

  private static func record(_ row: any ArchiveRow) throws -> KeptRecord {
    try KeptRecord(
      hash: row.get("hash"),
      signed: SignedLine(
        line: row.get("line"), signature: row.optional("signature") ?? Signature(blob: [])))
  }

  private static func operation(_ row: any ArchiveRow) throws -> KeptRecord {
    var kept = try record(row)
    kept.account = try row.get("account")
    kept.migrated = try? OperationSummary.migrated(
      version: row.get("form_version"), answers: row.get("answers"),
      place: [row.optional("latitude"), row.optional("longitude")])
    return kept
  }
}

extension ArchiveWriteTransaction {
  /// Each replaces any copy that was there, which mends one that is corrupted.
  func save(_ records: [CheckedRecord], in history: History) throws {
    let depot = history.depot
    var operations: [(Digest, SignedLine, OperationSummary)] = []
    var notes: [ArchiveSQL.Values] = []
    var forms: [ArchiveSQL.Values] = []
    var assignments: [ArchiveSQL.Values] = []
    var entities: [ArchiveSQL.Values] = []
    var photos: [ArchiveSQL.Values] = []
    var seen = Set<Bytes>()
    for record in records {
      let hash = record.named.hash
      let line = record.signed.line
      switch record.content {
      case .operation(let summary): operations.append((hash, record.signed, summary))
      case .note(let report, let json):
        let signature = record.signed.signature.blob.isEmpty ? nil : record.signed.signature
        notes.append([depot, report, hash, record.named.kind, json.forAnalysis, signature, line])
      case .form: forms.append([depot, hash, line])
      case .assignment(let assignment):
        assignments.append([depot, hash, assignment.id, assignment.json.forAnalysis, line])
      case .entity(let id): entities.append([depot, hash, id, line])
      }
      guard let report = record.named.report else { continue }
      for photo in record.photos where seen.insert(report.bytes + photo.bytes).inserted {
        photos.append([depot, report, photo])
      }
    }
    try save(operations, in: history)
    try replace(
      notes, in: "notes", key: "depot, report, hash", rest: "kind, content, signature, line")
    try replace(forms, in: "forms", key: "depot, hash", rest: "line")
    try replace(assignments, in: "assignments", key: "depot, hash", rest: "id, content, line")
    try replace(entities, in: "entity_records", key: "depot, hash", rest: "entity, line")
    try sql.insert(
      photos, into: "report_files", columns: "depot, report, hash", onConflict: "DO NOTHING")
  }

  /// Histories share an operation's row, so only the current one may change what the views show of it.
  func save(_ operations: [(Digest, SignedLine, OperationSummary)], in history: History) throws {
    let depot = history.depot
    let rows = operations.map { hash, signed, summary -> ArchiveSQL.Values in
      [
        depot, summary.report, hash, summary.account, summary.author, summary.deviceTime,
        summary.assignment, summary.form, summary.formVersion, summary.answers,
        summary.position?.latitude.double, summary.position?.longitude.double, summary.photos,
        signed.signature, signed.line,
      ]
    }
    try replace(
      rows, in: "operations", key: "depot, report, hash",
      rest:
        "account, author, device_time, assignment, form, form_version, answers, latitude, longitude, photos, signature, line",
      changing: history.state == .current ? nil : "signature, line"
    )
  }

  func want(_ records: [NamedRecord], in history: History) throws {
    try sql.insert(
      records.map { [history.number, $0.hash, $0.kind, $0.report, $0.position] }, into: "wanted",
      columns: "history, hash, kind, report, position", onConflict: "DO NOTHING")
  }

  func stopWanting(_ hashes: [Digest], in history: History) throws {
    try sql.run("DELETE FROM wanted WHERE history = ?1 AND hash IN (…)", history.number, in: hashes)
  }

  /// - Parameter changing: The columns to replace in a row that is there. By default, all the `rest`.
  func replace(
    _ rows: [ArchiveSQL.Values], in table: String, key: String, rest: String,
    changing: String? = nil
  ) throws {
    let changes = (changing ?? rest).split(separator: ", ").map { "\($0) = excluded.\($0)" }
    try sql.insert(
      rows, into: table, columns: "\(key), \(rest)",
      onConflict: "(\(key)) DO UPDATE SET \(changes.joined(separator: ", "))")
  }
}
