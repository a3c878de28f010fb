import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelDevice
import SatchelFormat
import SatchelPlatform
import SatchelStorage
import Testing

@testable import TestSupport

@Suite(.failsOnHang) struct ReceiptTests {
  @Test(.rule("R1")) func aBundleImportedTwiceIsOneReportAndGetsANewReceipt() throws {
    let world = try World()
    let id = try world.device.add(photos: [world.photo()])
    _ = try world.device.exporter.export(to: world.stick)
    let first = try world.depot.importer.importBundles(under: [world.stick])
    let second = try world.depot.importer.importBundles(under: [world.stick])
    #expect(first.tally.counts == [1, 0, 0, 0])
    #expect(second.tally.counts == [0, 0, 0, 1])
    #expect(second.tally.photosStored == 0)
    #expect(first.receipts != second.receipts)
    #expect(try world.stick.files("receipt") == second.receipts)
    _ = try world.device.receiver.receive(from: [world.stick])
    try world.expectLevel(id)
    #expect(try world.depot.verdicts(id) == [.accepted(revision: 1)])
  }

  @Test(arguments: [false, true]) func aLostBundleOrReceiptEndsWithOneReport(reachedDepot: Bool)
    throws
  {
    let world = try World()
    let id = try world.device.add(photos: [world.photo()])
    _ = try world.device.exporter.export(to: world.stick)
    if reachedDepot { _ = try world.depot.importer.importBundles(under: [world.stick]) }
    #expect(try world.device.summary(id).label == "In transit")
    try world.trip()
    try world.expectLevel(id)
    #expect(try world.depot.reports.all().count == 1)
    #expect(try world.depot.verdicts(id).count == 1)
  }

