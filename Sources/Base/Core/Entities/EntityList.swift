/// A list of things that reports make and update, such as wells or households.
public struct EntityList: Equatable, Sendable, JSONConvertible {
  /// The column of the plan that names a row.
  package static let planColumn = "entity"

  /// Forms read it as the file of this name, with `.csv`.
  public let name: String
  /// In the order in which they were first met.
  public private(set) var properties: [String] = []
  /// Whether every account gets every row. Otherwise a row goes only to those who need it.
  public package(set) var isShared = false

  package init(name: String, properties: [String] = []) {
    self.name = name
    add(properties)
  }

  package init(json: JSONValue) throws {
    try self.init(name: json.get("list"), properties: json.get("properties"))
    isShared = json["shared"] == true
  }

  package var json: JSONValue {
    .record(["list": name, "properties": properties, "shared": isShared])
  }

  /// What a form calls it.
  package var fileName: String { name + ".csv" }

  /// Passes over those that it has, and any beyond the limit.
  package mutating func add(_ names: [String]) {
    for name in names where name != EntityChange.label && !properties.contains(name) {
      if properties.count < Limit.entityProperties.maximum { properties.append(name) }
    }
  }

  /// The list as a change leaves it, at a depot and at an archive alike. Nil if it would be one too many.
  package static func following(_ change: EntityChange, among lists: [String: EntityList])
    -> EntityList?
  {
    guard lists[change.list] != nil || lists.count < Limit.entityLists.maximum else { return nil }
    var list = lists[change.list] ?? EntityList(name: change.list)
    list.add(change.values.keys)
    return list
  }

  /// ODK's rule: a name that XML allows, with no dot, and not led by two underscores.
  package static func isName(_ name: String) -> Bool { isProperty(name) && !name.contains(".") }

  package static func isProperty(_ name: String) -> Bool {
    let scalars = name.unicodeScalars
    guard let first = scalars.first, first == "_" || first.properties.isAlphabetic else {
      return false
    }
    let longest = 100
    return scalars.count <= longest && !name.hasPrefix("__") && name != "name"
      && scalars.allSatisfy { $0 == "-" || $0 == "." || $0.properties.isXIDContinue }
  }
}

/// An entity list as forms read it, on a laptop and on a phone.
package struct EntityTable: Sendable {
  /// Is another whenever the text is.
  package let stamp: Bytes
  package private(set) var text: Bytes
  private let columns: [String]

  package init(of list: EntityList, stamp: Bytes) {
    self.stamp = stamp
    columns = list.properties
    // Not translated: these are ODK's names.
    text = ListText.line(["name", "label", "__version"] + columns)
  }

  package mutating func append(_ row: EntityRow, servedAs version: Int) {
    text += ListText.line([row.name, row.label, String(version)] + columns.map { row[$0] })
  }
}

extension FormSource {
  /// The lists that it reads and has no file for. Any of them may be an entity list.
  package var listsRead: [String] {
    missing.filter { $0.hasSuffix(".csv") && $0 != AssignmentList.fileName }
      .map { String($0.dropLast(".csv".count)) }
  }
}

extension Form {
  /// Whether its reports can change an entity list.
  package var changesEntities: Bool { needsEngine && root.declaresEntity }
}

extension FormField {
  fileprivate var declaresEntity: Bool {
    child("meta")?.child("entity") != nil || entry?.declaresEntity == true
      || children.contains(where: \.declaresEntity)
  }
}

extension [EntityList] {
  /// By its name as a person types it.
  package func named(_ typed: String) throws -> EntityList {
    guard
      let list = first(where: { $0.name == typed })
        ?? first(where: { $0.name.matchKey == typed.matchKey })
    else {
      let names = map(\.name)
      throw SatchelError(
        .notFound,
        tr("There is no list \(typed.abridged(to: 100)).\(typed.suggestion(among: names))"),
        hint: isEmpty
          ? tr("A form with a sheet entities makes one.")
          : tr("The lists are: \(names.joined(separator: ", ")).")
      )
    }
    return list
  }
}
