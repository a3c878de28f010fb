import SatchelCore
import SatchelFormat

/// Writes one question's points, lines or shapes as GeoJSON (RFC 7946). A report, or an entry of the
/// question's repeat, is one feature. One with no place has no geometry.
struct ReportMap {
  private struct Part {
    var text = Bytes()
    var unplacedCount = 0
  }

  private let rows: any ReportRows
  /// Nil to go by each version's `location`.
  private let question: TableLayout.PlaceQuestion?

  init(_ rows: any ReportRows) throws {
    self.rows = rows
    let shape = rows.shape
    let places = shape.layout.places
    guard let typed = shape.options.place else {
      question = shape.form.location == nil ? places.first : nil
      return
    }
    let byKey = places.filter { $0.column.path.last?.matchKey == typed.matchKey }
    question = places.named(typed, by: \.name) ?? (byKey.count == 1 ? byKey[0] : nil)
    guard question == nil else { return }
    let names = places.map(\.name).joined(separator: ", ").abridged(to: 500)
    throw SatchelError(
      .notFound, tr("The form has no point, line or shape \(typed.abridged(to: 100))."),
      hint: places.isEmpty ? tr("It asks for no place.") : tr("It has: \(names)."))
  }

  func write(to output: TableOutput) throws -> [Warning] {
    let tables = FlatTable.all(of: rows.shape)
    let (question, location) = (question, rows.shape.form.location)
    var isFirst = true
    func write(features: Bytes) throws {
      guard !features.isEmpty else { return }
      try output.write(isFirst ? Bytes(features.dropFirst()) : features)
      isFirst = false
    }

    var unplacedCount = 0
    try output.write(Bytes(#"{"type":"FeatureCollection","features":["#))
    try rows.gather(into: Part()) { part, row in
      let table = question?.table ?? 0
      let entries = row.table.entries.filter { $0.table == table }
      var isPlaced = false
      for entry in entries {
        let field = row.answers.form.location ?? location
        let answer =
          question.map { entry.cells[$0.index]?.given }
          ?? field.flatMap { row.answers.payload[dotted: $0] }
        let geometry = answer.flatMap {
          Geometry.json(of: $0, isShape: question?.column.kind == .shape)
        }
        part.text += Self.feature(
          "\(row.id)\(entry.path)", geometry, Self.properties(of: entry, in: row, tables))
        isPlaced = isPlaced || geometry != nil
      }
      if !isPlaced { part.unplacedCount += 1 }
    } consume: { part in
      try write(features: part.text)
      unplacedCount += part.unplacedCount
    }
    for report in rows.gone {
      let cells = zip(tables[0].headings, tables[0].values(of: report)).map { ($0.name, $1.json) }
      try write(features: Self.feature("\(report.id)", nil, cells.filter { !$1.isNull }))
    }
    try output.write(Bytes("\n]}\n"))
    return warnings(unplacedCount: unplacedCount)
  }

  /// The report's columns, and then those of the entry and the entries round it.
  private static func properties(of entry: TableRow.Entry, in row: ReportRow, _ tables: [FlatTable])
    -> [JSONObject.Member]
  {
    let table = tables[entry.table]
    let own = zip(table.headings, table.values(of: entry, in: row)).map { heading, value in
      guard case .number(let number) = value.typed else { return (heading, value.json) }
      return (heading, .number(number))
    }
    guard let parent = entry.parent else { return own.map { ($0.name, $1) } }
    // An entry's feature would otherwise hold all the other entries too.
    let outer = properties(of: row.table.entries[parent], in: row, tables).filter {
      $1.entries == nil
    }
    var all = JSONObject(unique: outer)
    for (heading, value) in own where heading.name != OwnColumn.reportId.rawValue {
      let isKey =
        heading.column == nil && [.key, .parentKey].contains(OwnColumn(rawValue: heading.name))
      all[isKey ? heading.name : "\(table.name).\(heading.name)"] = value
    }
    return all.members
  }

  /// Led by a comma.
  private static func feature(
    _ id: String, _ geometry: JSONValue?, _ properties: [JSONObject.Member]
  ) -> Bytes {
    // Not translated: this is GeoJSON.
    let feature = JSONValue.record([
      "type": "Feature", "id": id, "geometry": geometry,
      "properties": JSONObject(unique: properties),
    ])
    return Bytes(",\n") + feature.compact
  }

  private func warnings(unplacedCount: Int) -> [Warning] {
    guard unplacedCount > 0 else { return [] }
    guard let name = question?.name ?? rows.shape.form.location else {
      return [
        Warning(.notConverted, tr("The form asks for no place, so nothing will show on a map."))
      ]
    }
    return [
      Warning(
        .notConverted,
        tr("\(unplacedCount, "report") will not show on the map, having no valid \(name)."))
    ]
  }
}
