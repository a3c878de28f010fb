import SatchelCore
import SatchelFormat

package enum ExportFormat: String, CaseIterable, Sendable, TableWriter {
  case csv, xlsx, jsonl, geojson

  package var needs: TableNeeds {
    var needs = TableNeeds(columns: self != .jsonl)
    needs.entries = self != .csv
    return needs
  }

  package func write(_ rows: any ReportRows, to output: TableOutput) throws -> [Warning] {
    switch self {
    case .csv: try CSVTables(rows: rows).write(to: output)
    case .jsonl: try Self.writeLines(rows, to: output)
    case .geojson: return try ReportMap(rows).write(to: output)
    case .xlsx: return try ReportWorkbook(rows: rows).write(to: output)
    }
    return []
  }

  private static func writeLines(_ rows: any ReportRows, to output: TableOutput) throws {
    try rows.gather(into: Bytes(), { $0 += record(of: $1).line }, consume: output.write)
    for report in rows.gone {
      try output.write(
        JSONValue.sparse(["reportId": report.id, "review": report.cause, "depot": report.depot])
          .line)
    }
  }

  private static func record(of row: ReportRow) -> JSONValue {
    let photos = row.files.map {
      $0.photo.json.adding(.record(["reduced": $0.photo.isReduced, "file": $0.path]))
    }
    return .record([
      "reportId": row.id, "account": row.standing.account, "assignmentId": row.head.assignmentID,
      "formId": row.head.formID, "schemaVersion": row.answers.form.version,
      "revision": row.standing.revision, "by": row.head.author.by,
      "deviceTime": row.head.author.time,
      "received": row.standing.received, "revised": row.standing.revised,
      "payload": row.answers.payload, "leftBehind": row.answers.leftBehind, "photos": photos,
      "review": row.standing.review, "instanceId": row.origin.instanceID,
      "formVersion": row.origin.formVersion, "filledBy": row.origin.filledBy,
      "filledAt": row.origin.filledAt, "flags": row.flags,
    ]).adding(.sparse(["labelled": row.labelled, "plan": row.assignment, "depot": row.depot]))
  }
}
