import SatchelCore
import SatchelStorage

/// Changes the index, within one of its transactions.
final class IndexWriter {
  /// A column with more values than this is typed into a filter, and not chosen from a list.
  private static let mostListedValues = 60

  let sql: SQLWriter
  private var changedBlocks = Set<Int>()

  private init(_ sql: SQLWriter) { self.sql = sql }

  static func write<Value>(_ index: CacheDatabase, _ body: (IndexWriter) throws -> Value) throws
    -> Value
  {
    try index.write { sql in
      let writer = IndexWriter(sql)
      let value = try body(writer)
      try writer.writeChangedBlocks()
      return value
    }
  }

  func save(cursor: String) throws { try sql.set("cursor", to: cursor) }

  func save(_ columns: [AnswerTable.Column], under name: String, versions: Digest) throws {
    try sql.set(
      "columns:\(name)", to: JSONValue.record(["versions": versions, "columns": columns]))
  }

  func empty() throws {
    for table in [
      "reports", "readings", "answers", "columns", "words", "stale", "people", "plan", "plan_cells",
    ] {
      try sql.execute("DELETE FROM \(table)")
    }
  }

  func markStale(_ id: ReportID, on form: String) throws {
    try sql.run("INSERT OR IGNORE INTO stale (form, id) VALUES (?, ?)", form, id)
  }

  func takeStale(_ count: Int, on form: String?) throws -> [ReportID] {
    try sql.all(
      """
      DELETE FROM stale WHERE (form, id) IN (
        SELECT form, id FROM stale WHERE \(form == nil ? "?1 IS NULL" : "form = ?1") LIMIT ?2) RETURNING id
      """, form, count
    ) { try $0.get("id") }
  }

  /// Its reports are found by that name, so a new one makes them stale.
  func save(_ account: Account) throws {
    let count = try sql.run(
      "INSERT INTO people (account, person) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET person = ?2 WHERE person != ?2",
      account.name, account.person)
    if count > 0 {
      try sql.run(
        "INSERT OR IGNORE INTO stale (form, id) SELECT form, id FROM reports WHERE account = ?",
        account.name)
    }
  }

  /// - Parameter worker: The account that has done it.
  func save(_ item: DepotAssignment, doneBy worker: String? = nil) throws {
    let job = item.assignment
    let position = job.position
    try sql.run(
      """
      INSERT INTO plan (id, account, form, title, due, cancelled, done, lat, lon, worker)
      VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10)
      ON CONFLICT DO UPDATE SET (account, form, title, due, cancelled, done, lat, lon, worker) = (?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10)
      """, job.id, job.account, job.formID, job.title, job.due?.daysSince1970, item.isCancelled,
      item.reportCount > 0,
      position?.latitude.millionths, position?.longitude.millionths, worker ?? job.account)
    try sql.run("DELETE FROM plan_cells WHERE id = ?", job.id)
    for (name, value) in job.cells where !value.isEmpty {
      try sql.run(
        "INSERT OR IGNORE INTO plan_cells (name, key, id, value) VALUES (?, ?, ?, ?)", name.folded,
        value.matchKey, job.id, value)
    }
    try sql.run(
      "INSERT OR IGNORE INTO stale (form, id) SELECT form, id FROM reports WHERE assignment = ?",
      job.id)
  }

  func mark(_ assignment: String, asDone isDone: Bool, by worker: String?) throws {
    try sql.run(
      "UPDATE plan SET done = ?, worker = coalesce(?, account) WHERE id = ?", isDone, worker,
      assignment)
  }

  /// Every page with a filter needs these, so they are worked out when the plan changes.
  func listPlanColumns() throws {
    let names: [String] = try sql.all("SELECT DISTINCT name FROM plan_cells") { try $0.get("name") }
    let columns = try names.map { name in
      let values: [String] = try sql.all(
        "SELECT min(value) AS value FROM plan_cells WHERE name = ? GROUP BY key LIMIT ?", name,
        Self.mostListedValues + 1
      ) { try $0.get("value") }
      return PlanColumn(name: name, values: values.count > Self.mostListedValues ? nil : values)
    }
    try sql.set("planColumns", to: columns)
  }

  /// Takes out all that it has of erased reports and rows. The file must then be rewritten.
  func forget(reports: [ReportID], rows: [DepotAssignment]) throws {
    try reports.forEach(remove)
    for row in rows
    where try sql.exists(
      "SELECT 1 FROM plan WHERE id = ?1 AND title IS NOT NULL UNION ALL SELECT 1 FROM plan_cells WHERE id = ?1",
      row.assignment.id)
    {
      try save(row)
      // Their words include the row's. They are stale now, and so are read again.
      try sql.run(
        "DELETE FROM words WHERE rowid IN (SELECT number FROM reports WHERE assignment = ?)",
        row.assignment.id)
    }
    try listPlanColumns()
    // Until its segments are merged, the search keeps every word that it ever had.
    try sql.execute("INSERT INTO words (words) VALUES ('optimize')")
  }

  func remove(_ id: ReportID) throws {
    let numbers: [Int] = try sql.all("DELETE FROM reports WHERE id = ? RETURNING number", id) {
      try $0.get("number")
    }
    for number in numbers {
      try sql.run("DELETE FROM readings WHERE number = ?", number)
      try sql.run("DELETE FROM answers WHERE number = ?", number)
      changedBlocks.insert(AnswerColumns.block(of: number))
      try sql.run("DELETE FROM words WHERE rowid = ?", number)
    }
  }

  /// For a report of which only the review or the arrival of a photo is new.
  func update(_ report: DepotReport, position: Int) throws {
    try sql.run(
      "UPDATE reports SET review = ?, missing = ?, position = ? WHERE id = ?",
      report.revision == nil ? nil : report.review, report.missingPhotoCount, position, report.id)
  }

  /// - Parameter position: The length of the ledger that it was read at.
  func insert(_ entry: IndexEntry, position: Int) throws {
    let report = entry.report
    let number = try sql.insert(
      """
      INSERT INTO reports (id, form, account, assignment, received, revision, review, flags, missing, photos, picture, lat, lon, position, filled_by, name, filled_day)
      VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
      """, report.id, report.formID, report.account, report.assignmentID, report.received,
      report.revision,
      report.revision == nil ? nil : report.review, entry.flags.faults.count,
      report.missingPhotoCount,
      entry.photoCount, entry.picture,
      entry.position?.latitude.millionths, entry.position?.longitude.millionths, position,
      report.filledBy, report.name, entry.filledDay?.daysSince1970)
    try sql.run(
      "INSERT INTO readings (number, stamp, basis, faults) VALUES (?, ?, ?, ?)", number,
      entry.stamp, entry.flags.basis, entry.flags.faults.json)
    try sql.run("INSERT INTO answers (number, cells) VALUES (?, ?)", number, entry.cells.bytes)
    try sql.run("INSERT INTO words (rowid, text) VALUES (?, ?)", number, entry.words)
    let block = AnswerColumns.block(of: number)
    changedBlocks.insert(block)
    // The other cores are busy with the next reports meanwhile.
    if AnswerColumns.isLast(inBlock: number) { try write(block: block) }
  }

  private func writeChangedBlocks() throws { try changedBlocks.forEach(write(block:)) }

  private func write(block: Int) throws {
    try AnswerColumns.write(block: block, sql)
    changedBlocks.remove(block)
  }
}

extension JSONNumber {
  var millionths: Int { Int((double * 1e6).rounded()) }
}
