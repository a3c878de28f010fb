import SatchelPlatform

/// What loading a table has done to an entity list.
package struct EntityLoad: Sendable, JSONRepresentable {
  package struct Replacement: Sendable, JSONRepresentable {
    package let name: String
    package let label: String
    package let property: String
    package let old: String
    package let new: String

    package var json: JSONValue {
      .record(["name": name, "property": property, "from": old, "to": new])
    }
  }

  package fileprivate(set) var list: EntityList
  package fileprivate(set) var isNewList = false
  package fileprivate(set) var newProperties: [String] = []
  /// The labels of the new rows.
  package fileprivate(set) var added: [String] = []
  package fileprivate(set) var changedCount = 0
  package fileprivate(set) var unchangedCount = 0
  package fileprivate(set) var replaced: [Replacement] = []
  package var warnings: [Warning] = []

  package var json: JSONValue {
    .record([
      "list": list.name, "added": added.count, "changed": changedCount, "unchanged": unchangedCount,
      "changes": replaced, "newProperties": newProperties,
    ])
  }
}

extension Entities {
  /// Applies the rows whole or not at all, matching them by name (L8). It makes the list if need be.
  ///
  /// - Parameter isConfirmed: Whether it may make a list whose name is one slip away from another's.
  package func load(
    _ rows: Rows<EntityInput>, into typed: String, by person: String, reason: String? = nil,
    isDryRun: Bool = false, isConfirmed: Bool = false
  ) throws -> EntityLoad {
    let author = try EntityAuthor(person, reason: Reason.checked(reason), identity)
    try Limit.listRows.check(rows.items.count)
    return try store.dryRun(if: isDryRun) { store in
      try store.write { db in
        let loader = try EntityLoader(
          rows, into: typed, as: author, asking: !isDryRun && !isConfirmed, db, environment)
        return try loader.run()
      }
    }
  }
}

private final class EntityLoader {
  private var rows: Rows<EntityInput>
  private var result: EntityLoad
  private let author: EntityAuthor
  private let db: DepotWriteTransaction
  private let ledger: Ledger
  private let environment: Environment
  /// The property that each column is for.
  private var properties: [String] = []
  private var firstRows: [String: Int] = [:]
  /// Those that the list had before, if any row of the table has no name.
  private var labels = Set<String>()
  /// The numbers of the rows that each kind of warning is about.
  private var doubts: (erased: [Int], namesakes: [Int], notForPhones: [Int]) = ([], [], [])

  init(
    _ rows: Rows<EntityInput>, into typed: String, as author: EntityAuthor, asking: Bool,
    _ db: DepotWriteTransaction, _ environment: Environment
  ) throws {
    self.rows = rows
    self.author = author
    self.db = db
    self.environment = environment
    ledger = try Ledger(db, environment)
    let lists = try db.entityLists()
    if let list = try? lists.named(typed) {
      result = EntityLoad(list: list)
      return
    }
    result = EntityLoad(list: try EntityList(new: typed.asNewName, beside: lists), isNewList: true)
    guard let near = lists.first(where: { typed.isSlip(for: $0.name) }) else { return }
    let problem = tr("This makes a new list \(typed), and there is one called \(near.name).")
    guard !asking else { throw SatchelError(.confirmationNeeded, problem, remedy: .confirm) }
    result.warnings.append(Warning(.inputDoubtful, problem))
  }

  func run() throws -> EntityLoad {
    try addProperties()
    if rows.items.contains(where: \.value.name.isEmpty) {
      try db.forEachEntity(in: result.list.name) { labels.insert($0.row?.label ?? "") }
    }
    for (index, (number, input)) in rows.items.enumerated() {
      try environment.report(
        ProgressEvent(tr("Loading the list"), done: index, of: rows.items.count, countsBytes: false)
      )
      try load(input, inRow: number)
    }
    try rows.refuseIfFaulty()
    try EntityKeeper(db: db).finish()
    let count = try db.rowCount(of: result.list.name)
    try Limit.listRows.check(count)
    try Limit.listValues.check(count * (result.list.properties.count + 4))
    warn()
    return result
  }

  private func addProperties() throws {
    let headings = rows.items.first?.value.cells.map(\.property) ?? []
    properties = headings.map { result.list.property(matching: $0) ?? $0 }
    result.newProperties = headings.filter { result.list.property(matching: $0) == nil }
    try Limit.entityProperties.check(result.list.properties.count + result.newProperties.count)
    result.list.add(result.newProperties)
    try EntityKeeper(db: db).record(result.list, ledger)
  }

  private func load(_ input: EntityInput, inRow number: Int) throws {
    let cells = zip(properties, input.cells).map { (property: $0, text: $1.text) }
    let filled = JSONObject(unique: cells.filter { !$0.text.isEmpty }.map { ($0, $1.json) })
    let name = input.name.isEmpty ? author.name(forRowOf: filled, in: result.list) : input.name
    guard isFirst(name, isGiven: !input.name.isEmpty, inRow: number) else { return }
    let entity = try db.entity(EntityID(list: result.list.name, name: name))
    guard entity?.isErased != true else { return doubts.erased.append(number) }
    guard let entity, let row = entity.row else {
      if entity?.isDeleted == true, !input.state.isEmpty { return noteStale(number) }
      raiseDoubts(on: cells.indices, of: input, inRow: number)
      return try add(filled, named: name, isGiven: !input.name.isEmpty, inRow: number)
    }
    let values = try differences(in: cells, of: input, from: row, entity, inRow: number)
    guard !values.members.isEmpty else {
      result.unchangedCount += 1
      return
    }
    result.changedCount += 1
    result.replaced += values.members.map {
      EntityLoad.Replacement(
        name: name, label: row.label, property: $0, old: row[$0], new: $1.string ?? "")
    }
    try record(values, to: row, named: name, inRow: number)
  }

