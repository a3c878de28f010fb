import SatchelCore
import SatchelFormat
import SatchelPlatform

/// A cell's value, with its type.
enum TableValue {
  case empty
  case json(JSONValue)
  case day(CalendarDay)
  case time(Timestamp)
  case link(String, to: String)

  var json: JSONValue {
    switch self {
    case .empty: .null
    case .json(let value): value
    case .day(let day): day.json
    case .time(let time): time.json
    case .link(let text, _): text.json
    }
  }
}

/// The columns for a set of answers: the form's fields, and then any others that answers have.
struct AnswerColumns {
  private(set) var names: [String] = []
  private var positions: [String: Int] = [:]
  private let dates: Set<String>

  init(_ root: FormField?) {
    let fields = root?.leaves.filter { $0.types != ["null"] } ?? []
    dates = Set(fields.filter { $0.schema["format"] == .string("date") }.map(\.name))
    for field in fields { add(field.name) }
  }

  var isFull: Bool { names.count == Limit.tableColumns.maximum }

  func has(_ name: String) -> Bool { positions[name] != nil }

  /// A name past the limit gets no column.
  mutating func add(_ name: String) {
    guard !has(name), !isFull else { return }
    positions[name] = names.count
    names.append(name)
  }

  func values(of answers: [(String, JSONValue)]) -> [TableValue] {
    var values = [TableValue](repeating: .empty, count: names.count)
    for (name, value) in answers where !value.isNull {
      guard let position = positions[name] else { continue }
      values[position] =
        (dates.contains(name) ? value.string.flatMap(CalendarDay.init(_:)) : nil).map(
          TableValue.day)
        ?? .json(value)
    }
    return values
  }

  /// Under dotted names. Two answers that would share a name are told apart by a mark.
  static func flatten(_ values: JSONValue...) -> [(String, JSONValue)] {
    var seen = Set<String>()
    return values.flatMap { $0.flattened() }.filter { $0.1.object == nil }.map { name, value in
      var name = name
      while !seen.insert(name).inserted { name += "*" }
      return (name, value)
    }
  }
}

/// The columns of a table of reports. Finding them takes one pass through the rows.
struct ReportColumns {
  private static let leading = [
    "reportId", "account", "assignmentId", "schemaVersion", "revision", "by", "deviceTime",
    "received", "revised",
  ]
  private static let trailing = ["photos", "photosReduced", "photosMissing"]

  /// A report that brings more new columns than this gets what all the others leave.
  private static let ordinaryColumnCount = 1000
  private static let maxLists = 200

  private var answers: AnswerColumns
  /// The lists of objects that get a sheet, each with the columns of its entries. One that is too
  /// wide for a sheet, or one too many, stays whole in its cell.
  private(set) var lists: [(name: String, columns: AnswerColumns)] = []
  /// Names each report that has answers with no column.
  private(set) var warnings: [Warning] = []
  private let linksPhotos: Bool

  init(_ rows: ReportRows) throws {
    let root = rows.forms.last?.root
    answers = AnswerColumns(root)
    linksPhotos = rows.hasPhotoFiles
    // A field that a later version dropped keeps its column. One that was renamed needs none.
    let renamed = Set(rows.forms.flatMap(\.migrations).flatMap(\.renamed).map(\.old))
    for name in rows.forms.reversed().flatMap({ AnswerColumns($0.root).names })
    where !renamed.contains(where: { name == $0 || name.hasPrefix($0 + ".") }) {
      answers.add(name)
    }
    var deferred = AnswerColumns(nil)
    try rows.visit { row in
      let cells = Self.answers(of: row)
      let new = cells.map(\.0).filter { !answers.has($0) }
      for name in new {
        if new.count <= Self.ordinaryColumnCount { answers.add(name) } else { deferred.add(name) }
      }
      for (name, value) in cells { noteEntries(of: value, named: name, root: root) }
    }
    for name in deferred.names { answers.add(name) }
    lists.removeAll { $0.columns.isFull || !answers.has($0.name) }
    if answers.isFull { try nameReportsWithAnswersLeftOut(rows) }
  }

  private mutating func noteEntries(of value: JSONValue, named name: String, root: FormField?) {
    guard let entries = Self.entries(of: value) else { return }
    let index = lists.firstIndex { $0.name == name } ?? lists.count
    guard index < Self.maxLists else { return }
    if index == lists.count { lists.append((name, AnswerColumns(root?.field(at: name)?.entry))) }
    for (field, _) in entries.flatMap({ AnswerColumns.flatten($0) }) {
      lists[index].columns.add(field)
    }
  }

  private mutating func nameReportsWithAnswersLeftOut(_ rows: ReportRows) throws {
    try rows.visit { row in
      let count = Self.answers(of: row).count { !answers.has($0.0) }
      guard count > 0 else { return }
      let message =
        "The row of the report \(row.head.reportID) leaves out \(count.counted("answer")), past the limit of \(Limit.tableColumns.maximum.grouped) columns. The format jsonl holds them all."
      warnings.append(Warning(.limitExceeded, message))
    }
  }

  /// An answer whose name Satchel's own columns have taken is led by `answers.`.
  var headings: [String] {
    let taken = Self.leading + Self.trailing
    return Self.leading + answers.names.map { taken.contains($0) ? "answers.\($0)" : $0 }
      + Self.trailing
  }

  /// - Parameter listing: What stands in a cell for a list of objects. By default it is JSON.
  func values(
    of row: ReportRow,
    listing: (_ name: String, _ entries: [JSONValue]) throws -> JSONValue = { .array($1) }
  ) rethrows -> [TableValue] {
    let head = row.head
    let files = row.photos.compactMap(\.file)
    let cells = try Self.answers(of: row).map { name, value in
      (name, try Self.entries(of: value).map { try listing(name, $0) } ?? value)
    }
    let list = files.joined(separator: "; ")
    let photos: TableValue =
      files.first.map { linksPhotos ? .link(list, to: $0) : .json(list.json) } ?? .empty
    let facts = [
      head.reportID.json, row.account.json, head.assignmentID?.json, row.answers.form.version.json,
      row.revision.json, head.author.by.json,
    ]
    return facts.map { $0.map(TableValue.json) ?? .empty }
      + [head.author.time, row.received, row.revised].map(TableValue.time)
      + answers.values(of: cells)
      + [
        photos, .json(row.photos.count { $0.photo.isReduced }.json),
        .json((row.photos.count - files.count).json),
      ]
  }

  private static func answers(of row: ReportRow) -> [(String, JSONValue)] {
    AnswerColumns.flatten(row.answers.payload, row.answers.leftBehind.json)
  }

  private static func entries(of value: JSONValue) -> [JSONValue]? {
    value.array.flatMap { !$0.isEmpty && $0.allSatisfy { $0.object != nil } ? $0 : nil }
  }
}
