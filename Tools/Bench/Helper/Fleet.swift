import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelDevice
import SatchelFormat
import SatchelPlatform
import SatchelStorage

/// Many devices that are only their keys. Their bundles are real, and far quicker to make than
/// with a store for each.
struct Fleet {
  private let folder: Path
  private let environment = Environment()

  init(_ folder: Path) { self.folder = folder }

  func enrol(_ count: Int, at store: Path) throws {
    let depot = try DepotEngine(opening: store)
    for number in 0..<count {
      let device = folder / "inspector-\(number)"
      try environment.files.makeFolders(device / "keys")
      try KeyPair(random: environment.random).save(inStore: device, environment)
      let invite = try depot.invites.write(Invitee(account: device.name), to: device / "invite")
      let header = try ContainerReader(environment.files.open(invite.path), key: invite.code.key)
        .manifest.fields
      try environment.writeWhole(header.line, to: device / "invite.json")
    }
  }

  func writeBundles(for store: Path, to stick: Path, reports: Int, after done: Int, receipts: Path?)
    throws
  {
    let depot = try DepotEngine(opening: store)
    let files = environment.files
    guard let form = try depot.forms.catalog().newest("pump") else { return }
    try files.makeFolders(stick)
    let outbox = try Outbox(
      on: stick,
      tools: MediaTools(environment, parity: nil, scratchFolder: folder))
    let answers =
      try receipts.map { try Medium.find([.receipt], under: [$0], environment) { _ in } } ?? []
    for device in try files.list(folder) {
      let keys = try KeyPair(inStore: device, files)
      let invite = try InviteHeader(json: JSONValue(parsing: files.read(device / "invite.json")))
      let receipt = answers.lazy.compactMap {
        try? ContainerReader(files.open($0.path), key: .identity(keys.identity))
      }.first
      let header = BundleHeader(
        depotID: depot.id, sender: keys.signing.publicKey, account: invite.account,
        token: invite.token, recipient: keys.identity.recipient,
        exportNumber: done + 1,
        checkpoint: try receipt.map { try ReceiptHeader(json: $0.manifest.fields).checkpoint }
          ?? invite.checkpoint,
        appVersion: "1.0.0", deviceTime: environment.now())
      let pages = PageWriter()
      try workInOrder(on: stride(from: done, to: done + reports, by: 100)) { first in
        try (first..<min(first + 100, done + reports)).map {
          try Self.report($0 + 1, on: form, header, keys.signing)
        }
      } consume: { lines in
        for signed in lines {
          try pages.add(signed.line, signature: signed.signature, to: .operations)
        }
      }
      let bundle = try ContainerWriter(
        header.manifest(), members: pages.finish(), signedBy: keys.signing,
        for: .recipient(depot.recipient))
      _ = try outbox.publish(bundle, parityPercent: 0) { _ in }
    }
  }

  /// All devices work through the same hours, so their IDs interleave as they would in the field.
  private static func report(
    _ sequence: Int, on form: Form, _ header: BundleHeader, _ key: SigningKey
  ) throws -> SignedLine {
    let time = Timestamp(
      milliseconds: 1_700_000_000_000 + sequence * 600_000 + Int.random(in: 0..<600_000))
    let author = ReportOperation.Author(
      depotID: header.depotID, deviceID: header.deviceID, account: header.account,
      by: header.account, sequence: sequence, time: time, appVersion: "1.0.0")
    let payload = JSONValue.record([
      "serial": "S-\(sequence)", "condition": "worn", "flow": sequence % 200,
      "lastService": "2026-08-14",
      "notes": "The handle is loose, and the apron is cracked on the north side.",
      "position": JSONValue.record(["lat": -3, "lon": 36]),
    ])
    let line = try ReportOperation(
      id: OperationID(at: time, random: systemRandom), author: author,
      reportID: ReportID(at: time, random: systemRandom), form: form.reference,
      payload: payload, photos: [], salt: Hex.encode(systemRandom(16))
    ).line()
    return SignedLine(line: line, signature: key.sign(line, as: .operation))
  }
}
