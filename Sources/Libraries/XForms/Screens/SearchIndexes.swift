import SatchelCore
import SatchelPlatform
import Synchronization

/// Finds choices by words in any order, whatever their case or their accents. Threads share it.
///
/// Putting a row of a list into words is slow, so that is done once, when it is first offered.
final class SearchIndexes: Sendable {
  struct Name: Hashable {
    let field: ObjectIdentifier
    let language: String?
  }

  private struct Index {
    /// The folded words of all rows, one after another.
    var text = Bytes()
    var rows: [Int: Range<Int>] = [:]
    var folder = TextFolder()
  }

  private let indexes = Mutex<[Name: Index]>([:])

  func filter(
    _ choices: [Evaluator.Choice], in name: Name, by search: String,
    words: (Evaluator.Choice) throws -> String
  ) throws -> [Evaluator.Choice] {
    // It is taken out while it is used, so that it grows in place and no rule runs under the lock.
    var index = indexes.withLock { $0.removeValue(forKey: name) } ?? Index()
    defer { indexes.withLock { [index] in $0[name] = index } }
    let sought = index.folder.fold(String(search.prefix(200))).split(separator: UInt8(ascii: " "))
      .map(Bytes.init)
    return try choices.filter { choice in
      guard let row = choice.row else {
        let text = index.folder.fold(try words(choice))
        return sought.allSatisfy { text.firstIndex(of: $0) != nil }
      }
      var range = index.rows[row]
      if range == nil {
        let start = index.text.count
        index.text += index.folder.fold(try words(choice))
        range = start..<index.text.count
        index.rows[row] = range
      }
      return sought.allSatisfy { index.text.contains($0, in: range ?? 0..<0) }
    }
  }
}

extension Evaluator.Choice {
  /// Its number in its list. Nil if it comes from the form or the answers.
  fileprivate var row: Int? {
    switch self {
    case .node(.data(_, let row)), .row(_, let row, _): row
    default: nil
    }
  }
}
