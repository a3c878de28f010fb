import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelStorage

/// Who the depot is, with the keys by which it signs and decrypts.
struct DepotIdentity: Sendable {
  let id: PartyID
  let name: String
  let keys: KeyPair

  init(name: String, keys: KeyPair) {
    id = keys.signing.publicKey.partyID
    self.name = name
    self.keys = keys
  }

  var signingKey: PublicKey { keys.signing.publicKey }

  /// For the files of one kind that are addressed to this depot.
  func inbox(of kind: FileKind, _ tools: MediaTools) -> Inbox {
    Inbox(of: kind, for: id, identity: keys.identity, tools: tools)
  }

  func sign(_ checkpoint: Checkpoint) -> SignedCheckpoint {
    SignedCheckpoint(checkpoint, of: id, signedBy: keys.signing)
  }

  func sign(_ operation: ReportOperation) throws -> SignedLine {
    let line = try operation.line()
    return SignedLine(line: line, signature: keys.signing.sign(line, as: .operation))
  }
}
