import SatchelCore
import SatchelCrypto
import SatchelFormat

/// A depot whose fingerprint a person has given to the archive.
package struct TrustedDepot: Sendable {
  var number = 0
  package let id: PartyID
  package var name: String
  package var fingerprint: String
  /// False once a person has revoked it. What it has shipped stays.
  package var isTrusted = true
  /// Nil until its first shipment.
  var keys: DepotKeys?
  /// The fingerprint of new keys that a shipment came with, and that the pinned sheet had not named.
  var offered: String?
  /// Whether a person has typed its fingerprint since its last shipment, so that the next pins its sheet.
  var isVouchedAnew = false
  package var lastHeard: Timestamp?
  /// As its newest shipment gave it.
  package var ledgerLength = 0
  /// The number of its last receipt.
  var receipts = 0
  /// A state that it signed and that fits none of its histories, with too little to begin one from.
  package var stray: SignedCheckpoint?
  /// Whether the database's files may still hold what was erased.
  var owesScrub = false
  /// Those that the archive followed, and that the depot lost in a restore. A refill returns them (K4).
  var lostKeyChanges: [KeyChange] = []

  mutating func pin(_ followed: DepotKeys) {
    let known = lostKeyChanges + (keys?.changes ?? [])
    lostKeyChanges = known.filter { !followed.changes.contains($0) }.suffix(
      Limit.keyChanges.maximum)
    keys = followed
    fingerprint = followed.signingKey.fingerprint
    isVouchedAnew = false
    offered = nil
  }

  /// Its keys once a shipment's changes are followed. Nil unless those lead to its signer (K2).
  func keys(following told: DepotKeys) -> DepotKeys? {
    if let keys, !isVouchedAnew { return keys.following(told) }
    guard let vouched = told.all.first(where: { $0.fingerprint == fingerprint }) else { return nil }
    return DepotKeys(vouched, of: id, after: keys?.all ?? []).following(told)
  }

  func isKnown(by typed: String) -> Bool {
    [fingerprint, offered, keys?.signingKey.fingerprint].contains(typed) || hasReplaced(typed)
  }

  func hasReplaced(_ fingerprint: String) -> Bool {
    keys?.formerKeys.contains { $0.fingerprint == fingerprint } ?? false
  }
}