  private func isFirst(_ name: String, isGiven: Bool, inRow number: Int) -> Bool {
    guard EntityChange.isName(name) else {
      rows.fault(row: number, column: "name", tr("A name has no spaces, and up to 200 characters."))
      return false
    }
    guard let first = firstRows.updateValue(number, forKey: name) else { return true }
    rows.fault(
      row: number, column: isGiven ? "name" : EntityChange.label,
      isGiven ? tr("\(name) is also in row \(first).") : tr("It is just the same as row \(first)."))
    return false
  }

  private func add(_ values: JSONObject, named name: String, isGiven: Bool, inRow number: Int)
    throws
  {
    guard let label = values[EntityChange.label]?.string else {
      return rows.fault(row: number, column: EntityChange.label, tr("A row needs a label."))
    }
    result.added.append(label)
    if !isGiven, labels.contains(label) { doubts.namesakes.append(number) }
    if !Self.isRandomUUID(name) {
      doubts.notForPhones.append(number)
    }
    try record(values, to: nil, named: name, inRow: number)
  }

  /// Collect updates a row by itself only if its name is a UUID of version 4.
  private static func isRandomUUID(_ name: String) -> Bool {
    EntityChange.isUUID(name) && name.split(separator: "-")[2].hasPrefix("4")
  }

  /// Only what a person has changed, since the field may have changed the rest meanwhile.
  private func differences(
    in cells: [(property: String, text: String)], of input: EntityInput, from row: EntityRow,
    _ entity: StoredEntity, inRow number: Int
  ) throws -> JSONObject {
    var differing = cells.enumerated().filter {
      !$1.text.isIdentical(with: row[$1.property].trimmed)
    }
    guard !differing.isEmpty else { return [:] }
    if input.state.isEmpty {
      let loaded = try db.officeEvents(of: entity).map(\.change.values)
      differing.removeAll { _, cell in
        let last = loaded.last { $0[cell.property] != nil }?[cell.property]?.string
        return cell.text.isIdentical(with: last ?? "") && (last != nil || entity.report == nil)
      }
    } else {
      differing.removeAll { input.isUntouched($0, row[$1.property]) }
      guard input.state == row.state || differing.isEmpty else {
        let changed = Set(differing.map(\.offset))
        let asMeant = cells.enumerated().map {
          changed.contains($0) ? $1 : ($1.property, row[$1.property])
        }
        if EntityInput.state(of: asMeant) != input.state { noteStale(number) }
        return [:]
      }
    }
    raiseDoubts(on: differing.map(\.offset), of: input, inRow: number)
    return JSONObject(unique: differing.map { ($1.property, $1.text.json) })
  }

  private func raiseDoubts(on used: some Sequence<Int>, of input: EntityInput, inRow number: Int) {
    guard !input.doubts.isEmpty else { return }
    for index in used {
      if let doubt = input.doubts[index] { rows.add(doubt, row: number, column: properties[index]) }
    }
  }

  private func noteStale(_ number: Int) {
    rows.fault(
      row: number, column: "name", tr("The row has changed since this table was exported."),
      remedy: .advice(tr("Export the list again, and make the change there.")))
  }

  private func record(
    _ values: JSONObject, to row: EntityRow?, named name: String, inRow number: Int
  ) throws {
    let event = author.change(values, to: row, named: name, in: result.list, at: ledger.time)
    guard !event.change.isSound else { return try EntityKeeper(db: db).record(event, ledger) }
    for (property, value) in values.members {
      rows.check(row: number, column: property) {
        try EntityChange.check(value.string ?? "", as: property)
      }
    }
  }

  private func warn() {
    func list(_ numbers: [Int]) -> String {
      numbers.prefix(100).map(String.init).joined(separator: ", ").abridged(to: 200)
    }
    if !doubts.erased.isEmpty {
      result.warnings.append(
        Warning(
          .reportErased,
          tr("These rows were passed over, since they are erased: \(list(doubts.erased))."),
          remedy: .advice(tr("Delete them from your spreadsheet."))))
    }
    if !doubts.namesakes.isEmpty {
      result.warnings.append(
        Warning(
          .inputDoubtful,
          tr(
            "These rows are added, and have the label of one that the list has: \(list(doubts.namesakes))."
          ),
          remedy: .advice(tr("To change a row, export the list and keep its column name."))))
    }
    if !doubts.notForPhones.isEmpty {
      result.warnings.append(
        Warning(
          .inputDoubtful,
          tr(
            "Some names are not random UUIDs, so a phone shows its own updates to those rows only after it has been to its laptop."
          ),
          remedy: .advice(
            tr(
              "If that matters, change the heading “name” to “code”. Satchel then gives each row a name."
            )))
      )
    }
  }
}

extension EntityList {
  /// Fails unless it can be a further list.
  init(new name: String, beside others: [EntityList]) throws {
    try Limit.entityLists.check(others.count + 1)
    guard EntityList.isName(name), "\(name).csv" != AssignmentList.fileName else {
      throw SatchelError.invalid(
        tr("\"\(name.abridged(to: 100))\" cannot name a list."),
        hint: tr("Begin with a letter, and use only letters, digits, - and _."))
    }
    self.init(name: name)
  }
}
