import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelPlatform
import SatchelStorage

/// A receipt that is in the ledger, and can be written anywhere.
struct IssuedReceipt: Sendable {
  let container: ContainerWriter
  let account: String
  let isShortened: Bool
  let warnings: [Warning]
}

/// Builds a receipt: its header, and all that has changed for its device (R2).
struct ReceiptBuilder {
  let store: DepotStore
  let identity: DepotIdentity
  let scratch: ScratchFolder
  let environment: Environment

  /// The receipt is committed before any of it is written, so it tells only of what is durable.
  ///
  /// - Parameter maxBytes: News that would make its file larger is left out, and owed (R8).
  func build(for deviceID: PartyID, maxBytes: Int = .max) throws -> IssuedReceipt {
    try store.write { db in
      let ledger = try Ledger(db, environment)
      guard let device = try db.device(deviceID),
        let account = try db.account(device.account),
        let recipient = device.recipient.flatMap({ AgeRecipient($0) })
      else {
        throw SatchelError.storeDamaged(
          tr("the record of the device \(deviceID.short) cannot be read."))
      }
      var header = try header(for: device, of: account, db, ledger)
      let keys = try identity.publicKeys(db)
      func container(_ members: [OutboundMember]) throws -> ContainerWriter {
        let manifest = Manifest(
          kind: .receipt, from: keys,
          addressee: deviceID.description,
          fields: header.json)
        return try ContainerWriter(
          manifest, members: members, signedBy: identity.keys.signing, for: .recipient(recipient))
      }

      let pages = PageWriter(spool: scratch.makeSpool())
      if !device.isRevoked { try pages.add(db.settings(), to: .settings) }
      // A device takes the team from each receipt anew, so it is never left out.
      if !device.isRevoked, account.role == .supervisor {
        for member in try db.team() { try pages.add(member, to: .team) }
      }
      var reader = NewsReader(account: account.name, device: deviceID)
      // A full refresh carries every head.
      if header.lost.isEmpty { reader.justSentFrom = device.contact.latestImport }
      let openingBytes = try container([]).fileSize
      let news = NewsWriter(db: db, pages: pages, for: reader) {
        ContainerSize.ofFile(memberBytes: $0, openingBytes: openingBytes) <= maxBytes
      }
      let starts = try newsCursors(of: device, following: header.follows, db)
      for kind in device.isRevoked ? NewsKind.forRevoked : NewsKind.allCases {
        try news.add(kind, from: starts)
      }
      try db.record(receipt: ledger.checkpoint, to: deviceID, owed: news.owed)
      header.isShortened = news.isShortened
      return IssuedReceipt(
        container: try container(pages.finish()), account: account.name,
        isShortened: news.isShortened, warnings: news.warnings)
    }
  }

  /// Enters the receipt in the ledger, whose checkpoint then is the receipt's.
  private func header(
    for device: EnrolledDevice, of account: Account, _ db: DepotWriteTransaction, _ ledger: Ledger
  ) throws
    -> ReceiptHeader
  {
    let contact = device.contact
    // It starts at the oldest checkpoint returned (R2), or at nothing if the ledger lacks one (R7).
    let start = contact.lost.isEmpty ? contact.returned.map(\.length).min() ?? 0 : 0
    let issued = try db.checkpoints(issuedTo: device.id, since: start)
    try ledger.append(.receipt(device.id, start: start))

    var header = ReceiptHeader(
      checkpoint: identity.sign(ledger.checkpoint),
      minSupportedAppVersion: try db.settings().minSupportedAppVersion,
      depotTime: ledger.time, role: account.role)
    header.follows = contact.lost + Set(contact.returned + issued).sorted { $0.length < $1.length }
    header.lost = contact.lost
    header.answers = try db.bundles(from: device.id, since: start)
    header.isRevoked = device.isRevoked
    header.heldElsewhere = try db.archives().map(\.heldWhole).reduce(
      db.backupPlaces().heldElsewhere, max)
    return header
  }

  /// Where the news begins for a device that may be at any of these checkpoints.
  private func newsCursors(
    of device: EnrolledDevice, following checkpoints: [Checkpoint], _ db: DepotReadTransaction
  ) throws
    -> NewsCursors
  {
    guard device.contact.lost.isEmpty else { return .beginning }
    let candidates = try checkpoints.map { checkpoint -> NewsCursors in
      if let owed = try db.owed(byReceipt: checkpoint, to: device.id) {
        return NewsCursors(length: checkpoint.length, owed: owed)
      }
      // A revoked device learns nothing from before its invite.
      if device.isRevoked { return NewsCursors(length: checkpoint.length, owed: OwedNews()) }
      return device.contact.hasReadWholeInvite
        ? NewsCursors(inviteLength: checkpoint.length) : .beginning
    }
    return candidates.reduce(candidates.first ?? .beginning) { $0.earliest(with: $1) }
  }
}
