import SatchelCore
import SatchelStorage

/// Reads the index's reports, within one of its transactions.
struct IndexReader {
  let sql: SQLReader

  func cursor() throws -> String? { try sql.value("cursor") }
  func staleCount(on form: String?) throws -> Int {
    try sql.count("SELECT count(*) FROM stale WHERE ?1 IS NULL OR form = ?1", form)
  }

  func kept(of id: ReportID) throws -> (stamp: Digest, flags: KeptFlags)? {
    try sql.first(
      "SELECT stamp, basis, faults FROM reports JOIN readings USING (number) WHERE id = ?", id
    ) { row in
      try (
        row.get("stamp"),
        KeptFlags(basis: row.optional("basis"), faults: [FieldFault](json: row.get("faults")))
      )
    }
  }

  /// Nil unless they were saved for just these versions.
  func columns(of form: String, versions: Digest) throws -> [AnswerTable.Column]? {
    guard let kept: JSONValue = try sql.value("columns:\(form)"),
      try kept.get("versions") == versions
    else { return nil }
    return try (kept.get("columns") as [[String]]).map {
      AnswerTable.Column(field: $0[0], label: $0[1])
    }
  }

  func tallies(_ filter: ReportFilter) throws -> [AnswerTable.Tally] {
    let conditions = Conditions(reports: filter)
    // One pass with no sorting: a search can match every row.
    let states: [ReviewState?] = ReviewState.allCases + [nil]
    let counts = states.map { state in
      "count(*) FILTER (WHERE review IS \(state.map { "'\($0.rawValue)'" } ?? "NULL")) AS \(state?.rawValue ?? "unaccepted")"
    }
    return try sql.all(
      "SELECT form, \(counts.joined(separator: ", ")) FROM reports NOT INDEXED WHERE \(conditions.sql) GROUP BY form",
      arguments: conditions.arguments
    ) { row in
      try states.map {
        try AnswerTable.Tally(
          formID: row.get("form"), review: $0, count: row.get($0?.rawValue ?? "unaccepted"))
      }
    }.flatMap { $0 }
  }

  /// Each with the length of the ledger at which it was indexed.
  func reports(_ filter: ReportFilter) throws -> [(id: ReportID, revision: Int?, position: Int)] {
    let conditions = Conditions(reports: filter)
    return try sql.all(
      "SELECT id, revision, position FROM reports WHERE \(conditions.sql)",
      arguments: conditions.arguments
    ) {
      try ($0.get("id"), $0.optional("revision"), $0.get("position"))
    }
  }

  func rows(_ filter: ReportFilter, order: AnswerTable.Order, skipping: Int, limit: Int) throws
    -> [AnswerTable.Row]
  {
    let conditions = Conditions(reports: filter)
    let direction = order.isDescending ? "DESC" : "ASC"
    // Not translated: this is SQL.
    let key =
      switch order.key {
      case .received: "received"
      case .person:
        "filled_by COLLATE NOCASE"
      case .assignment:
        "coalesce(name, (SELECT title FROM plan WHERE plan.id = assignment), assignment) COLLATE NOCASE"
      case .review: "review"
      case .answer(let field):
        "(SELECT cells ->> '\(Self.path(of: field))[0]' FROM answers WHERE answers.number = reports.number)"
      }
    let numbers: [Int] = try sql.all(
      """
      SELECT number FROM reports WHERE \(conditions.sql)
      ORDER BY \(key) \(direction) \(order.key == .received ? "" : "NULLS LAST"), number \(direction) LIMIT ? OFFSET ?
      """, arguments: conditions.arguments + [limit, skipping]
    ) { try $0.get("number") }
    return try numbers.compactMap(row(number:))
  }

  /// How often each answer was given to a question, the most common first.
  func counts(ofAnswersTo field: String, _ filter: ReportFilter, limit: Int) throws -> [(
    text: String, count: Int
  )] {
    let conditions = Conditions(reports: filter)
    return try sql.all(
      """
      SELECT item.value AS text, count(*) AS count
      FROM answers, json_each(cells, '\(Self.path(of: field))') AS item
      WHERE item.key > 0 AND number IN (SELECT number FROM reports WHERE \(conditions.sql))
      GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT ?
      """, arguments: conditions.arguments + [limit]
    ) { try ($0.get("text"), $0.get("count")) }
  }

  func row(number: Int) throws -> AnswerTable.Row? {
    try sql.first(
      """
      SELECT reports.*, cells, title
      FROM reports JOIN answers USING (number) LEFT JOIN plan ON plan.id = assignment
      WHERE number = ?
      """, number
    ) { row in
      try AnswerTable.Row(
        id: row.get("id"), formID: row.get("form"), person: row.get("filled_by"),
        assignment: row.optional("name") ?? row.optional("title") ?? row.optional("assignment"),
        received: row.get("received"),
        revision: row.optional("revision"), review: row.optional("review"),
        flagCount: row.get("flags"),
        missingPhotoCount: row.get("missing"), photoCount: row.get("photos"),
        picture: row.optional("picture"),
        cells: row.get("cells"))
    }
  }

  private static func path(of field: String) -> String { "$.\"\(IndexEntry.key(of: field))\"" }
}
