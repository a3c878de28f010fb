import SatchelCore

/// The columns for a set of answers: the form's fields, and then any others that answers have.
struct AnswerColumns {
  private(set) var names: [String] = []
  private var positions: [String: Int] = [:]
  private let dates: Set<String>

  init(_ root: FormField?) {
    let fields = root?.leaves.filter { $0.types != ["null"] } ?? []
    dates = Set(fields.filter { $0.schema["format"] == .string("date") }.map(\.name))
    for field in fields { add(field.name) }
  }

  var isFull: Bool { names.count == Limit.tableColumns.maximum }

  func has(_ name: String) -> Bool { positions[name] != nil }

  /// A name past the limit gets no column.
  mutating func add(_ name: String) {
    guard !has(name), !isFull else { return }
    positions[name] = names.count
    names.append(name)
  }

  func values(of answers: [(String, JSONValue)]) -> [TableValue] {
    var values = [TableValue](repeating: .empty, count: names.count)
    for (name, value) in answers where !value.isNull {
      guard let position = positions[name] else { continue }
      values[position] =
        (dates.contains(name) ? value.string.flatMap(CalendarDay.init(_:)) : nil).map(
          TableValue.day)
        ?? .json(value)
    }
    return values
  }

  /// Under dotted names. Two answers that would share a name are told apart by a mark.
  static func flatten(_ values: JSONValue...) -> [(String, JSONValue)] {
    var seen = Set<String>()
    return values.flatMap { $0.flattened() }.filter { $0.1.object == nil }.map { name, value in
      var name = name
      while !seen.insert(name).inserted { name += "*" }
      return (name, value)
    }
  }
}
