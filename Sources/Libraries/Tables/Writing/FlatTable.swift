import SatchelCore
import SatchelFormat

/// One table of a layout as a spreadsheet has it: Satchel's own columns round the answers, and a
/// column for each number of a point.
package struct FlatTable: Sendable {
  package struct Heading: Sendable {
    package fileprivate(set) var name: String
    /// The bytes with which its question's groups lead its name.
    fileprivate var groupsLength = 0
    package fileprivate(set) var kind = AnswerKind.text
    package fileprivate(set) var label: String?
    /// The question that it has the whole answer of.
    package fileprivate(set) var column: TableLayout.Column?
    let source: Source

    /// Without its question's groups.
    package var shortName: String { Bytes(name.utf8.dropFirst(groupsLength)).text }
  }

  enum Source: Sendable {
    case own(OwnColumn)
    case answer(Int)
    case part(of: Int, key: String)
    case choice(of: Int, name: String)
    case plan(String)
  }

  /// Empty for the reports' own.
  package let name: String
  package private(set) var headings: [Heading] = []
  private let linksFiles: Bool

  /// The reports' own comes first.
  package static func all(of shape: TableShape) -> [Self] {
    shape.layout.tables.map { Self($0, shape) }
  }

  private init(_ table: TableLayout.Table, _ shape: TableShape) {
    name = table.name
    linksFiles = shape.hasPhotoFiles
    let isMain = table.parent == nil
    let leading =
      isMain ? (shape.hasDepots ? [.depot] : []) + OwnColumn.leading : [.reportId, .number]
    let trailing = isMain ? OwnColumn.ofFiles : []

    // An answer gives way to the first of Satchel's columns, and the later ones give way to it.
    let reserved = Set((leading + trailing).map(\.rawValue))
    let answers = Self.answers(of: table).map { heading in
      var heading = heading
      if reserved.contains(heading.name) { heading.name = "answers.\(heading.name)" }
      return heading
    }
    let later = (isMain ? OwnColumn.later : [.key, .parentKey]).map(Heading.init)
    let plan = isMain && shape.options.includesPlan ? Self.plan(shape.planColumns) : []

    var taken = Set<String>()
    for var heading in leading.map(Heading.init) + answers + trailing.map(Heading.init) {
      while !taken.insert(heading.name).inserted { heading.name += "*" }
      headings.append(heading)
    }
    for var heading in later + Self.choices(of: table) + plan {
      while !taken.insert(heading.name).inserted { heading.name = "satchel.\(heading.name)" }
      headings.append(heading)
    }
  }

  package func values(of entry: TableRow.Entry, in row: ReportRow) -> [TableValue] {
    var chosen: (column: Int, names: Set<String>)?
    return headings.map { heading in
      switch heading.source {
      case .answer(let index):
        guard let cell = entry.cells[index] else { return .empty }
        return link(in: cell, of: heading.kind) ?? .answer(cell, heading.kind)
      case .part(let index, let key):
        return TableValue(entry.cells[index]?.given[key], as: .decimal)
      case .choice(let index, let name):
        // A question that was not answered has neither 0 nor 1.
        guard let cell = entry.cells[index] else { return .empty }
        if chosen?.column != index { chosen = (index, Set(cell.given.chosen)) }
        return chosen?.names.contains(name) == true ? Self.yes : Self.no
      case .own(let column): return column.value(of: entry, in: row, linksFiles: linksFiles)
      case .plan(let name): return Self.value(named: name, of: row.assignment)
      }
    }
  }

  /// The rows that follow the reports': what has gone, and the assignments with no report.
  package func forEachFurtherRow(of rows: any ReportRows, _ body: ([TableValue]) throws -> Void)
    throws
  {
    for report in rows.gone { try body(values(of: report)) }
    try rows.forEachUnvisited { assignment, depot in
      try body(
        values(
          of: [.depot: depot, .account: assignment.account, .assignmentId: assignment.id],
          assignment))
    }
  }

  func values(of gone: GoneReport) -> [TableValue] {
    values(
      of: [.depot: gone.depot, .reportId: gone.id.description, .review: gone.cause.rawValue], nil)
  }

  private func values(of own: [OwnColumn: String?], _ assignment: Assignment?) -> [TableValue] {
    headings.map { heading in
      switch heading.source {
      case .own(let column): TableValue(own[column] ?? nil)
      case .plan(let name): Self.value(named: name, of: assignment)
      default: .empty
      }
    }
  }

  private static let yes = TableValue(1)
  private static let no = TableValue(0)

  private func link(in cell: TableRow.Cell, of kind: AnswerKind) -> TableValue? {
    guard linksFiles, kind == .file, cell.shown != cell.given, let paths = cell.shown.string else {
      return nil
    }
    return .link(paths, to: String(paths.split(separator: "; ")[0]))
  }

  private static func answers(of table: TableLayout.Table) -> [Heading] {
    table.columns.enumerated().filter(\.element.kind.holdsAnswers).flatMap { index, column in
      guard column.kind == .point else {
        return [
          Heading(
            name: column.name, groupsLength: column.groupsLength, kind: column.kind,
            label: column.label, column: column,
            source: .answer(index))
        ]
      }
      return column.parts.map { key in
        Heading(
          name: "\(column.name).\(key)", groupsLength: column.groupsLength, kind: .decimal,
          label: column.label.map { "\($0) (\(key))" },
          source: .part(of: index, key: key))
      }
    }
  }

  /// Such as `faults/leak`.
  private static func choices(of table: TableLayout.Table) -> [Heading] {
    table.columns.enumerated().flatMap { index, column in
      column.splitChoices.map { choice in
        let label = column.choiceLists.lazy.compactMap { $0.label(of: choice) }.first ?? choice
        return Heading(
          name: "\(column.name)/\(choice)", groupsLength: column.groupsLength, kind: .integer,
          label: "\(label) (\(column.label ?? column.name))",
          source: .choice(of: index, name: choice))
      }
    }
  }

  private static func plan(_ details: [String]) -> [Heading] {
    (["title", "due"] + details).map {
      Heading(name: "plan.\($0)", kind: $0 == "due" ? .date : .text, source: .plan($0))
    }
  }

  private static func value(named name: String, of assignment: Assignment?) -> TableValue {
    if name == "title" { return TableValue(assignment?.title) }
    if name == "due" { return TableValue(assignment?.due, as: .date) }
    guard let cell = assignment?.details[name], cell != "" else { return .empty }
    // A plan's cells are text, and a map wants numbers.
    let coordinate = Coordinate.Axis(key: name).flatMap { Coordinate(cell.string ?? "", on: $0) }
    return TableValue(coordinate.map { JSONValue.number($0.degrees) } ?? cell)
  }
}

extension FlatTable.Heading {
  fileprivate init(_ column: OwnColumn) {
    self.init(name: column.rawValue, kind: column.kind, source: .own(column))
  }
}

extension TableLayout.Column {
  fileprivate var groupsLength: Int { path.dropLast().reduce(0) { $0 + $1.utf8.count + 1 } }
}
