import SatchelCore
import Synchronization

/// A list, or any other data that a form reads and never changes. Threads share it.
///
/// It can have millions of nodes, so they are numbers: each node's place in document order. Node 0
/// is the document, whose one child is the root.
final class DataTree: Sendable {
  struct Record: Sendable {
    let name: Int32
    let parent: Int32
    /// The node that follows all that is inside this one.
    var end: Int32
    /// Its text runs up to where the next node's starts.
    let textStart: Int32
  }

  /// How the text of a column is compared with what is sought.
  enum Match: Hashable {
    case exact, number
    /// Of the letters A to Z only, as in the database that Collect makes of a list.
    case ignoringCase

    func key(for text: String) -> String {
      switch self {
      case .exact: text
      case .ignoringCase: text.utf8.map(\.lowercasedASCII).text
      case .number: Self.key(for: Double(xpath: text))
      }
    }

    static func key(for number: Double) -> String { number == 0 ? "0" : number.description }
  }

  private struct IndexName: Hashable {
    let parent: Int
    let column: Int32
    let match: Match
  }

  static let root = 1
  static let digitMark = "_."

  /// In a table, the one node that stands for every empty cell.
  let blank: Int?
  let hasShapesThatCollectRefuses: Bool
  private let records: [Record]
  private let texts: Bytes
  private let names: [String: Int32]
  private let indexes = Mutex<[IndexName: [String: [Int32]]]>([:])

  init(
    records: [Record], texts: Bytes, names: [String: Int32], blank: Int?,
    hasShapesThatCollectRefuses: Bool
  ) {
    self.blank = blank
    self.hasShapesThatCollectRefuses = hasShapesThatCollectRefuses
    self.records = records
    self.texts = texts
    self.names = names
  }

  func parent(of node: Int) -> Int? { node == 0 ? nil : Int(records[node].parent) }

  func text(of node: Int) -> String {
    let end = node + 1 < records.count ? Int(records[node + 1].textStart) : texts.count
    return String(decoding: texts[Int(records[node].textStart)..<end], as: UTF8.self)
  }

  /// The number by which `child` and `items` know a name. Nil if no node has it.
  func column(_ name: String) -> Int32? {
    // No path can name a column such as `2nd`, so the form's reader has put a mark before it.
    names[name]
      ?? (name.hasPrefix(Self.digitMark)
        ? names[String(name.dropFirst(Self.digitMark.count))] : nil)
  }

  /// The same, for a name as `pulldata()` and `search()` take it.
  func column(likeCollect name: String) -> Int32? {
    if let column = names[name] { return column }
    let wanted = ListText.collectsName(for: name)
    return names.filter { ListText.collectsName(for: $0.key) == wanted }.values.min()
  }

  var columnNames: [String] { names.sorted(on: \.value).map(\.key) }

  /// - Parameter name: Nil for all.
  func children(of node: Int, named name: Int32? = nil) -> [Int] {
    var found: [Int] = []
    var child = node + 1
    while child < records[node].end {
      if name == nil || records[child].name == name { found.append(child) }
      child = Int(records[child].end)
    }
    return found
  }

  /// A row of a table has a node for each of its columns, empty or not.
  func cells(of node: Int, named name: String) -> [Int] {
    guard let column = column(name) else { return [] }
    let found = children(of: node, named: column)
    guard found.isEmpty, let blank, parent(of: node) == Self.root else { return found }
    return [blank]
  }

  func child(of node: Int, named name: Int32?) -> Int? {
    var child = node + 1
    while child < records[node].end, records[child].name != name { child = Int(records[child].end) }
    return child < records[node].end ? child : nil
  }

  func text(of item: Int, in column: Int32?) -> String {
    child(of: item, named: column).map(text) ?? ""
  }

  func hasName(_ node: Int, _ name: Int32?) -> Bool { records[node].name == name }

  /// Which of its parent's children with its name it is, from 0.
  func position(of node: Int) -> Int {
    parent(of: node).flatMap { children(of: $0, named: records[node].name).firstIndex(of: node) }
      ?? 0
  }

  /// The children of `parent` whose `column` has this key. The first call makes an index.
  func items(of parent: Int, where column: Int32, has key: String, _ match: Match) -> [Int] {
    let name = IndexName(parent: parent, column: column, match: match)
    return indexes.withLock { indexes in
      if indexes[name] == nil {
        indexes[name] = Dictionary(grouping: children(of: parent).map(Int32.init)) {
          match.key(for: text(of: Int($0), in: column))
        }
      }
      return indexes[name]?[key]?.map(Int.init) ?? []
    }
  }
}
