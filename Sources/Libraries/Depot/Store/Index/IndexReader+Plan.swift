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
    let arguments = [today.daysSince1970] + conditions.arguments
    let counts =
      "count(*) AS planned, coalesce(sum(done), 0) AS done, count(*) FILTER (WHERE NOT done AND due < ?) AS overdue"
    switch column {
    case nil:
      return try sql.all(
        "SELECT '' AS value, \(counts) FROM plan WHERE \(conditions.sql)", arguments: arguments,
        as: Self.progress
      ).filter { $0.planned > 0 }
    case ProgressRow.byPerson:
      // An assignment is nobody's work until it is done.
      return try sql.all(
        """
        SELECT coalesce((SELECT min(filled_by) FROM reports WHERE assignment = plan.id AND review != 'void'), '') AS value,
          \(counts)
        FROM plan WHERE \(conditions.sql) GROUP BY value COLLATE NOCASE ORDER BY value = '', value
        """, arguments: arguments, as: Self.progress)
    case "account":
      // Whoever has a job now, it is the work of the one who did it.
      return try sql.all(
        """
        SELECT worker AS value, \(counts)
        FROM plan WHERE \(conditions.sql) GROUP BY worker ORDER BY worker COLLATE NOCASE
        """, arguments: arguments, as: Self.progress)
    default:
      // The cells lie in the order of their keys, so beginning with them saves sorting the plan.
      let filled = try sql.all(
        """
        SELECT min(value) AS value, \(counts)
        FROM plan_cells CROSS JOIN plan USING (id) WHERE \(conditions.sql) AND name = ? GROUP BY key ORDER BY key
        """, arguments: arguments + [column], as: Self.progress)
      let empty = try progress(by: nil, filter, today: today).sum.less(filled.sum)
      return empty.planned > 0 ? filled + [empty] : filled
    }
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
