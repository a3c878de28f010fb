import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelStorage

/// What came of writing receipts.
public struct WrittenReceipts: Sendable {
  package let receipts: [Path]
  /// Each receipt that could not be written, or has no parity.
  public let warnings: [Warning]

  /// The path of each receipt that was written.
  public var receiptPaths: [String] { receipts.map(\.description) }
}

extension DepotEngine {
  /// Writes receipts unasked, to carry news outward (R1).
  package func writeReceipts(to medium: Path, account: String? = nil) throws -> WrittenReceipts {
    try store.base.transferring {
      let devices =
        try account.map { try store.devices(of: AccountBook(store).existing($0).name) }
        ?? store.devices()
      let outbox = try Outbox(on: medium, tools: tools)
      return try writeReceipts(devices.filter { !$0.isKeyless }.map { ($0.id, [.success(outbox)]) })
    }
  }

  /// For `--receipts`, which names a place on the depot's own machine as often as a stick.
  func outbox(making medium: Path) throws -> Outbox {
    try environment.files.makeFolders(medium)
    return try Outbox(on: medium, tools: tools)
  }

  /// Issues a receipt for each device, and puts a copy in each of its outboxes. They are written
  /// side by side, since most of the time goes in waiting for flushes. A copy that cannot be written
  /// is a warning.
  func writeReceipts(_ addressees: [(device: PartyID, outboxes: [Result<Outbox, SatchelError>])])
    throws -> WrittenReceipts
  {
    var (waiting, written, warnings) = (
      addressees[...], [(device: PartyID, path: Path)](), [Warning]()
    )
    try workInOrder(ahead: 4, threads: 4) {
      try waiting.popFirst().map { (addressee: $0, issued: try issueReceipt(for: $0.device)) }
    } work: { addressee, issued in
      var warnings: [Warning] = []
      let paths = try addressee.outboxes.compactMap { outbox -> Path? in
        do {
          return try outbox.get().publish(
            issued.receipt, parityPercent: MediaTools.defaultParityPercent
          ) {
            warnings.append($0)
          }.path
        } catch let error as SatchelError where error.code != .cancelled {
          let message = """
            The receipt for \(issued.account) (device \(addressee.device.short)) was not written. \(error.message) What was imported is safe. \
            Import again with --receipts DIR, or run `satchel depot receipts DIR`, to put it on another stick.
            """
          warnings.append(Warning(.receiptNotWritten, message))
          return nil
        }
      }
      return (paths.map { (addressee.device, $0) }, warnings)
    } consume: { (copies: [(PartyID, Path)], notes: [Warning]) in
      written += copies
      warnings += notes
    }
    if !written.isEmpty { warnings += try replaceOlderReceipts(with: written) }
    for case .success(let outbox) in addressees.flatMap(\.outboxes) { warnings += outbox.close() }
    return WrittenReceipts(receipts: written.map(\.path), warnings: warnings)
  }

  /// A new receipt serves wherever an older one would have.
  private func replaceOlderReceipts(with written: [(device: PartyID, path: Path)]) throws
    -> [Warning]
  {
    var older: [Path] = []
    try store.change { _ in
      for (device, path) in written { try store.record(receiptFile: path.name, to: device) }
    }
    for (folder, new) in Dictionary(grouping: written, by: \.path.folder).sorted(by: {
      $0.key < $1.key
    }) {
      let (devices, names) = (Set(new.map(\.device)), Set(new.map(\.path.name)))
      for old in (try? environment.files.list(folder)) ?? []
      where old.fileExtension == "receipt" && !names.contains(old.name.lowercased()) {
        if try store.addressee(ofReceiptFile: old.name.lowercased()).map(devices.contains) == true {
          older.append(old)
        }
      }
    }
    return Medium.remove(older, environment.files)
  }

  /// The settings, forms and assignments, which invites and receipts both carry.
  func addWork(of account: String, since position: Int, to pages: PageWriter) throws {
    try pages.add(store.settings(), to: .settings)
    for entry in try store.forms(since: position) { try pages.add(entry, to: .forms) }
    try store.forEachAssignmentLine(of: account, since: position) {
      try pages.add($0, to: .assignments)
    }
    for id in try store.removals(from: account, since: position) {
      try pages.add(RemovalRecord(id: id), to: .removals)
    }
  }

  /// The receipt is committed before any of it is written, so it tells only of what is durable.
  func issueReceipt(for deviceID: PartyID) throws -> (
    receipt: ContainerWriter, account: String
  ) {
    try store.change { ledger in
      guard let device = try store.device(deviceID),
        let account = try store.account(device.account),
        let recipient = device.recipient.flatMap({ AgeRecipient($0) })
      else {
        throw SatchelError.storeDamaged(
          "the record of the device \(deviceID.short) cannot be read.")
      }
      let contact = device.contact
      // R2. A checkpoint that the ledger lacks counts as the oldest (R7).
      let start = contact.lost.isEmpty ? contact.returned.map(\.length).min() ?? 0 : 0
      let issued = try store.checkpoints(issuedTo: deviceID, since: start)
      try ledger.append(.receipt, ["deviceId": deviceID, "start": start])
      try store.record(receipt: ledger.checkpoint, to: deviceID)

      var header = ReceiptHeader(
        checkpoint: sign(ledger.checkpoint),
        minSupportedAppVersion: try store.settings().minSupportedAppVersion,
        depotTime: ledger.time, role: account.role)
      header.follows =
        contact.lost + Set(contact.returned + issued).sorted { $0.length < $1.length }
      (header.lost, header.answers) = (
        contact.lost, try store.bundles(from: deviceID, since: start)
      )
      (header.isRevoked, header.backup) = (device.isRevoked, try store.lastBackup())

      let pages = PageWriter(spool: store.base.makeSpool())
      // An invite has no reports in it, so a device that is still at its invite gets them all.
      let reportStart = device.isRevoked || issued.first?.length == start ? start : 0
      if !device.isRevoked {  // R6
        try addWork(of: account.name, since: start, to: pages)
        if account.role == .supervisor {
          for member in try store.team() { try pages.add(member, to: .team) }
        }
        try store.forEachHead(of: account.name, since: reportStart) {
          try pages.add($0.line, signature: $0.signature, to: .heads)
        }
        try store.forEachUpload(of: account.name, since: reportStart) {
          try pages.add($0.signed.line, to: .uploads)
        }
      }
      try store.forEachAnswer(to: deviceID, since: start) { try pages.add($0, to: .verdicts) }
      try store.forEachVerdict(
        of: account.name, signedBy: device.isRevoked ? deviceID : nil, since: reportStart
      ) {
        try pages.add($0, to: .verdicts)
      }
      try store.forEachHolding(of: account.name, since: reportStart) {
        try pages.add($0, to: .holdings)
      }

      let manifest = Manifest(
        kind: .receipt, depotID: id, sender: signingKey, addressee: deviceID.description,
        fields: header.json)
      return (
        try ContainerWriter(
          manifest, members: pages.finish(), signedBy: keys.signing, for: .recipient(recipient)),
        account.name
      )
    }
  }
}
