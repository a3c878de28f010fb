import SatchelCore
import SatchelFormat

/// One answer as the index has it.
struct AnswerCell: Sendable {
  /// Numbers come before words.
  enum SortKey: Comparable {
    case number(Double)
    case words(SortedBytes)
  }

  struct SortedBytes: Comparable {
    let bytes: Bytes

    static func < (left: Self, right: Self) -> Bool {
      left.bytes.lexicographicallyPrecedes(right.bytes)
    }
  }

  private static let longestText = 300

  /// A plain value, or a list of them. A repeat has the number of its entries.
  let given: JSONValue
  /// The same, with labels in place of the choices' names.
  let shown: JSONValue

  init(_ cell: TableRow.Cell) {
    if let entries = cell.given.entries {
      given = entries.count.json
      shown = entries.count.counted("entry", plural: "entries").json
    } else {
      given = Self.plain(cell.given)
      shown = Self.plain(cell.shown)
    }
  }

  /// The answers to a question in a repeat, one for each entry.
  init(entries: [AnswerCell?]) {
    given = .array(entries.map { $0?.given ?? .null })
    shown = .array(entries.map { $0?.shown ?? .null })
  }

  init(given: JSONValue, shown: JSONValue) {
    self.given = given
    self.shown = shown
  }

  init(json: JSONValue) {
    let parts = json.array ?? []
    given = parts.first ?? .null
    shown = parts.last ?? .null
  }

  var json: JSONValue { .array(given == shown ? [given] : [given, shown]) }

  var entries: [AnswerCell?] {
    zip(given.array ?? [], shown.array ?? []).map {
      $0.isNull ? nil : AnswerCell(given: $0, shown: $1)
    }
  }

  var count: Int? { given.number?.int }

  /// Each value in it, be it one answer, several choices, or those of several entries.
  var items: [(given: JSONValue, shown: JSONValue)] {
    guard given.array == nil else { return entries.flatMap { $0?.items ?? [] } }
    return given == "" ? [] : [(given, shown)]
  }

  /// In the reader's words.
  var texts: [String] { items.map { $0.shown.string ?? $0.shown.readable ?? $0.shown.plainText } }

  static func abridged(_ text: String) -> String { text.abridged(to: longestText) }

  func sortKey(_ folder: inout TextFolder) -> SortKey {
    if let number = given.number ?? shown.string.flatMap(JSONNumber.init(plain:)) {
      return .number(number.double)
    }
    if let flag = shown.bool { return .number(flag ? 1 : 0) }
    return .words(SortedBytes(bytes: folder.fold(texts.joined(separator: " "))))
  }

  private static func plain(_ value: JSONValue) -> JSONValue {
    switch value {
    case .string(let text) where text.utf8.count > longestText:
      .string(abridged(text))
    case .array(let items):
      .array(items.map { $0.array == nil ? plain($0) : plain($0.description.json) })
    case .object: plain(.string(AnswerWording.point(value) ?? value.description))
    default: value
    }
  }
}
