/// Makes the office's changes to entity lists.
///
/// Their keys, and the names of new rows, follow from the depot's secret and their content. So doing
/// the same again after a restore gives what the reports in the field have built on.
struct EntityAuthor {
  private let person: String
  private let reason: String?
  private let identity: DepotIdentity

  init(_ person: String, reason: String?, _ identity: DepotIdentity) throws {
    self.person = try Name.checked(person, of: tr("Whoever signs"))
    self.reason = reason
    self.identity = identity
  }

  func name(forRowOf values: JSONObject, in list: EntityList) -> String {
    let content = values.members.sorted(on: \.key).map { [$0.json, $1] as JSONValue }
    return identity.tag(
      for: ([list.name.json] + content).json.compact, purpose: "satchel-entity-name"
    ).bytes.asRandomUUID
  }

  /// - Parameter row: Nil to make one.
  func change(
    _ values: JSONObject, to row: EntityRow?, named name: String, in list: EntityList,
    at time: Timestamp
  ) -> EntityEvent {
    var change = EntityChange(list: list.name, name: name, creates: row == nil, values: values)
    change.link.base = row?.heads ?? []
    change.link.key = key(for: change.json)
    return EntityEvent(change, by: person, reason: reason, time: time)
  }

  func settle(
    _ settlement: EntityEvent.Settlement, on name: String, in list: EntityList, at time: Timestamp
  ) -> EntityEvent {
    var change = EntityChange(list: list.name, name: name, creates: false, values: [:])
    change.link.key = key(for: [change.json, settlement.json])
    var event = EntityEvent(change, by: person, reason: reason, time: time)
    event.settlement = settlement
    return event
  }

  private func key(for content: JSONValue) -> EntityChange.Key {
    EntityChange.key(cutFrom: identity.tag(for: content.compact, purpose: "satchel-entity-key"))
  }
}

extension EntityChange {
  /// Fails unless a person's text can be the value of that property.
  static func check(_ text: String, as property: String) throws {
    guard fits(.string(text)) else { throw Limit.entityValueBytes.exceeded }
    guard property == label, text.trimmed.isEmpty else { return }
    throw SatchelError.invalid(tr("A row needs a label."))
  }
}

extension EntityList {
  /// The property that a heading means, or the label. Nil if it has none such.
  func property(matching heading: String) -> String? {
    let all = [EntityChange.label] + properties
    return all.first { $0 == heading } ?? all.first { $0.folded == heading.folded }
  }

  func property(named typed: String) throws -> String {
    guard let property = property(matching: typed) else {
      throw SatchelError.invalid(
        tr(
          "The list \(name) has no property \(typed.abridged(to: 100)).\(typed.suggestion(among: properties))"
        ),
        hint: tr(
          "Use one of: \(([EntityChange.label] + properties).joined(separator: ", ").abridged(to: 1000))."
        ))
    }
    return property
  }
}