  @Test(.rule("R3"), arguments: [false, true]) func receiptsInEitherOrderEndWithTheNewestState(
    isReversed: Bool
  ) throws {
    let world = try World()
    let id = try world.device.add()
    let sticks = try (0..<2).map { number in
      let stick = try world.newStick()
      _ = try world.device.exporter.export(to: stick)
      _ = try world.depot.importer.importBundles(under: [stick])
      if number == 0 { _ = try world.depot.amend(id, patch: json(#"{"flow": 1}"#), by: "clerk") }
      return stick
    }
    let applied = try (isReversed ? sticks.reversed() : sticks).map {
      try world.device.receiver.receive(from: [$0]).receiptCount
    }
    #expect(applied == (isReversed ? [1, 0] : [1, 1]))
    try world.expectLevel(id)
    #expect(try world.device.summary(id).revision == 2)
  }

  @Test(.rule("R2")) func aReceiptHoldsAllThatChangedSinceTheReturnedCheckpointAndNoMore() throws {
    let world = try World()
    try world.assign("old")
    try world.device.add()
    try world.trip()
    try world.trip()
    try world.assign("first")
    _ = try world.depot.receipts.write(to: world.newStick())
    try world.assign("second")
    _ = try world.depot.settings.set("retentionDays", to: "7")
    let path = try world.depot.receipts.write(to: world.stick).receipts[0]
    let receipt = try ContainerReader(
      disk.open(path), key: .identity(KeyPair(inStore: world.device.folder, disk).identity))
    #expect(
      receipt.manifest.members.map(\.name) == ["settings/0001.jsonl", "assignments/0001.jsonl"])
    _ = try world.device.receiver.receive(from: [world.stick])
    #expect(try world.device.assignments.all().map(\.assignment.id) == ["old", "first", "second"])
    #expect(try world.device.overview.status().syncState.settings.retentionDays == 7)
  }

  @Test(.rule("R4")) func aReceiptOverwritesNoDraftAndNoUnansweredOperation() throws {
    let world = try World()
    try world.assign("A")
    let drafted = try world.device.add()
    let queued = try world.device.add()
    try world.trip()
    try world.device.drafts.amend(drafted, edits: [.set(field: "note", text: "mine")])
    try world.device.change(queued, #"{"note": "mine"}"#)
    let assigned = try world.device.drafts.start(.assignment("A"))
    for id in [drafted, queued] {
      _ = try world.depot.amend(id, patch: json(#"{"note": "office"}"#), by: "clerk")
    }
    _ = try world.depot.assignments.assign("A", to: nil)
    _ = try world.depot.receipts.write(to: world.stick)
    #expect(try world.device.receiver.receive(from: [world.stick]).receiptCount == 1)
    #expect(try world.device.assignments.all().isEmpty)
    #expect(
      try [drafted, queued, assigned].map { try world.device.summary($0).state } == [
        .draft, .pending, .draft,
      ])
    #expect(
      try [drafted, queued].allSatisfy {
        try world.device.reports.show($0).content.payload["note"] == .string("mine")
      })
  }

  @Test(.rule("R5")) func aDeviceRemovesOnlyItsOwnAnsweredBundlesAndUsedReceipts() throws {
    let world = try World()
    let other = try world.enrol("south")
    try world.device.add()
    let answered = try world.device.exporter.export(to: world.stick).files[0]
    _ = try other.exporter.export(to: world.stick)
    try world.scratch.file("stick/satchel/holiday.jpg", "sand")
    _ = try world.depot.importer.importBundles(under: [world.stick])
    try world.device.add()
    _ = try world.device.exporter.export(to: world.stick)
    let before = try world.stick.files()
    #expect(
      try world.device.receiver.receive(from: [world.stick], keepingFiles: true).receiptCount == 1)
    #expect(try world.stick.files() == before)
    let result = try world.device.receiver.receive(from: [world.stick])
    #expect(result.receiptCount == 0)
    #expect(result.refused.isEmpty)
    #expect(result.warnings.isEmpty)
    let removed = try Set(before).subtracting(world.stick.files())
    #expect(removed.contains(answered))
    #expect(removed.map(\.fileExtension).sorted() == ["parity", "parity", "receipt", "satchel"])
    #expect(try other.receiver.receive(from: [world.stick]).receiptCount == 1)
  }

  @Test func aReceiptThatTheDepotDidNotSignChangesNothing() throws {
    let world = try World()
    try world.device.add()
    _ = try world.device.exporter.export(to: world.stick)
    let path = try world.depot.importer.importBundles(under: [world.stick]).receipts[0]
    let identity = try KeyPair(inStore: world.device.folder, disk).identity
    let real = try ContainerReader(MemorySource(path.bytes), key: .identity(identity))
    let stranger = SigningKey(random: world.random.bytes)
    let manifest = Manifest(
      kind: .receipt, depotID: world.depot.id, sender: stranger.publicKey,
      addressee: real.manifest.addressee,
      fields: real.manifest.fields.adding(.record(["sender": stranger.publicKey])))
    let members = try real.manifest.members.enumerated().map {
      OutboundMember(name: $1.name, content: try real.cursor().bytes(ofMember: $0))
    }
    let forged = try ContainerWriter(
      manifest, members: members, signedBy: stranger, for: .recipient(identity.recipient))
    let stick = try world.newStick()
    try disk.write(stick / "a.receipt") { try forged.write(random: world.random.bytes, to: $0) }
    #expect(
      try world.device.receiver.receive(from: [stick]).refused.map(\.error.code) == [
        .signatureInvalid
      ])
    #expect(try world.device.states() == [.pending])
  }

  @Test func twoDevicesOfOneAccountSeeEachOthersReports() throws {
    let world = try World()
    let id = try world.device.add(photos: [world.photo()])
    try world.trip()
    let second = try world.enrol("NORTH ")
    try world.trip(second)
    try second.change(id, #"{"flow": 5}"#)
    try world.trip(second)
    try world.trip()
    for device in [try world.device, second] { try world.expectLevel(id, on: device) }
    #expect(try world.device.reports.show(id).content.payload["flow"] == 5.json)
  }
}
