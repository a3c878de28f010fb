import SatchelCore

/// Makes and extends the views in the schema `forms`. A person's text reaches their SQL only as
/// libpq has quoted it.
struct FormViews {
  private let connection: PostgresConnection

  init(_ connection: PostgresConnection) { self.connection = connection }

  /// The caller holds the lock on the schema.
  func refresh(_ forms: [Form], atDepot depot: Int) throws {
    let planColumns = try planColumns(atDepot: depot)
    for form in forms {
      for layout in ViewLayout.all(of: form, planColumns: planColumns[form.id] ?? []) {
        try refresh(layout)
      }
    }
  }

  private func refresh(_ layout: ViewLayout) throws {
    let stored = try connection.all(
      """
      SELECT name, columns, to_regclass(format('forms.%I', name)) IS NOT NULL AS present
      FROM views WHERE key = ?1
      """, layout.key
    ) { row -> (name: String, columns: [ViewLayout.Column], isPresent: Bool) in
      try (row.get("name"), [ViewLayout.Column](json: row.get("columns")), row.get("present"))
    }.first
    let columns = layout.columns(after: stored?.columns ?? [])
    guard columns.count != stored?.columns.count || stored?.isPresent != true else { return }
    let name = try stored?.name ?? newName(for: layout)
    try connection.execute(definition(of: layout, named: name, columns: columns))
    try connection.run(
      """
      INSERT INTO views (key, name, columns) VALUES (?1, ?2, ?3)
      ON CONFLICT (key) DO UPDATE SET columns = ?3
      """, layout.key, name, columns.json)
  }

  /// An analyst's own table in the schema keeps its name.
  private func newName(for layout: ViewLayout) throws -> String {
    var taken = Set<String>(
      try connection.all(
        """
        SELECT name FROM views
        UNION SELECT relname::text FROM pg_class WHERE relnamespace = 'forms'::regnamespace
        """
      ) { try $0.get("name") })
    return ViewLayout.name(for: layout.title, outside: &taken)
  }

  private func definition(of layout: ViewLayout, named name: String, columns: [ViewLayout.Column])
    throws -> String
  {
    func value(at path: [String], in source: String) throws -> String {
      try ([source] + path.map(connection.literal)).joined(separator: " -> ")
    }
    var answers = "heads.answers"
    var tables = ["satchel.heads"]
    var numbers: [String] = []
    for (depth, path) in layout.repeats.enumerated() {
      let list = "satchel.as_entries(\(try value(at: path, in: answers)))"
      tables.append("jsonb_array_elements(\(list)) WITH ORDINALITY AS entry\(depth) (item, number)")
      answers = "entry\(depth).item"
      numbers.append("entry\(depth).number")
    }
    var selected = ViewLayout.commonColumns.map { "heads.\($0)" }
    if !numbers.isEmpty {
      selected.append("concat_ws('.', \(numbers.joined(separator: ", "))) AS entry")
    }
    selected.append("\(answers) AS answers")
    for column in columns {
      let source = try value(at: column.path, in: column.isOfPlan ? "heads.plan" : answers)
      selected.append(
        "satchel.as_\(column.kind.rawValue)(\(source)) AS \(try connection.identifier(column.name))"
      )
    }
    return """
      CREATE OR REPLACE VIEW forms.\(try connection.identifier(name)) AS
      SELECT \(selected.joined(separator: ", ")) FROM \(tables.joined(separator: ", "))
      WHERE heads.form = \(try connection.literal(layout.formID))
      """
  }

  /// The further columns of the plan, by form.
  private func planColumns(atDepot depot: Int) throws -> [String: [String]] {
    let pairs: [(String, [String])] = try connection.all(
      """
      SELECT DISTINCT content ->> 'form' AS form, jsonb_object_keys(content -> 'details') AS name
      FROM assignments WHERE depot = ?1 ORDER BY name
      """, depot
    ) { try ($0.get("form"), [$0.get("name")]) }
    return Dictionary(pairs, uniquingKeysWith: +)
  }
}
