import SatchelCore
import SatchelFormat

/// Finds out from a bundle or a refill that the depot was restored to before a change of its keys or its sheet (K4).
struct LostKeyChanges {
  let store: DepotStore
  let identity: DepotIdentity

  /// Fails if their sender follows keys that the depot lacks. A device would refuse every receipt, and
  /// nobody could verify what a refill brings.
  func learn(from returned: [KeyChange], isDryRun: Bool) throws {
    guard !returned.isEmpty else { return }
    let (known, lost) = try store.read { db in
      try (identity.publicKeys(db).all, Self.lost(among: returned, db))
    }
    guard !lost.isEmpty else { return }
    if !isDryRun {
      try store.write { db in
        let kept = try db.lostKeyChanges()
        let all = kept + lost.filter { !kept.contains($0) }
        try db.save(lostKeyChanges: all.sorted { $0.number < $1.number })
      }
    }
    guard lost.allSatisfy({ known.contains($0.signingKey) }) else { throw Self.outdated }
  }

  /// Only the depot's own sheet is believed, and any that this one has named.
  private static func lost(among returned: [KeyChange], _ db: DepotReadTransaction) throws
    -> [KeyChange]
  {
    let own = try db.keyChanges()
    guard var sheet = own.last?.sheet else { return [] }
    return returned.filter { change in
      guard !own.contains(where: { $0.text == change.text }), change.isSigned(by: sheet),
        change.isSignedByItsKey
      else { return false }
      sheet = change.sheet
      return true
    }
  }

  static var outdated: SatchelError {
    SatchelError(
      .keysOutdated,
      tr(
        "This depot was restored to before a change of its keys or its recovery sheet, which others have followed. No work is lost."
      ),
      remedy: .replaceKeys)
  }
}
