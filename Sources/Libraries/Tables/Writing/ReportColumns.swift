import SatchelCore
import SatchelFormat
import SatchelPlatform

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
  private(set) var lists: [(name: String, columns: AnswerColumns, choices: ChoiceColumns)] = []
  /// Names each report that has answers with no column.
  private(set) var warnings: [Warning] = []
  private let linksPhotos: Bool
  private let hasDepots: Bool
  private let options: TableOptions
  private var choices: ChoiceColumns
  /// The plan's further columns.
  private var details = AnswerColumns(nil)

  init(_ rows: ReportRows) throws {
    let root = rows.forms.last?.root
    answers = AnswerColumns(root)
    linksPhotos = rows.hasPhotoFiles
    hasDepots = rows.hasDepots
    options = rows.options
    choices = ChoiceColumns(options.splitsChoices ? root : nil)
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
      choices.note(cells)
      for name in row.assignment?.details.keys ?? [] { details.add(name) }
    }
    try rows.visitUnvisited { assignment, _ in
      for name in assignment.details.keys { details.add(name) }
    }
    for name in deferred.names { answers.add(name) }
    lists.removeAll { $0.columns.isFull || !answers.has($0.name) }
    if answers.isFull { try nameReportsWithAnswersLeftOut(rows) }
    if choices.isOverfull || lists.contains(where: \.choices.isOverfull) {
      warnings.append(
        Warning(
          .limitExceeded,
          tr(
            "Only the first 2,000 choices get a column of their own. Each question's own column has all."
          )
        ))
    }
  }

  private mutating func noteEntries(of value: JSONValue, named name: String, root: FormField?) {
    guard let entries = Self.entries(of: value) else { return }
    let index = lists.firstIndex { $0.name == name } ?? lists.count
    guard index < Self.maxLists else { return }
    if index == lists.count {
      let entry = root?.field(at: name)?.entry
      lists.append((name, AnswerColumns(entry), ChoiceColumns(options.splitsChoices ? entry : nil)))
    }
    let cells = entries.flatMap { AnswerColumns.flatten($0) }
    for (field, _) in cells { lists[index].columns.add(field) }
    lists[index].choices.note(cells)
  }

  private mutating func nameReportsWithAnswersLeftOut(_ rows: ReportRows) throws {
    try rows.visit { row in
      let count = Self.answers(of: row).count { !answers.has($0.0) }
      guard count > 0 else { return }
      let message =
        tr(
          "The row of the report \(row.head.reportID) leaves out \(count, "answer"), past the limit of \(Limit.tableColumns.maximum.grouped) columns. The format jsonl holds them all."
        )
      warnings.append(Warning(.limitExceeded, message))
    }
  }

  /// An answer whose name Satchel's own columns have taken is led by `answers.`.
  var headings: [String] {
    let leading = (hasDepots ? ["depot"] : []) + Self.leading
    let taken = leading + Self.trailing
    let names = answers.names.map { taken.contains($0) ? "answers.\($0)" : $0 }
    let plan = options.includesPlan ? (["title", "due"] + details.names).map { "plan.\($0)" } : []
    return (leading + names + Self.trailing).followed(byNew: ["review"] + choices.names + plan)
  }

  /// The row of an assignment with no report.
  func values(ofUnvisited assignment: Assignment, at depot: String?) -> [TableValue] {
    let own: [TableValue] = [.empty, .json(assignment.account.json), .json(assignment.id.json)]
    let plan = planValues(of: assignment)
    let gap =
      Self.leading.count + answers.names.count + Self.trailing.count + 1 + choices.names.count
      - own.count
    return Self.cell(ofDepot: depot) + own + Array(repeating: .empty, count: gap) + plan
  }

  private func planValues(of assignment: Assignment?) -> [TableValue] {
    guard options.includesPlan else { return [] }
    return [
      assignment?.title.map { .json($0.json) } ?? .empty,
      assignment?.due.map(TableValue.day) ?? .empty,
    ]
      + details.values(of: assignment?.details.members.filter { $1 != "" }.map(Self.planCell) ?? [])
  }

  /// A plan's cells are text. As text, a southern latitude would be guarded like a formula in CSV.
  private static func planCell(_ name: String, _ value: JSONValue) -> (String, JSONValue) {
    let coordinate = Coordinate.Axis(key: name).flatMap { Coordinate(value.string ?? "", on: $0) }
    return (name, coordinate.map { .number($0.degrees) } ?? value)
  }

  /// - Parameter listing: What stands in a cell for a list of objects. By default it is JSON.
  func values(
    of row: ReportRow,
    listing: (_ name: String, _ entries: [JSONValue], _ asGiven: [JSONValue]) throws -> JSONValue =
      { _, entries, _ in .array(entries) }
  ) rethrows -> [TableValue] {
    let head = row.head
    let files = row.photos.compactMap(\.file)
    let given = Self.answers(of: row)
    let shown = row.labelled.map { AnswerColumns.flatten($0, row.answers.leftBehind.json) } ?? given
    let cells = try zip(shown, given).map { cell, asGiven in
      (
        cell.0,
        try Self.entries(of: cell.1).map { try listing(cell.0, $0, asGiven.1.array ?? []) }
          ?? cell.1
      )
    }
    let list = files.joined(separator: "; ")
    let photos: TableValue =
      files.first.map { linksPhotos ? .link(list, to: $0) : .json(list.json) } ?? .empty
    let facts = [
      head.reportID.json, row.account.json, head.assignmentID?.json, row.answers.form.version.json,
      row.revision.json, head.author.by.json,
    ]
    let leading =
      Self.cell(ofDepot: row.depot) + facts.map { $0.map(TableValue.json) ?? .empty }
      + [head.author.time, row.received, row.revised].map(TableValue.time)
    return leading + answers.values(of: cells)
      + [
        photos, .json(row.photos.count { $0.photo.isReduced }.json),
        .json(
          (row.photos.count - files.count
            + row.head.absentFiles(beside: row.photos.map(\.photo)).count).json),
        .json(row.review.json),
      ] + choices.values(of: given) + planValues(of: row.assignment)
  }

  private static func cell(ofDepot name: String?) -> [TableValue] {
    name.map { [.json($0.json)] } ?? []
  }

  private static func answers(of row: ReportRow) -> [(String, JSONValue)] {
    AnswerColumns.flatten(row.answers.payload, row.answers.leftBehind.json)
  }

  static func entries(of value: JSONValue) -> [JSONValue]? {
    value.array.flatMap { !$0.isEmpty && $0.allSatisfy { $0.object != nil } ? $0 : nil }
  }
}
