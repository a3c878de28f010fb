import SatchelCore
import SatchelCrypto

/// A bundle from an unknown device, kept until a person approves or discards it (A2).
struct WaitingBundle: Sendable {
  let fileHash: Digest
  let signingKey: PublicKey
  let recipient: String
  let account: String
  let size: Int
  let received: Timestamp
}
