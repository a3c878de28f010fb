import SatchelCore

/// Clears from the disks what erasures have deleted from the records. It can be stopped anywhere, and
/// finishes the next time. The caller holds the depot.
struct ArchiveScrubber {
  let store: ArchiveStore
  let files: ArchiveFiles

  /// Until it has succeeded, receipts say that an erasure is owed (H8).
  func finish(_ depot: inout TrustedDepot) throws -> [Warning] {
    var swept = depot
    try store.write { db in
      let hasDeleted = try ErasureSweep(db, of: swept).run()
      // Rows of lists hold answers too, so they must follow before the files are cleared.
      try ListFollower(db, of: swept).run()
      guard hasDeleted else { return }
      swept.owesScrub = true
      try db.save(swept)
    }
    depot = swept
    guard try store.read({ try $0.owesErasure(depot) }) else { return [] }
    do {
      try removeFiles(of: depot)
      if depot.owesScrub { try store.database.scrub() }
    } catch let error as SatchelError where error.code != .cancelled {
      return [Self.unfinished(at: depot, because: "\(error.message) \(error.hint)")]
    }
    depot.owesScrub = false
    _ = try store.write { try $0.save(depot) }
    let problem =
      "What \(depot.name) has erased is gone from the archive. These are out of its reach: \(store.database.outOfReach), and tables that were exported."
    return [Warning(.reportErased, problem, remedy: .advice("Replace them, or let them expire."))]
  }

  static func unfinished(at depot: TrustedDepot, because cause: String = "") -> Warning {
    Warning(
      .erasureUnfinished,
      "What \(depot.name) has erased may still lie in the archive's files, and is not confirmed. \(cause)"
        .trimmed,
      remedy: .advice(
        "The next import or check tries again. That needs room for a second copy of the database."))
  }

  private func removeFiles(of depot: TrustedDepot) throws {
    let owed = try store.read { try $0.removalsOwed(atDepot: depot.number) }
    guard !owed.isEmpty else { return }
    let storage = try files.of(depot.id)
    for hash in owed { try storage.remove(hash) }
    try store.write { try $0.noteRemovalsDone(atDepot: depot.number) }
  }
}
