import SatchelCore
import SatchelDepot
import SatchelDevice
import SatchelFormat
import SatchelPlatform
import SatchelStorage
import Testing

@testable import TestSupport

/// A receipt names the heads that its device has just sent, and does not carry them.
@Suite(.failsOnHang) struct NamedHeadTests {
  private let world: World

  init() throws { world = try World() }

  /// A copy of the device from before a report, and a stick with that report's receipt.
  private func copyThatLacksAReport() throws -> (copy: DeviceEngine, id: ReportID, stick: Path) {
    let copy = try world.open(device: world.snapshot(world.device.folder))
    let id = try world.device.add()
    let stick = try world.newStick()
    _ = try world.device.exporter.export(to: stick)
    _ = try world.depot.importer.importBundles(under: [stick])
    return (copy, id, stick)
  }

  @Test(.rule("R10")) func aReceiptDoesNotGrowWithTheAnswers() throws {
    let count = 100
    for _ in 0..<count {
      try world.device.add(
        #"{"condition": "good", "note": "\#(Hex.encode(world.random.bytes(3000)))"}"#)
    }
    _ = try world.device.exporter.export(to: world.stick)
    let receipt = try world.depot.importer.importBundles(under: [world.stick]).receipts[0]
    #expect(try receipt.bytes.count <= 500 * count)
    let key = try KeyPair(inStore: world.device.folder, disk).identity
    #expect(try ContainerReader(disk.open(receipt), key: .identity(key)).manifest.fields["v"] == 2)
    #expect(try world.device.receiver.receive(from: [world.stick]).counts[.synced] == count)
  }

  @Test(.rule("R10")) func aDeviceThatLacksANamedHeadAsksUntilItComes() throws {
    let (copy, id, stick) = try copyThatLacksAReport()
    #expect(try copy.receiver.receive(from: [stick]).receiptCount == 1)
    #expect(try copy.reports.all().isEmpty)
    try world.depot.mark(id, as: .void)
    let lost = try world.newStick()
    _ = try copy.exporter.export(to: lost)
    _ = try world.depot.importer.importBundles(under: [lost])

    try world.trip(copy)
    try world.expectLevel(id, on: copy)
    #expect(try copy.summary(id).voided != nil)
    _ = try copy.cleanup.removeAllSynced(isConfirmed: true)
    try world.trip(copy)
    #expect(try copy.reports.all().isEmpty, "it has stopped asking")
  }

  @Test(.rule("R10")) func aDeviceThatWasPutBackIsSentWhatItDidNotJustSend() throws {
    let (copy, id, _) = try copyThatLacksAReport()
    try world.trip(copy)
    try world.expectLevel(id, on: copy)
  }

  @Test(.rule("R10")) func aConflictCarriesTheHeadThatItIsWith() throws {
    let id = try world.device.add()
    try world.trip()
    let copy = try world.open(device: world.snapshot(world.device.folder))
    try world.device.change(id, #"{"flow": 1}"#)
    try copy.change(id, #"{"flow": 2}"#)
    let sticks = try [world.newStick(), world.newStick()]
    _ = try world.device.exporter.export(to: sticks[0])
    _ = try copy.exporter.export(to: sticks[1])
    #expect(try world.depot.importer.importBundles(under: sticks).tally.counts == [1, 1, 0, 0])
    _ = try copy.receiver.receive(from: [sticks[1]])
    #expect(try copy.reports.show(id).headPayload?["flow"] == 1)
  }

  @Test(.rule("R10")) func nobodyIsSentAnotherAccountsHeadForAsking() throws {
    let id = try world.device.add()
    try world.trip()
    let south = try world.enrol("south")
    let forger = try Forger(world, as: south)
    forger.header.lackedHeads = [
      NamedHead(reportID: id, hash: try #require(Digest(bytes: Bytes(repeating: 0, count: 32))))
    ]
    let stick = try forger.bundle(lines: [])
    _ = try world.depot.importer.importBundles(under: [stick])
    #expect(try south.receiver.receive(from: [stick]).receiptCount == 1)
    #expect(try south.reports.all().isEmpty)
  }
}
