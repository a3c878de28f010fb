import SatchelCore
import SatchelCrypto
import SatchelFormat

/// Keeps the time-stamps on the ledger's checkpoints. `SatchelStamps` speaks RFC 3161 for it.
package struct StampBook {
  package struct Kept: Sendable {
    /// How many of the ledger's entries it covers.
    package let length: Int
    package let time: Timestamp
    package let isNew: Bool
  }

  let store: DepotStore
  let identity: DepotIdentity

  /// The hash of the present checkpoint's text, which is all that an authority is shown.
  package func hashToStamp() throws -> (hash: Digest, length: Int) {
    try store.write { db in
      let checkpoint = try db.checkpoint()
      let hash = Digest(of: identity.sign(checkpoint).text)
      try db.recordStampRequest(hash, length: checkpoint.length)
      return (hash, checkpoint.length)
    }
  }

  package func keep(_ reply: Bytes, on hash: Digest, at time: Timestamp) throws -> Kept {
    try store.write { db in
      guard let length = try db.length(requestedAs: hash) else {
        throw SatchelError.invalid(
          tr("It answers no request that this depot has made. Nothing was changed."),
          hint: tr("Make a new request, and bring back the reply to that."))
      }
      try db.recordEvidence(length: length)
      return Kept(
        length: length, time: time, isNew: try db.insertStamp(reply, length: length, time: time))
    }
  }
}
