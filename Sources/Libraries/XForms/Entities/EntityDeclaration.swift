import SatchelCore

/// A form's `meta/entity`: the row of a list that the group round it makes or updates.
struct EntityDeclaration: Sendable {
  private static let versionsOfCollect = ["2022.1", "2023.1", "2024.1", "2025.1"]

  /// The element `entity`.
  let field: Field
  /// The root, or the group or repeat whose `meta` it is in.
  let group: Field
  let list: String
  /// Each with the question that is saved to it.
  private(set) var properties: [(name: String, field: Field)] = []

  /// Finds all of a form's, and names what is wrong with them.
  static func all(in root: Field, _ findings: XFormFindings) -> [EntityDeclaration] {
    var all = ([root] + root.descendants).compactMap { group in
      group["meta"]?["entity"].flatMap { field in
        field["@dataset"].map { Self(field: field, group: group, list: $0.defaultText.trimmed) }
      }
    }
    for field in root.descendants {
      guard let property = field.entityProperty else { continue }
      let nearest = all.lastIndex { declared in field.lineage.contains { $0 === declared.group } }
      guard let nearest else {
        findings.remark(tr("It has a save_to, and the form declares no entity for it."), in: field)
        continue
      }
      all[nearest].add(property, savedFrom: field, findings)
    }
    for declared in all {
      if Set(declared.properties.map(\.name)).count > Limit.entityProperties.maximum {
        findings.fault(Limit.entityProperties.exceeded.message, in: declared.field)
      }
      declared.keepAttributes()
      guard !EntityList.isName(declared.list) else { continue }
      findings.fault(
        tr("\"\(declared.list.abridged(to: 100))\" cannot name a list."), in: declared.field)
    }
    return all
  }

  /// Why Collect would not open a form that has any.
  static func obstacle(inVersion version: String?) -> String? {
    versionsOfCollect.contains { version?.hasPrefix($0) == true }
      ? nil : tr("It has no entities-version that Collect knows.")
  }

  /// The question whose answer is the row's name, if it is simply one.
  var question: Field? {
    guard let id = field["@id"], let path = id.calculation?.path else { return nil }
    return id.field(at: path)
  }

  private mutating func add(_ property: String, savedFrom source: Field, _ findings: XFormFindings)
  {
    let isReserved = ["name", EntityChange.label].contains(property.lowercased())
    let repeats = source.lineage.filter(\.isRepeat)
    if isReserved || !EntityList.isProperty(property) {
      findings.fault(tr("\"\(property.abridged(to: 100))\" cannot name a property."), in: source)
    } else if repeats.last !== field.lineage.last(where: \.isRepeat) {
      findings.fault(tr("It is in a repeat, and its entity is not."), in: source)
    } else {
      properties.append((property, source))
    }
  }

  /// Which row it is, and whether it is made or updated, must outlast a draft and every correction.
  private func keepAttributes() {
    for name in ["@id", "@create", "@update"] {
      guard let attribute = field[name], name == "@id" || attribute.isComputed else { continue }
      attribute.keepAmongAnswers()
    }
  }
}

extension [EntityDeclaration] {
  var lists: [EntityList] {
    var lists: [EntityList] = []
    for declared in self {
      if !lists.contains(where: { $0.name == declared.list }) {
        lists.append(EntityList(name: declared.list))
      }
      guard let index = lists.firstIndex(where: { $0.name == declared.list }) else { continue }
      lists[index].add(declared.properties.map(\.name))
    }
    return lists
  }
}
