import SatchelCore
import SatchelStorage

extension IndexReader {
  func planColumns() throws -> [PlanColumn] { try sql.value("planColumns") ?? [] }

  /// - Parameter limit: Negative for all.
  func assignmentIDs(_ filter: PlanFilter, today: CalendarDay, skipping: Int = 0, limit: Int = -1)
    throws -> [String]
  {
    let conditions = Conditions(plan: filter, today: today)
    return try sql.all(
      "SELECT id FROM plan WHERE \(conditions.sql) ORDER BY rowid LIMIT ? OFFSET ?",
      arguments: conditions.arguments + [limit, skipping]
    ) { try $0.get("id") }
  }

  /// - Parameter column: Nil for one row of all.
  func progress(by column: String?, _ filter: PlanFilter, today: CalendarDay) throws
    -> [ProgressRow]
  {
    let conditions = Conditions(plan: filter, today: today)
    guard column != ProgressRow.byPerson else {
      // An assignment is nobody's work until it is done.
      return try sql.all(
        """
        SELECT coalesce((SELECT min(filled_by) FROM reports WHERE assignment = plan.id AND review != 'void'), '') AS value,
          count(*) AS planned, sum(done) AS done, count(*) FILTER (WHERE NOT done AND due < ?) AS overdue
        FROM plan WHERE \(conditions.sql) GROUP BY value COLLATE NOCASE ORDER BY value = '', value
        """, arguments: [today.daysSince1970] + conditions.arguments, as: Self.progress)
    }
    guard column != "account" else {
      // Whoever has a job now, it is the work of the one who did it.
      return try sql.all(
        """
        SELECT worker AS value, count(*) AS planned, sum(done) AS done, count(*) FILTER (WHERE NOT done AND due < ?) AS overdue
        FROM plan WHERE \(conditions.sql) GROUP BY worker ORDER BY worker COLLATE NOCASE
        """, arguments: [today.daysSince1970] + conditions.arguments, as: Self.progress)
    }
    // Left to itself, SQLite may read the whole column again for each assignment.
    return try sql.all(
      """
      SELECT coalesce(min(value), '') AS value, count(*) AS planned, sum(done) AS done,
        count(*) FILTER (WHERE NOT done AND due < ?) AS overdue
      FROM plan LEFT JOIN plan_cells INDEXED BY cells_by_assignment ON plan_cells.id = plan.id AND name = ?
      WHERE \(conditions.sql) GROUP BY key ORDER BY key NULLS LAST
      """, arguments: [today.daysSince1970, column] + conditions.arguments, as: Self.progress)
  }

  func work(_ filter: ReportFilter) throws -> [DaysWork] {
    let conditions = try conditions(filter)
    return try sql.all(
      """
      SELECT filled_by, filled_day, count(*) AS count FROM reports
      WHERE \(conditions.sql) AND filled_day IS NOT NULL GROUP BY filled_day, filled_by
      """, arguments: conditions.arguments
    ) {
      try DaysWork(
        person: $0.get("filled_by"), day: CalendarDay(daysSince1970: $0.get("filled_day")),
        count: $0.get("count"))
    }
  }

  private static func progress(_ row: Row) throws -> ProgressRow {
    try ProgressRow(
      value: row.get("value"), planned: row.get("planned"), done: row.get("done"),
      overdue: row.get("overdue"))
  }

  /// The reports, and then the plan's open points, gathered into the squares of a grid.
  func spots(_ filter: ReportFilter, _ plan: PlanFilter?, today: CalendarDay, in view: MapView)
    throws -> [MapSpot]
  {
    let sources =
      try [("reports", conditions(filter))]
      + (plan.map { [("plan", Conditions(plan: $0, today: today))] } ?? [])
    return try sources.flatMap { table, conditions in
      try sql.all(
        """
        SELECT count(*) AS count, avg(lat) AS lat, avg(lon) AS lon, min(lat) AS south, max(lat) AS north,
          min(lon) AS west, max(lon) AS east, iif(count(*) <= ?, group_concat(rowid), '') AS members
        FROM \(table) WHERE \(conditions.sql) AND lat BETWEEN ? AND ? AND lon BETWEEN ? AND ?
        GROUP BY (lat + 90000000) / ?, (lon + 180000000) / ?
        """,
        arguments: [MapSpot.mostNamed] + conditions.arguments
          + [
            view.box.south, view.box.north, view.box.west, view.box.east, view.cellHeight,
            view.cellWidth,
          ]
      ) { row in
        let members = (try row.get("members") as String).split(separator: ",").compactMap {
          Int($0)
        }
        return try MapSpot(
          isPlanned: table == "plan", count: row.get("count"), latitude: row.get("lat"),
          longitude: row.get("lon"),
          box: MapBox(
            south: row.get("south"), west: row.get("west"), north: row.get("north"),
            east: row.get("east")),
          reports: table == "plan" ? [] : members.compactMap(self.row(number:)),
          assignments: table == "plan" ? members.compactMap(plannedPoint) : [])
      }
    }
  }

  private func plannedPoint(_ row: Int) throws -> MapSpot.Planned? {
    try sql.first(
      "SELECT coalesce(title, id) AS title, person, due FROM plan JOIN people USING (account) WHERE plan.rowid = ?",
      row
    ) {
      try MapSpot.Planned(
        title: $0.get("title"), person: $0.get("person"),
        due: $0.optional("due").map(CalendarDay.init(daysSince1970:)))
    }
  }
}
