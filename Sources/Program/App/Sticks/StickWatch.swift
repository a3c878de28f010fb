import SatchelCore
import SatchelFormat
import SatchelPlatform

/// Tells which sticks have come, or have got a receipt, since they were last synced.
package struct StickWatch: Sendable {
  private let files: any FileSystem
  /// For each stick, its receipts.
  private var lastSeen: [Path: Set<FileStatus>] = [:]
  private var synced: [Path: Set<FileStatus>] = [:]

  package init(_ files: any FileSystem) { self.files = files }

  /// Those of them that are due, and have stayed as they are since the last look.
  package mutating func due(among sticks: [Path]) -> [Path] {
    let before = lastSeen
    lastSeen = Dictionary(sticks.map { ($0, receipts(on: $0)) }) { first, _ in first }
    synced = synced.filter { lastSeen[$0.key] != nil }
    return sticks.filter { stick in
      guard let receipts = lastSeen[stick], receipts == before[stick] else { return false }
      return synced[stick]?.isSuperset(of: receipts) != true
    }
  }

  /// Call it as a sync begins. If that fails, plugging the stick in again is the way to try again.
  package mutating func noteSyncing(_ stick: Path) { synced[stick] = lastSeen[stick] }

  private func receipts(on stick: Path) -> Set<FileStatus> {
    let paths = (try? files.list(stick / Medium.folderName)) ?? []
    return Set(
      paths.filter { $0.fileExtension == "receipt" }.compactMap { try? files.status(of: $0) })
  }
}
