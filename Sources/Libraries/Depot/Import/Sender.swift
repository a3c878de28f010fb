import SatchelCore
import SatchelCrypto
import SatchelFormat

/// What the depot knows of the device that has sent a bundle.
struct Sender {
  /// As the depot spells it. A restored depot may have the account again in another spelling.
  let account: String
  /// Whether it is enrolled, or has an unused invite.
  let isKnown: Bool
  /// Whether it returns a checkpoint that the ledger lacks, which shows a restored depot (R7).
  let returnsLostCheckpoint: Bool
  /// Also if a former key signed it, since a thief may have said anything beside it (K3).
  let needsFullRefresh: Bool

  /// Fails if the header claims what its device cannot.
  init(of header: BundleHeader, _ db: DepotReadTransaction, depot: DepotIdentity) throws {
    let isOfPresentKey = header.checkpoint.isSigned(by: depot.signingKey)
    guard header.depotID == depot.id, header.checkpoint.depotID == depot.id,
      try isOfPresentKey || Self.isOfEarlierKey(header, depot.publicKeys(db))
    else {
      throw SatchelError(
        .signatureInvalid,
        tr("It returns a checkpoint that this depot did not sign, so nothing in it was used."),
        hint: tr(
          "Find out where the file came from. No device that this depot invited would make it."))
    }
    let device = try db.device(header.deviceID)
    if let device,
      device.signingKey != header.sender || device.account.folded != header.account.folded
    {
      throw SatchelError(
        .signatureInvalid,
        tr(
          "It claims the account \(header.account), but its device is enrolled for \(device.account)."
        ),
        remedy: .considerRevoking(device.id))
    }
    account = try device?.account ?? AccountBook(db)[header.account]?.name ?? header.account
    isKnown = try device != nil || Self.invite(of: header, db) != nil
    returnsLostCheckpoint = try !db.ledgerHas(header.checkpoint.checkpoint)
    needsFullRefresh = returnsLostCheckpoint || !isOfPresentKey
  }

  /// The device may also have followed a thief, to keys that the depot never had.
  private static func isOfEarlierKey(_ header: BundleHeader, _ own: DepotKeys) -> Bool {
    if own.haveSigned(header.checkpoint) { return true }
    guard let key = header.keyChanges.last?.signingKey,
      let followed = DepotKeys(told: key, changes: header.keyChanges)
    else { return false }
    return followed.id == own.id && followed.haveSigned(header.checkpoint)
  }

  /// The unused invite whose token a bundle shows.
  static func invite(of header: BundleHeader, _ db: DepotReadTransaction) throws -> AccountToken? {
    let hash = Digest(of: Bytes(header.token))
    return try db.openInvites().first {
      $0.hash == hash && $0.account.isIdentical(with: header.account)
    }
  }
}
