import SatchelCore

/// A column of 0 and 1 for each choice of each question that takes several.
struct ChoiceColumns {
  /// So that a list of free text cannot fill the table.
  private static let mostColumns = 2000

  private var columns: [(field: String, choice: String)] = []
  private var known = Set<[String]>()
  private var fields: [String] = []
  private(set) var isOverfull = false

  /// - Parameter group: Nil for none at all.
  init(_ group: FormField?) {
    for field in group?.leaves ?? [] where field.entry?.isGroup == false {
      fields.append(field.name)
      for choice in field.entry?.choices ?? [] { add(choice.value, to: field.name) }
    }
  }

  /// Such as `faults/leak`, question by question.
  var names: [String] { columns.map { "\($0.field)/\($0.choice)" } }

  /// A long list, or an older version's, has choices that the schema does not name.
  mutating func note(_ answers: [(String, JSONValue)]) {
    guard !fields.isEmpty else { return }
    for (field, answer) in answers where answer.array != nil && fields.contains(field) {
      for choice in answer.array ?? [] { add(choice, to: field) }
    }
  }

  /// A question that was not answered has neither 0 nor 1.
  func values(of answers: [(String, JSONValue)]) -> [TableValue] {
    guard !columns.isEmpty else { return [] }
    let lists = answers.compactMap { name, answer in
      answer.array.map { (name, Set($0.map(Self.name))) }
    }
    let chosen = Dictionary(lists) { first, _ in first }
    return columns.map { field, choice in
      chosen[field].map { .json(($0.contains(choice) ? 1 : 0).json) } ?? .empty
    }
  }

  private mutating func add(_ value: JSONValue, to field: String) {
    let choice = Self.name(value)
    guard !known.contains([field, choice]) else { return }
    guard columns.count < Self.mostColumns else {
      isOverfull = true
      return
    }
    known.insert([field, choice])
    columns.insert(
      (field, choice), at: columns.lastIndex { $0.field == field }.map { $0 + 1 } ?? columns.count)
  }

  private static func name(_ choice: JSONValue) -> String { choice.string ?? choice.description }
}

extension [String] {
  /// These headings with more after them. A new one gives way to an answer of the same name.
  func followed(byNew names: [String]) -> [String] {
    var taken = Set(self)
    return self
      + names.map { name in
        var name = name
        while !taken.insert(name).inserted { name = "satchel.\(name)" }
        return name
      }
  }
}
