import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelStorage

/// Who the depot is, with the keys by which it signs and decrypts.
struct DepotIdentity: Sendable {
  let id: PartyID
  let name: String
  let keys: KeyPair

  /// The recovery sheet's, while a person has given its code.
  var sheetIdentity: AgeIdentity?

  var signingKey: PublicKey { keys.signing.publicKey }

  func publicKeys(_ db: DepotReadTransaction) throws -> DepotKeys {
    DepotKeys(signingKey, of: id, changes: try db.keyChanges())
  }

  /// A hash that only this depot can work out, and that outlasts its changes of keys.
  func tag(for message: Bytes, purpose: String) -> Digest {
    (keys.formerIdentities.first ?? keys.identity).tag(for: message, purpose: purpose)
  }

  /// For the files of one kind that are addressed to this depot.
  func inbox(of kind: FileKind, _ tools: MediaTools) -> Inbox {
    let identities = keys.identities + (sheetIdentity.map { [$0] } ?? [])
    return Inbox(of: kind, for: id, identities: identities, tools: tools)
  }

  func sign(_ checkpoint: Checkpoint) -> SignedCheckpoint {
    SignedCheckpoint(checkpoint, of: id, signedBy: keys.signing)
  }

  func sign(_ operation: ReportOperation) throws -> SignedLine {
    let line = try operation.line()
    return SignedLine(line: line, signature: keys.signing.sign(line, as: .operation))
  }
}
