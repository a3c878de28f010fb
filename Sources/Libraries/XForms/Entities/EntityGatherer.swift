import SatchelCore

/// Gathers what one report does to entity lists, from a laptop's answers or a phone's XML (L1).
struct EntityGatherer {
  /// What one `meta/entity` says.
  struct Entry {
    let declaration: EntityDeclaration
    /// Its place, as faults name it.
    let field: String
    let label: String
    /// Of the questions that were asked.
    let values: [(property: String, text: String)]
    /// Gives one of its attributes, or empty text.
    let attribute: (String) -> String
  }

  private(set) var changes: [EntityChange] = []
  /// What could not be done. It holds no report up.
  private(set) var problems: [Problem] = []
  private var positions: [[String]: Int] = [:]

  mutating func add(_ entry: Entry) {
    func isSet(_ name: String) -> Bool {
      ["1", "true"].contains(entry.attribute(name).lowercased())
    }
    let (list, name) = (entry.declaration.list, entry.attribute("id"))
    guard isSet("create") || isSet("update"), !name.isEmpty else { return }
    let hasLabel = !entry.label.trimmed.isEmpty
    guard hasLabel || isSet("update") else {
      return note(tr("makes no row in the list \(list), since its label is empty"), on: entry)
    }
    guard EntityChange.isName(name) else {
      return note(
        tr("names no row of \(list): a name has no spaces, and up to 200 characters"), on: entry)
    }

    var values = JSONObject()
    for (property, text) in (hasLabel ? [(EntityChange.label, entry.label)] : []) + entry.values {
      if EntityChange.fits(.string(text)) {
        values[property] = .string(text)
      } else {
        note(tr("does not save \(property). \(Limit.entityValueBytes.exceeded.message)"), on: entry)
      }
    }
    var change = EntityChange(
      list: list, name: name, creates: isSet("create") && values[EntityChange.label] != nil,
      values: values)
    if isSet("update") { change.link = Self.link(in: entry) }
    merge(change, from: entry)
  }

  /// Where two entries name one row, the later has the last word.
  private mutating func merge(_ change: EntityChange, from entry: Entry) {
    if let position = positions[[change.list, change.name]] {
      changes[position].creates = changes[position].creates || change.creates
      for (property, value) in change.values.members { changes[position].values[property] = value }
    } else if changes.count < Limit.entityChanges.maximum {
      positions[[change.list, change.name]] = changes.count
      changes.append(change)
    } else {
      note(tr("is not saved to its list. \(Limit.entityChanges.exceeded.message)"), on: entry)
    }
  }

  /// A phone counts its own updates on from the version that it was last given, or from its own row.
  private static func link(in entry: Entry) -> EntityChange.Link {
    func number(_ name: String) -> Int? { Int(digits: entry.attribute(name).utf8) }
    var link = EntityChange.Link()
    link.version = min(number("baseVersion") ?? 0, Int(Int32.max))
    let branch = entry.attribute("branchId")
    guard !branch.isEmpty else { return link }
    link.branch = branch.abridged(to: Name.lengths.upperBound)
    link.step = max(0, link.version - (number("trunkVersion") ?? 1))
    return link
  }

  private mutating func note(_ reason: String, on entry: Entry) {
    problems.append(Problem(kind: .ruleFailed, field: entry.field, reason: reason))
  }
}
