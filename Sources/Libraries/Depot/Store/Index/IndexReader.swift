import SatchelCore
import SatchelStorage

/// Reads the index's reports, within one of its transactions.
struct IndexReader {
  /// What one page has worked out already, and asks for again.
  final class Memory {
    /// The reports that meet some conditions on answers, by those and their forms.
    var found: [[String]: [Int]] = [:]
  }

  let sql: SQLReader
  var memory = Memory()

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
  func columns(under name: String, versions: Digest) throws -> [AnswerTable.Column]? {
    guard let kept: JSONValue = try sql.value("columns:\(name)"),
      try kept.get("versions") == versions
    else { return nil }
    return try kept.get("columns")
  }

  func tallies(_ filter: ReportFilter) throws -> [AnswerTable.Tally] {
    let conditions = try conditions(filter)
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
    let conditions = try conditions(filter)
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
    let conditions = try conditions(filter)
    let direction = order.isDescending ? "DESC" : "ASC"
    // Not translated: this is SQL.
    let key: String
    switch order.key {
    case .received: key = "received"
    case .person: key = "filled_by COLLATE NOCASE"
    case .assignment:
      key =
        "coalesce(name, (SELECT title FROM plan WHERE plan.id = assignment), assignment) COLLATE NOCASE"
    case .review: key = "review"
    case .answer(let field):
      let numbers = try numbers(conditions, byAnswerTo: field, isDescending: order.isDescending)
      return try numbers.dropFirst(skipping).prefix(limit).compactMap(row(number:))
    }
    let numbers: [Int] = try sql.all(
      """
      SELECT number FROM reports WHERE \(conditions.sql)
      ORDER BY \(key) \(direction) \(order.key == .received ? "" : "NULLS LAST"), number \(direction) LIMIT ? OFFSET ?
      """, arguments: conditions.arguments + [limit, skipping]
    ) { try $0.get("number") }
    return try numbers.compactMap(row(number:))
  }

  func numbers(_ conditions: Conditions) throws -> [Int] {
    try sql.all(
      "SELECT number FROM reports WHERE \(conditions.sql)", arguments: conditions.arguments
    ) {
      try $0.get("number")
    }
  }

  /// Those with no answer come last.
  private func numbers(_ conditions: Conditions, byAnswerTo field: String, isDescending: Bool)
    throws -> [Int]
  {
    var rest = Set(try numbers(conditions))
    var folder = TextFolder()
    var groups = try AnswerColumns.groups(of: field, sql).map {
      (key: $0.cell.sortKey(&folder), numbers: $0.numbers)
    }
    groups.sort { $0.key < $1.key }
    var answered: [Int] = []
    for number in groups.lazy.flatMap(\.numbers) where rest.contains(number) {
      rest.remove(number)
      answered.append(number)
    }
    return isDescending ? answered.reversed() + rest.sorted(by: >) : answered + rest.sorted()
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
        cells: CellLines(bytes: row.get("cells")))
    }
  }

}
