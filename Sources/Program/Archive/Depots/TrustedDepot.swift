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
  var signingKey: PublicKey?
  package var lastHeard: Timestamp?
  /// As its newest shipment gave it.
  package var ledgerLength = 0
  /// The number of its last receipt.
  var receipts = 0
  /// A state that it signed and that fits none of its histories, with too little to begin one from.
  package var stray: SignedCheckpoint?
  /// Whether the database's files may still hold what was erased.
  var owesScrub = false
}
