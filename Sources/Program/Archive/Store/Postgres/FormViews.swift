import SatchelCore
import SatchelDepot

/// Makes and extends the views in the schema `forms`. A person's text reaches their SQL only as
/// libpq has quoted it.
struct FormViews {
  let connection: PostgresConnection
  /// Runs its argument in a transaction that holds the lock on the schema.
  let changingSchema: (() throws -> Void) throws -> Void

  func refresh(_ forms: LoadedForms, atDepot depot: Int) throws {
    let viewed = Set<Digest>(
      try connection.all("SELECT hash FROM viewed_forms") { try $0.get("hash") })
    // The newest version is looked at each time, for the plan's new columns and for a view that was dropped.
    let due = forms.catalog.entries.filter { entry in
      !viewed.contains(entry.form.hash)
        || forms.catalog.versions(of: entry.formID).last?.form === entry.form
    }
    // Until its XForm has come, the types of a form's calculations are not known.
    let outlines = due.filter { forms.logic(of: $0).obstacle == nil }.map {
      forms.outline(of: $0.form, .bare)
    }

    try changingSchema {
      let planColumns = try planColumns(atDepot: depot)
      for outline in outlines {
        try ViewLayout.all(of: outline, planColumns: planColumns[outline.form.id] ?? []).forEach(
          refresh)
        try connection.run(
          "INSERT INTO viewed_forms (hash) VALUES (?1) ON CONFLICT DO NOTHING", outline.form.hash)
      }
    }
  }

  private func refresh(_ layout: ViewLayout) throws {
    try refreshView(layout.key, titled: layout.title, columns: layout.columns(after:)) {
      try query(of: layout, columns: $0)
    }
  }

  /// - Parameter extend: Gives the view's columns, from those that it has.
  func refreshView(
    _ key: Digest, titled title: String,
    columns extend: ([ViewLayout.Column]) -> [ViewLayout.Column],
    query: ([ViewLayout.Column]) throws -> String
  ) throws {
    let stored = try connection.all(
      """
      SELECT name, columns, to_regclass(format('forms.%I', name)) IS NOT NULL AS present
      FROM views WHERE key = ?1
      """, key
    ) { row -> (name: String, columns: [ViewLayout.Column], isPresent: Bool) in
      try (row.get("name"), [ViewLayout.Column](json: row.get("columns")), row.get("present"))
    }.first
    let columns = extend(stored?.columns ?? [])
    guard columns.count != stored?.columns.count || stored?.isPresent != true else { return }
    let name = try stored?.name ?? newName(for: title)
    // Replacing a view waits for every query that is reading it.
    try connection.execute("SET LOCAL lock_timeout = '10s'")
    try connection.execute(
      "CREATE OR REPLACE VIEW forms.\(connection.identifier(name)) AS \(query(columns))")
    try connection.run(
      """
      INSERT INTO views (key, name, columns) VALUES (?1, ?2, ?3)
      ON CONFLICT (key) DO UPDATE SET columns = ?3
      """, key, name, columns.json)
  }

  /// An analyst's own table in the schema keeps its name.
  private func newName(for title: String) throws -> String {
    var taken = Set<String>(
      try connection.all(
        """
        SELECT name FROM views
        UNION SELECT relname::text FROM pg_class WHERE relnamespace = 'forms'::regnamespace
        """
      ) { try $0.get("name") })
    return ViewLayout.name(for: title, outside: &taken)
  }

  private func query(of layout: ViewLayout, columns: [ViewLayout.Column])
    throws -> String
  {
    func value(at path: [String], in source: String) throws -> String {
      "\(source) #> ARRAY[\(try path.map(connection.literal).joined(separator: ", "))]"
    }

    // Each use of the stored answers would unpack them again, so they are taken out once.
    var answers = "report.answers"
    var tables = [
      "satchel.heads", "LATERAL (SELECT heads.answers #> '{}' AS answers OFFSET 0) AS report",
    ]
    var numbers: [String] = []
    var keys = ["heads.report_id::text"]
    for (depth, path) in layout.repeats.enumerated() {
      let list = "satchel.as_entries(\(try value(at: path, in: answers)))"
      tables.append("jsonb_array_elements(\(list)) WITH ORDINALITY AS entry\(depth) (item, number)")
      answers = "entry\(depth).item"
      numbers.append("entry\(depth).number")
      let opening = try connection.literal("/\(path.joined(separator: "/"))[")
      keys.append("\(keys[depth]) || \(opening) || entry\(depth).number || ']'")
    }
    var selected = ViewLayout.commonColumns.map { "heads.\($0)" }
    if !numbers.isEmpty {
      selected.append("concat_ws('.', \(numbers.joined(separator: ", "))) AS entry")
    }
    selected.append("\(answers) AS answers")
    for column in columns {
      let expression =
        switch (column.source, column.path[0]) {
        case (.own, "key"): keys[keys.count - 1]
        case (.own, "parent_key"): keys[keys.count - 2]
        case (.own, let name): "heads.\(try connection.identifier(name))"
        case (let source, _):
          "satchel.as_\(column.kind.rawValue)(\(try value(at: column.path, in: source == .plan ? "heads.plan" : answers)))"
        }
      selected.append("\(expression) AS \(try connection.identifier(column.name))")
    }
    return """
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
