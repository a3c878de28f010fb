import SatchelCore
import SatchelStorage

/// Clears from the disk what erasures have deleted from the records. It can be stopped anywhere, and
/// finishes the next time. The caller holds the depot.
struct ArchiveScrubber {
  let store: ArchiveStore
  let files: ArchiveFiles

  /// This comes before any upload, which may bring one of these photos again for another report.
  func removeFiles(of depot: TrustedDepot) throws {
    let owed = try store.read { try $0.removalsOwed(atDepot: depot.number) }
    guard !owed.isEmpty else { return }
    let storage = try files.of(depot.id)
    for hash in owed { try storage.remove(hash) }
    try store.write { try $0.noteRemovalsDone(atDepot: depot.number) }
  }

  func finish(_ depot: inout TrustedDepot) throws -> [Warning] {
    try removeFiles(of: depot)
    guard depot.owesScrub else { return [] }
    return .finishingErasure {
      try store.database.scrub()
      depot.owesScrub = false
      _ = try store.write { try $0.save(depot) }
    }
  }
}
