/// Finds all that bears on the rows of entity lists, within one transaction.
final class EntityReader {
  /// One report can change thousands of rows, and is then read only once.
  private static let mostKept = 64

  private let db: DepotReadTransaction
  private var operations: [Int: ReportOperation] = [:]
  private var listsByForm: [String: Set<String>] = [:]

  init(_ db: DepotReadTransaction) { self.db = db }

  /// That of an erased row is empty.
  func history(of entity: StoredEntity) throws -> EntityHistory {
    guard !entity.isErased else { return EntityHistory([]) }
    let events = try db.events(of: entity, reading: operation)
    let keys = Set(events.map(\.key))
    let named = events.flatMap {
      $0.change.link.base + [$0.settlement?.kept, $0.settlement?.dropped].compactMap { $0 }
    }
    return EntityHistory(
      events, erasedKeys: try db.erasedKeys(among: named.filter { !keys.contains($0) }))
  }

  /// Two lists can have a row of one name. A form that reads any lists then says which is meant.
  func assignments(naming name: String, in list: String) throws -> [(
    id: String, account: String, form: String, isCancelled: Bool
  )] {
    try db.assignments(naming: name).filter { assignment in
      let lists = try lists(readBy: assignment.form)
      return lists.isEmpty || lists.contains(list)
    }
  }

  /// Whether the row that an assignment names is erased, so that its title and details must not return.
  func namesErasedRow(_ assignment: Assignment) throws -> Bool {
    guard let name = assignment.entity else { return false }
    let read = try lists(readBy: assignment.formID)
    let candidates = try read.isEmpty ? db.entityLists().map(\.name) : Array(read)
    let rows = try candidates.compactMap { try db.entity(EntityID(list: $0, name: name)) }
    return rows.contains(where: \.isErased) && rows.allSatisfy { $0.row == nil }
  }

  /// The reports that change one of these rows, or have its name as an answer.
  func reports(touching rows: [EntityChange]) throws -> [ReportID] {
    let lists = Set(rows.map(\.list))
    let names = Set(rows.map(\.name))
    let ids = Set(rows.map(\.id))
    let forms = try db.catalog().entries.filter {
      !lists.isDisjoint(with: $0.source?.listsRead ?? [])
        || (!rows.isEmpty && $0.form.changesEntities)
    }
    var found = Set<ReportID>()
    for number in try Set(forms.map(\.formID)).flatMap(db.operationNumbers) {
      guard let operation = try operation(number) else { continue }
      let answers = operation.payload.answers().flatMap { $1.array ?? [$1] }.compactMap(\.string)
      if answers.contains(where: names.contains)
        || operation.entities.contains(where: { ids.contains($0.id) })
      {
        found.insert(operation.reportID)
      }
    }
    return found.sorted()
  }

  private func lists(readBy form: String) throws -> Set<String> {
    if let lists = listsByForm[form] { return lists }
    let read = try db.readableForms().versions(of: form).flatMap { $0.source?.listsRead ?? [] }
    listsByForm[form] = Set(read).intersection(try db.entityLists().map(\.name))
    return listsByForm[form] ?? []
  }

  /// Nil if it is damaged.
  private func operation(_ number: Int) throws -> ReportOperation? {
    if let operation = operations[number] { return operation }
    if operations.count >= Self.mostKept { operations = [:] }
    operations[number] = try ifUndamaged { try db.operation(number: number).operation() }
    return operations[number]
  }
}
