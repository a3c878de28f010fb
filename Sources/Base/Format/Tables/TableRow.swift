import SatchelCore

/// One report's answers, put into the columns of a layout in one pass.
package struct TableRow: Sendable {
  package struct Cell: Sendable {
    package let given: JSONValue
    /// With labels for choices and paths for files, where those are wanted.
    package let shown: JSONValue

    package init(given: JSONValue, shown: JSONValue) {
      self.given = given
      self.shown = shown
    }
  }

  /// The report itself, or one entry of a repeat.
  package struct Entry: Sendable {
    package let table: Int
    /// The entry that it belongs to. The report's own has none.
    package let parent: Int?
    /// Among the entries that have the same parent, from 1.
    package let number: Int
    /// Such as `/house[2]/room[10]`. Led by the report's ID, it is a key that nothing takes for a number.
    package let path: String
    /// One for each column of its table.
    package fileprivate(set) var cells: [Cell?]
  }

  /// An answer that the layout lacks a column, a table or a split choice for.
  package struct Stray: Sendable {
    package let table: Int
    package let name: String
    package let value: JSONValue
    /// Whether it is in no cell at all.
    package let isLeftOut: Bool
  }

  /// The report's own comes first, and each other after its parent.
  package private(set) var entries: [Entry] = []
  package private(set) var strays: [Stray] = []
  /// The keys that lead to the answer at hand, within its entry.
  private var keys: [String] = []
  private var moves = QuestionMoves()

  package init() {}

  /// - Parameter shown: The same answers in the same shape and order.
  package init(
    given: JSONValue, shown: JSONValue, leftBehind: JSONObject, moves: QuestionMoves,
    in layout: TableLayout
  ) {
    self.moves = moves
    let answers = Cell(given: moves.apply(to: given), shown: moves.apply(to: shown))
    addEntry(answers, table: 0, parent: nil, number: 1, path: "", layout)
    fill(Cell(given: .object(leftBehind), shown: .object(leftBehind)), group: 0, entry: 0, layout)
  }

  /// The keys and list positions of a cell, as the report's own version of its form has them.
  package func place(of column: TableLayout.Column, in entry: Entry, _ layout: TableLayout)
    -> [String]
  {
    let lineage = sequence(first: entry) { $0.parent.map { entries[$0] } }.reversed().dropFirst()
    let steps = moves.own(layout.tables[entry.table].repeats + [column.path])
    return zip(steps, lineage).flatMap { $0 + [String($1.number - 1)] } + steps[steps.count - 1]
  }

  private mutating func addEntry(
    _ answers: Cell, table: Int, parent: Int?, number: Int, path: String, _ layout: TableLayout
  ) {
    let cells = [Cell?](repeating: nil, count: layout.tables[table].columns.count)
    entries.append(Entry(table: table, parent: parent, number: number, path: path, cells: cells))
    let outerKeys = keys
    keys = []
    fill(answers, group: 0, entry: entries.count - 1, layout)
    keys = outerKeys
  }

  /// - Parameter group: Nil for one that the layout does not know.
  private mutating func fill(_ answers: Cell, group: Int?, entry: Int, _ layout: TableLayout) {
    guard case .object(let given) = answers.given, case .object(let shown) = answers.shown else {
      return
    }
    let steps = group.map { layout.tables[entries[entry].table].groups[$0] } ?? [:]
    for (member, other) in zip(given.members, shown.members) where !member.value.isNull {
      let cell = Cell(given: member.value, shown: other.value)
      keys.append(member.key)
      switch (steps[member.key], member.value) {
      case (.group(let inner), .object): fill(cell, group: inner, entry: entry, layout)
      case (.column(let column), _) where takes(cell, column, entry: entry, layout):
        put(cell, in: column, entry: entry, layout)
      default: putByName(cell, entry: entry, layout)
      }
      keys.removeLast()
    }
  }

  private func takes(_ cell: Cell, _ index: Int, entry: Int, _ layout: TableLayout) -> Bool {
    guard entries[entry].cells[index] == nil else { return false }
    let kind = layout.tables[entries[entry].table].columns[index].kind
    guard case .object = cell.given else { return kind != .point && kind.holdsAnswers }
    return kind == .point
  }

  /// Two answers that would share a name are told apart by a mark.
  private mutating func putByName(_ cell: Cell, entry: Int, _ layout: TableLayout) {
    let table = entries[entry].table
    var name = keys.joined(separator: ".")
    while let column = layout.tables[table].positions[name] {
      if takes(cell, column, entry: entry, layout) {
        return put(cell, in: column, entry: entry, layout)
      }
      guard cell.given.object == nil else { break }
      name += "*"
    }
    guard cell.given.object == nil else { return fill(cell, group: nil, entry: entry, layout) }
    strays.append(Stray(table: table, name: name, value: cell.given, isLeftOut: true))
  }

  private mutating func put(_ cell: Cell, in index: Int, entry: Int, _ layout: TableLayout) {
    entries[entry].cells[index] = cell
    let table = entries[entry].table
    let kind = layout.tables[table].columns[index].kind
    guard kind == .point || kind == .list || cell.given.array != nil else { return }

    let column = layout.tables[table].columns[index]
    let stray = Stray(table: table, name: column.name, value: cell.given, isLeftOut: false)
    if kind == .point {
      putOtherParts(of: cell.given, beside: column, entry: entry, layout)
    } else if let given = cell.given.entries {
      guard !kind.isPlace, layout.hasEntries else { return }
      guard let inner = column.table else { return strays.append(stray) }
      let path = "\(entries[entry].path)/\(keys.joined(separator: "/"))"
      for (number, (given, shown)) in zip(1..., zip(given, cell.shown.array ?? [])) {
        addEntry(
          Cell(given: given, shown: shown), table: inner, parent: entry, number: number,
          path: "\(path)[\(number)]", layout)
      }
    } else if layout.splitsChoices, kind == .list,
      cell.given.chosen.contains(where: { column.position(ofSplit: $0) == nil })
    {
      strays.append(stray)
    }
  }

  private mutating func putOtherParts(
    of point: JSONValue, beside column: TableLayout.Column, entry: Int, _ layout: TableLayout
  ) {
    for (key, value) in point.object?.members ?? []
    where !column.parts.contains(key) && !value.isNull {
      keys.append(key)
      putByName(Cell(given: value, shown: value), entry: entry, layout)
      keys.removeLast()
    }
  }
}
