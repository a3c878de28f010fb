import SatchelCore

/// The tables of a form's reports: one for the report and one for each repeat, each with its
/// columns across all the form's versions. Every table, view and index is read through one.
package struct TableLayout: Sendable {
  package struct Column: Sendable {
    /// Its keys within its table, with dots between them.
    package let name: String
    package let path: [String]
    package internal(set) var kind: AnswerKind
    package internal(set) var label: String?
    /// Its label, led by those of its groups.
    package internal(set) var heading: String
    package internal(set) var isAsked = true
    /// The keys of a point's numbers.
    package internal(set) var parts: [String] = []
    /// One for each version, the newest first.
    package internal(set) var choiceLists: [ChoiceList] = []
    /// The choices that have a column of their own, if that is wanted.
    package internal(set) var splitChoices: [String] = []
    var splitPositions: [String: Int] = [:]
    /// Where its entries are, if it is a repeat.
    package internal(set) var table: Int?

    package func position(ofSplit choice: String) -> Int? { splitPositions[choice] }
  }

  package struct Table: Sendable {
    /// The names of the repeats that lead to it, with dots between them. The report's own is empty.
    package let name: String
    /// The keys that lead to each of those.
    package let repeats: [[String]]
    /// Its column in the table that it belongs to.
    package let parent: (table: Int, column: Int)?
    package internal(set) var columns: [Column] = []
    var positions: [String: Int] = [:]
    /// Its groups, each with where its keys lead. The first is the table itself.
    var groups: [[String: Step]] = [[:]]
    var splitCount = 0

    var isFull: Bool { columns.count >= Limit.tableColumns.maximum }
  }

  enum Step {
    case group(Int)
    case column(Int)
  }

  private static let mostRepeats = 200

  /// The report's own comes first, and each other after the one that it belongs to.
  package private(set) var tables = [Table(name: "", repeats: [], parent: nil)]
  /// Whether choices have been left without a column of their own.
  package private(set) var isOverfull = false
  let splitsChoices: Bool
  /// Whether rows are made for the entries of repeats. Each repeat is whole in its own cell all the same.
  package var hasEntries = true

  /// - Parameter outlines: A form's versions, oldest first.
  package init(_ outlines: [FormOutline], splittingChoices: Bool = false) {
    splitsChoices = splittingChoices
    // A question that a later version dropped keeps its column. One that was renamed needs none.
    let renamed = Set(outlines.flatMap(\.form.migrations).flatMap(\.renamed).map(\.old))
    for (age, outline) in outlines.reversed().enumerated() {
      let place = Place(
        skipped: age == 0 ? [] : renamed, namesGroups: !outline.form.needsEngine,
        moves: outline.moves)
      for item in outline.root.children { add(item, at: place) }
    }
    guard splittingChoices else { return }
    for table in tables.indices {
      for (index, column) in tables[table].columns.enumerated() where column.kind == .list {
        for choice in column.choiceLists.reversed().flatMap(\.values) {
          split(choice, of: index, in: table)
        }
      }
    }
  }

  /// Makes room for an answer that no version of the form foresaw.
  ///
  /// - Returns: False if there is none to be had.
  package mutating func widen(for stray: TableRow.Stray) -> Bool {
    let table = stray.table
    guard let index = tables[table].positions[stray.name] else {
      let column = Column(name: stray.name, path: [stray.name], kind: .text, heading: stray.name)
      return append(column, to: table) != nil
    }
    if stray.value.entries != nil { return openTable(for: index, in: table) != nil }
    return stray.value.chosen.reduce(false) { split($1, of: index, in: table) || $0 }
  }

  /// Whether widening would help it.
  package func canWiden(for stray: TableRow.Stray) -> Bool {
    let table = tables[stray.table]
    guard table.positions[stray.name] != nil else { return !table.isFull }
    return stray.value.entries == nil
      ? hasRoomForSplit(in: table) : tables.count <= Self.mostRepeats
  }

  /// Where an item of an outline goes.
  private struct Place {
    let skipped: Set<String>
    /// Whether a group with no words goes by its key. In an XForm it only gathers questions.
    let namesGroups: Bool
    let moves: QuestionMoves
    var table = 0
    var path: [String] = []
    var headings: [String] = []
  }

  private mutating func add(_ item: OutlineItem, at outer: Place) {
    var place = outer
    place.path.append(item.key)
    guard place.table != 0 || !place.skipped.contains(place.path.joined(separator: ".")) else {
      return
    }
    if item.label != nil || item.kind != .group || place.namesGroups {
      place.headings.append(item.label ?? item.key.split(separator: "_").joined(separator: " "))
    }
    guard item.kind != .group else {
      for child in item.children { add(child, at: place) }
      return
    }
    place.path = place.moves.newKeys(for: place.path, in: tables[place.table].repeats)
    guard let index = column(for: item, at: place), item.kind == .repeating,
      let table = openTable(for: index, in: place.table)
    else { return }
    let inner = Place(skipped: [], namesGroups: place.namesGroups, moves: place.moves, table: table)
    for child in item.children { add(child, at: inner) }
  }

  private mutating func column(for item: OutlineItem, at place: Place) -> Int? {
    let table = place.table
    var name = place.path.joined(separator: ".")
    // Keys with dots can give two questions one name.
    while let taken = tables[table].positions[name], tables[table].columns[taken].path != place.path
    {
      name += "*"
    }
    var index = tables[table].positions[name]
    if index == nil {
      let column = Column(
        name: name, path: place.path, kind: item.kind, label: item.label,
        heading: place.headings.joined(separator: " › "), isAsked: item.isAsked)
      index = append(column, to: table)
      if let index { tables[table].lead(place.path, to: index) }
    }
    guard let index else { return nil }
    tables[table].columns[index].merge(item)
    return index
  }

  private mutating func append(_ column: Column, to table: Int) -> Int? {
    guard !tables[table].isFull else { return nil }
    tables[table].positions[column.name] = tables[table].columns.count
    tables[table].columns.append(column)
    return tables[table].columns.count - 1
  }

  private mutating func openTable(for index: Int, in parent: Int) -> Int? {
    let column = tables[parent].columns[index]
    guard column.table == nil, tables.count <= Self.mostRepeats else { return column.table }
    let name = parent == 0 ? column.name : "\(tables[parent].name).\(column.name)"
    tables[parent].columns[index].table = tables.count
    tables.append(
      Table(name: name, repeats: tables[parent].repeats + [column.path], parent: (parent, index)))
    return tables.count - 1
  }

  private func hasRoomForSplit(in table: Table) -> Bool {
    !isOverfull || table.columns.count + table.splitCount < Limit.tableColumns.maximum
  }

  /// Returns whether anything has changed.
  @discardableResult
  private mutating func split(_ choice: String, of index: Int, in table: Int) -> Bool {
    guard tables[table].columns[index].splitPositions[choice] == nil else { return false }
    guard tables[table].columns.count + tables[table].splitCount < Limit.tableColumns.maximum else {
      defer { isOverfull = true }
      return !isOverfull
    }
    let position = tables[table].columns[index].splitChoices.count
    tables[table].columns[index].splitPositions[choice] = position
    tables[table].columns[index].splitChoices.append(choice)
    tables[table].splitCount += 1
    return true
  }
}

extension TableLayout.Column {
  fileprivate mutating func merge(_ item: OutlineItem) {
    kind = kind.joined(with: item.kind)
    if let choices = item.choices { choiceLists.append(choices) }
    guard item.kind == .point else { return }
    parts += item.children.map(\.key).filter { !parts.contains($0) }
  }
}

extension TableLayout.Table {
  /// Where a key is a group in one version and a question in another, the newer has it. The other's
  /// answers are then found by their names.
  fileprivate mutating func lead(_ path: [String], to column: Int) {
    var group = 0
    for key in path.dropLast() {
      if groups[group][key] == nil {
        groups[group][key] = .group(groups.count)
        groups.append([:])
      }
      guard case .group(let inner) = groups[group][key] else { return }
      group = inner
    }
    if let key = path.last, groups[group][key] == nil { groups[group][key] = .column(column) }
  }
}

extension JSONValue {
  /// Its items, if it is a list of objects.
  package var entries: [JSONValue]? {
    array.flatMap { !$0.isEmpty && $0.allSatisfy { $0.object != nil } ? $0 : nil }
  }

  /// The names of the choices that it stands for, be they one or several.
  package var chosen: [String] { (array ?? [self]).map(\.plainText) }
}
