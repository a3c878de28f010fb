import SatchelCore
import SatchelFormat
import SatchelStorage
import SatchelTables
import SatchelXForms

/// One table of a layout, in ODK Central's columns.
struct CentralTable: Sendable {
  // Not translated: this goes into a file.
  private static let pointHeadings = [
    "lat": "Latitude", "lon": "Longitude", "altitude": "Altitude", "accuracy": "Accuracy",
  ]

  private let table: TableLayout.Table
  private let hasDepots: Bool

  init(_ table: TableLayout.Table, hasDepots: Bool) {
    self.table = table
    self.hasDepots = hasDepots
  }

  var headingLine: Bytes {
    let answers = table.columns.filter(\.isInCentral).flatMap { column in
      let name = column.path.joined(separator: "-")
      guard column.kind == .point else {
        return [name] + column.splitChoices.map { "\(name)/\($0)" }
      }
      return column.parts.map { "\(name)-\(Self.pointHeadings[$0] ?? $0)" }
    }
    // Not translated: this goes into a file.
    let last = [
      "KEY", "SubmitterID", "SubmitterName", "AttachmentsPresent", "AttachmentsExpected", "Status",
      "ReviewState",
      "DeviceID", "Edits", "FormVersion",
    ]
    // Not translated: this goes into a file.
    let headings =
      table.parent == nil
      ? ["SubmissionDate"] + answers + last + (hasDepots ? ["Depot"] : [])
      : answers + ["PARENT_KEY", "KEY"]
    var line = Bytes()
    CSVLine.forPrograms.append(headings.map(\.json), to: &line)
    return line
  }

  func append(_ entry: TableRow.Entry, of submission: inout CentralSubmission, to text: inout Bytes)
  {
    let row = submission.row
    var values: [JSONValue] =
      entry.parent == nil ? [LocalTime(row.standing.received, offsetMinutes: 0).json] : []
    for (column, cell) in zip(table.columns, entry.cells) where column.isInCentral {
      guard column.kind != .point else {
        values += column.parts.map { cell?.given[$0] ?? .null }
        continue
      }
      values.append(submission.value(of: cell?.given, in: column, of: entry))
      guard !column.splitChoices.isEmpty else { continue }
      let chosen = Set(cell?.given.chosen ?? [])
      values += column.splitChoices.map { chosen.contains($0) ? 1 : 0 }
    }
    if let parent = entry.parent {
      values += [row.table.entries[parent].path, entry.path].map { .string(row.centralKey + $0) }
    } else {
      values += submission.lastColumns + (hasDepots ? [row.depot?.json ?? .null] : [])
    }
    CSVLine.forPrograms.append(values, to: &text)
  }
}

/// A report's values as its XML has them.
struct CentralSubmission {
  let row: ReportRow
  private let layout: TableLayout
  private let media: CentralMedia.Names
  private let storage: (any PhotoStorage)?

  /// Read only for a trace or a shape, since phones differ in how they join its points.
  private lazy var xml: SubmissionXML? = row.head.submission.flatMap {
    try? storage?.open($0.sha256).allBytes()
  }.flatMap { try? SubmissionXML(parsing: $0) }

  init(
    _ row: ReportRow, _ layout: TableLayout, media: CentralMedia.Names, storage: (any PhotoStorage)?
  ) {
    self.row = row
    self.layout = layout
    self.media = media
    self.storage = storage
  }

  mutating func value(
    of answer: JSONValue?, in column: TableLayout.Column, of entry: TableRow.Entry
  ) -> JSONValue {
    if column.kind == .instanceID { return instanceName(column.path.last)?.json ?? .null }
    guard let answer else { return .null }
    if column.kind == .file, !media.changed.isEmpty {
      let field = (place(of: entry) + column.path).joined(separator: ".")
      let photo = row.files.last {
        $0.photo.name == answer.string && $0.photo.field.isNil(or: field)
      }?
      .photo
      return photo.flatMap { media.changed[$0.identity]?.json } ?? answer
    }
    guard let items = answer.array else { return answer }
    guard column.kind.isPlace else { return .string(items.map(\.plainText).joined(separator: " ")) }
    let points = items.map {
      ($0.object?.members ?? []).map(\.value.plainText).joined(separator: " ")
    }
    return .string(xml?.text(at: place(of: entry) + column.path) ?? points.joined(separator: ";"))
  }

  /// From `KEY` to `FormVersion`.
  var lastColumns: [JSONValue] {
    let names = zip(layout.tables[0].columns, row.table.entries[0].cells).compactMap {
      $0.kind == .file ? $1?.given.string : nil
    }
    let expected = row.files.filter { $0.photo.field != nil || names.contains($0.photo.name) }
    let present = expected.count { $0.path != nil && !media.damaged.contains($0.photo.sha256) }
    let absent = row.head.absentFiles(beside: row.files.map(\.photo)).count
    let review =
      switch row.standing.review {
      case .approved: "approved"
      case .returned: "hasIssues"
      case .void: "rejected"
      case .received: row.origin.editCount > 0 ? "edited" : ""
      }
    return [
      row.centralKey.json, row.standing.account.json, row.origin.filledBy.json, present.json,
      (expected.count + absent).json, .null, review.json, row.origin.deviceID.json,
      row.origin.editCount.json,
      row.origin.formVersion.json,
    ]
  }

  private func instanceName(_ key: String?) -> String? {
    guard key != "deprecatedID" else { return row.head.submission?.deprecatedID }
    return row.head.submission?.instanceID
      ?? (row.origin.editCount == 0 ? row.centralKey : row.head.instanceIDAsEdit)
  }

  private func place(of entry: TableRow.Entry) -> [String] {
    guard let parent = entry.parent, let (table, column) = layout.tables[entry.table].parent else {
      return []
    }
    return place(of: row.table.entries[parent]) + layout.tables[table].columns[column].path + [
      String(entry.number - 1)
    ]
  }
}

extension TableLayout.Column {
  /// Central has no column for a repeat, nor for an entity's attributes.
  fileprivate var isInCentral: Bool { table == nil && path.last?.hasPrefix("@") != true }
}
