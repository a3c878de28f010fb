import SatchelCore
import SatchelFormat
import SatchelPlatform

package enum ExportFormat: String, CaseIterable, Sendable, TableWriter {
  case csv, xlsx, jsonl, geojson

  package func write(_ rows: ReportRows, makeSpool: @escaping () -> Spool, to sink: ByteSink) throws
    -> [Warning]
  {
    var pending = Bytes()
    func emit(_ bytes: Bytes) throws {
      pending += bytes
      guard pending.count >= 1 << 16 else { return }
      try pending.withUnsafeBytes(sink)
      pending.removeAll(keepingCapacity: true)
    }
    var warnings: [Warning] = []
    switch self {
    case .csv: warnings = try CSVTables(rows: rows, makeSpool: makeSpool).write(emit)
    case .jsonl: try rows.visit { try emit(Self.record(of: $0).line) }
    case .geojson: warnings = try Self.writeGeoJSON(rows, emit)
    case .xlsx: warnings = try ReportWorkbook(rows, makeSpool: makeSpool).write(to: sink)
    }
    try pending.withUnsafeBytes(sink)
    return warnings
  }

  private static func record(of row: ReportRow) -> JSONValue {
    .record([
      "reportId": row.head.reportID, "account": row.account, "assignmentId": row.head.assignmentID,
      "formId": row.head.formID,
      "schemaVersion": row.answers.form.version, "revision": row.revision, "by": row.head.author.by,
      "deviceTime": row.head.author.time,
      "received": row.received, "revised": row.revised, "payload": row.answers.payload,
      "leftBehind": row.answers.leftBehind,
      "photos": row.photos.map {
        $0.photo.json.adding(.record(["reduced": $0.photo.isReduced, "file": $0.file]))
      }, "review": row.review,
    ]).adding(.sparse(["labelled": row.labelled, "plan": row.assignment, "depot": row.depot]))
  }

  /// RFC 7946. A report with no place is a feature with no geometry.
  private static func writeGeoJSON(_ rows: ReportRows, _ emit: (Bytes) throws -> Void) throws
    -> [Warning]
  {
    let columns = try ReportColumns(rows)
    var headings = columns.headings
    var count = 0
    var unplaced = 0
    var seen = Set<String>()
    for index in headings.indices {
      while !seen.insert(headings[index]).inserted { headings[index] += "*" }
    }
    try emit(Bytes(#"{"type":"FeatureCollection","features":["#))
    try rows.visit { row in
      let point = point(of: row, field: row.answers.form.location ?? rows.forms.last?.location)
      let properties = JSONObject(
        unique: zip(headings, try columns.values(of: row)).map { ($0, $1.json) })
      // Not translated: this is GeoJSON.
      let feature = JSONValue.record([
        "type": "Feature", "id": row.head.reportID, "geometry": point, "properties": properties,
      ])
      try emit((count == 0 ? [10] : [44, 10]) + feature.compact)
      count = count + 1
      unplaced = unplaced + (point == nil ? 1 : 0)
    }
    try emit(Bytes("\n]}\n"))
    let cause = rows.forms.last?.location == nil ? ", since the form names no `location`" : ""
    let notOnMap = Warning(
      .notConverted,
      "\(unplaced.counted("report")) will not show on a map, having no valid place\(cause).")
    return columns.warnings + (unplaced == 0 ? [] : [notOnMap])
  }

  // Not translated: this is GeoJSON.
  private static func point(of row: ReportRow, field: String?) -> JSONValue? {
    Position(field.flatMap { row.answers.payload[dotted: $0] }).map {
      ["type": "Point", "coordinates": [.number($0.longitude), .number($0.latitude)]]
    }
  }
}
