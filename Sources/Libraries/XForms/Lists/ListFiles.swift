import SatchelCore
import Synchronization

/// A form's lists, each parsed when it is first needed. Threads share it.
final class ListFiles: Sendable {
  private enum State {
    case unread(Bytes)
    case read(DataTree)
  }

  let searches = SearchIndexes()
  private let files: Mutex<[String: State]>

  init(_ files: [String: Bytes]) { self.files = Mutex(files.mapValues(State.unread)) }

  static func isList(_ name: String) -> Bool {
    [".csv", ".xml", ".geojson"].contains(where: name.lowercased().hasSuffix)
  }

  var names: [String] { files.withLock { Array($0.keys) } }

  func has(_ name: String) -> Bool { files.withLock { $0[name] != nil } }

  /// A file that the form was published without is an empty list.
  func tree(_ name: String) throws -> DataTree {
    try files.withLock { files in
      switch files[name] {
      case .read(let tree): return tree
      case nil: return try .empty()
      case .unread(let bytes):
        let tree = try locatingErrors(in: name) { try DataTree.reading(bytes, named: name) }
        files[name] = .read(tree)
        return tree
      }
    }
  }
}
