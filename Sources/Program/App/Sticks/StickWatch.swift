import SatchelCore
import SatchelFormat
import SatchelPlatform

/// Tells which sticks have come, or have got other files, since they were last synced.
package struct StickWatch: Sendable {
  private struct Contents: Equatable {
    let stick: FileStatus.Identity?
    let files: [FileStatus?]
  }

  private let files: any FileSystem
  private var lastSeen: [Path: Contents] = [:]
  private var synced: [Path: Contents] = [:]

  package init(_ files: any FileSystem) { self.files = files }

  /// Those of them that are due, and have stayed as they are since the last look.
  package mutating func due(among sticks: [Path]) -> [Path] {
    let before = lastSeen
    lastSeen = Dictionary(sticks.map { ($0, contents(of: $0)) }) { first, _ in first }
    synced = synced.filter { lastSeen[$0.key] != nil }
    return sticks.filter { lastSeen[$0] == before[$0] && lastSeen[$0] != synced[$0] }
  }

  /// Call it even if the sync has failed. Plugging the stick in again is the way to try again.
  package mutating func noteSynced(_ stick: Path) { synced[stick] = contents(of: stick) }

  private func contents(of stick: Path) -> Contents {
    let paths = ((try? files.list(stick / Medium.folderName)) ?? []).sorted()
    return Contents(
      stick: (try? files.status(of: stick))?.identity,
      files: paths.map { try? files.status(of: $0) })
  }
}
