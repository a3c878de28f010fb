import SatchelCore
import SatchelCrypto
import SatchelFormat

/// What the depot knows of a delivery's device, before any of the delivery is used.
struct Sender {
  /// As the depot spells it. A restored depot may have the account again in another spelling.
  let account: String
  /// Whether it is enrolled, or has an unused invite.
  let isKnown: Bool
  /// Whether it returns a checkpoint that the ledger lacks, which shows a restored depot (R7).
  let returnsLostCheckpoint: Bool
  /// Of the delivery's photos, those that the depot holds for the account.
  let heldPhotos: Set<Digest>
  /// Whether an import of this very delivery was cancelled.
  let wasInterrupted: Bool

  /// Fails if the delivery claims what its device cannot.
  init(of delivery: some Delivery, _ db: DepotReadTransaction, depot: DepotIdentity) throws {
    let header = delivery.header
    guard header.checkpoint.depotID == depot.id, header.checkpoint.isSigned(by: depot.signingKey)
    else {
      throw SatchelError(
        .signatureInvalid,
        "It returns a checkpoint that this depot did not sign, so nothing in it was used.",
        hint: "Find out where the file came from. No device that this depot invited would make it.")
    }
    let device = try db.device(header.deviceID)
    if let device,
      device.signingKey != header.sender || device.account.folded != header.account.folded
    {
      throw SatchelError(
        .signatureInvalid,
        "It claims the account \(header.account), but its device is enrolled for \(device.account).",
        remedy: .considerRevoking(device.id))
    }
    let account = try device?.account ?? AccountBook(db)[header.account]?.name ?? header.account
    self.account = account
    isKnown = try Self.isKnown(header, db)
    returnsLostCheckpoint = try !db.ledgerHas(header.checkpoint.checkpoint)
    heldPhotos = Set(try delivery.photoHashes().filter { try db.holds($0, for: account) })
    wasInterrupted = try db.wasInterrupted(bundle: delivery.id, from: header.deviceID)
  }

  static func isKnown(_ header: BundleHeader, _ db: DepotReadTransaction) throws -> Bool {
    try db.device(header.deviceID) != nil || invite(of: header, db) != nil
  }

  /// The unused invite whose token a bundle shows.
  static func invite(of header: BundleHeader, _ db: DepotReadTransaction) throws -> AccountToken? {
    let hash = Digest(of: Bytes(header.token))
    return try db.openInvites().first {
      $0.hash == hash && $0.account.isIdentical(with: header.account)
    }
  }
}
