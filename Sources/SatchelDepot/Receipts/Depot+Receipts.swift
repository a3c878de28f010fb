import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelStorage

extension Depot {
  /// Writes receipts unasked, to carry news outward (R1).
  package func writeReceipts(to medium: Path, account: String? = nil) throws -> (
    receipts: [Path], warnings: [Warning]
  ) {
    try store.base.transferring {
      let devices =
        try account.map { try store.devices(of: AccountBook(store).existing($0).name) }
        ?? store.devices()
      let outbox = try Outbox(on: medium, writer: id, tools: tools)
      var warnings: [Warning] = []
      let receipts = try devices.flatMap {
        try writeReceipt(for: $0.id, to: [{ outbox }]) { warnings.append($0) }
      }
      return (receipts, warnings)
    }
  }

  /// For `--receipts`, which names a place on the depot's own machine as often as a stick.
  func outbox(making medium: Path) throws -> Outbox {
    try environment.files.makeFolders(medium)
    return try Outbox(on: medium, writer: id, tools: tools)
  }

  /// Issues one receipt and puts a copy in each outbox. A copy that cannot be written is a warning.
  func writeReceipt(
    for device: PartyID, to outboxes: [() throws -> Outbox], warn: (Warning) -> Void
  ) throws -> [Path] {
    let (receipt, account) = try issueReceipt(for: device)
    return try outboxes.compactMap { open in
      do {
        let outbox = try open()
        let file = try outbox.publish(
          receipt, parityPercent: MediaTools.defaultParityPercent, warn: warn
        ) { file in
          try store.change { _ in
            try store.record(
              receiptFile: Medium.name(of: .receipt, sha256: file.sha256), to: device)
          }
        }
        // The new receipt serves wherever an older one would have.
        for old in try environment.files.list(outbox.folder)
        where old.fileExtension == "receipt" && old.name.lowercased() != file.path.name {
          if try store.addressee(ofReceiptFile: old.name.lowercased()) == device {
            try? Medium.remove(old, environment.files)
          }
        }
        return file.path
      } catch let error as SatchelError where error.code != .cancelled {
        warn(
          Warning(
            .receiptNotWritten,
            "The receipt for \(account) (device \(device.short)) was not written. \(error.message) What was imported is safe. Import again with --receipts DIR, or run `satchel depot receipts DIR`, to put it on another stick."
          ))
        return nil
      }
    }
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
  private func issueReceipt(for deviceId: PartyID) throws -> (ContainerWriter, account: String) {
    try store.change { ledger in
      guard let device = try store.device(deviceId),
        let account = try store.account(device.account),
        let recipient = AgeRecipient(device.recipient)
      else {
        throw SatchelError.storeDamaged(
          "the record of the device \(deviceId.short) cannot be read.")
      }
      let contact = device.contact
      // R2. A checkpoint that the ledger lacks counts as the oldest (R7).
      let start = contact.lost.isEmpty ? contact.returned.map(\.length).min() ?? 0 : 0
      let issued = try store.checkpoints(issuedTo: deviceId, since: start)
      try ledger.append(.receipt, ["deviceId": deviceId, "start": start])
      try store.record(receipt: ledger.checkpoint, to: deviceId)

      var header = ReceiptHeader(
        checkpoint: sign(ledger.checkpoint),
        minSupportedAppVersion: try store.settings().minSupportedAppVersion,
        depotTime: ledger.time, role: account.role)
      header.follows =
        contact.lost + Set(contact.returned + issued).sorted { $0.length < $1.length }
      (header.lost, header.answers) = (
        contact.lost, try store.bundles(from: deviceId, since: start)
      )
      (header.isRevoked, header.backup) = (device.isRevoked, try store.lastBackup())

      let pages = PageWriter(spool: Spool(in: store.base.scratchFolder, environment))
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
      }
      try store.forEachAnswer(to: deviceId, since: start) { try pages.add($0, to: .verdicts) }
      try store.forEachVerdict(
        of: account.name, signedBy: device.isRevoked ? deviceId : nil, since: reportStart
      ) {
        try pages.add($0, to: .verdicts)
      }
      try store.forEachHolding(of: account.name, since: reportStart) {
        try pages.add($0, to: .holdings)
      }

      let manifest = Manifest(
        kind: .receipt, depotId: id, sender: signingKey, addressee: deviceId.description,
        fields: header.json)
      return (
        try ContainerWriter(
          manifest, members: pages.finish(), signedBy: keys.signing, for: .recipient(recipient)),
        account.name
      )
    }
  }
}
