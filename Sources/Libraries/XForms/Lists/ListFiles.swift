import SatchelCore
import Synchronization

/// A form's lists, each parsed when it is first needed. Threads share it.
final class ListFiles: Sendable {
  private enum State {
    case unread(Bytes)
    case read(DataTree)
  }

  let searches = SearchIndexes()
  /// The tables that the form names and was published without, other than that of assignments.
  let absent: Set<String>
  private let files: Mutex<[String: State]>
  /// The last state that was read of each entity list, by the name of its file.
  private let entities = Mutex<[String: (stamp: Bytes, files: ListFiles)]>([:])

  /// - Parameter named: All the files that the form names.
  init(_ files: [String: Bytes], named: [String] = []) {
    self.files = Mutex(files.mapValues(State.unread))
    absent = Set(named.filter { $0.hasSuffix(".csv") && files[$0] == nil }).subtracting([
      AssignmentList.fileName
    ])
  }

  /// An entity list, whose rows and searches are kept for as long as it stays the same.
  func holding(_ table: EntityTable, named name: String) -> ListFiles {
    entities.withLock { entities in
      if let kept = entities[name], kept.stamp == table.stamp { return kept.files }
      let files = ListFiles([name: table.text])
      entities[name] = (table.stamp, files)
      return files
    }
  }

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
