import SatchelCore
import SatchelDepot
import SatchelDevice
import SatchelPlatform
import Testing

@testable import TestSupport

/// Sticks with little room, on a real tmpfs.
@Suite(.failsOnHang, .enabled(if: Mount.isAllowed, "mounting is not allowed here"))
struct SmallStickTests {
  private let world: World

  init() throws { world = try World(inMemory: true) }

  private func reports(_ count: Int) -> [NewReport] {
    Array(
      repeating: NewReport(.form("pump"), edits: [.set(field: "condition", text: "good")]),
      count: count)
  }

  private func plan(_ count: Int) throws {
    let list = (0..<count).map { Assignment(id: "P\($0)", account: "north", formID: "pump") }
    _ = try world.depot.assignments.save(Rows(list))
  }

  private func trip(_ device: DeviceEngine) throws -> (ImportResult, ReceiveResult) {
    _ = try device.exporter.export(to: world.stick)
    return (
      try world.depot.importer.importBundles(under: [world.stick]),
      try device.receiver.receive(from: [world.stick])
    )
  }

  @Test(.rule("X3")) func aLaterExportLeavesRoomForAnEarlierDevicesWholeReceipt() throws {
    let south = try world.enrol("south")
    _ = try world.device.adder.add(reports(300))
    for _ in 0..<20 { try south.add(photos: [world.photo(100_000)]) }
    try Mount.with(.memory("2m"), at: "stick", in: world.scratch) { () throws in
      #expect(try world.device.exporter.export(to: world.stick).remainingReportCount == 0)
      #expect(try (1..<20).contains(south.exporter.export(to: world.stick).remainingReportCount))
      #expect(try world.depot.importer.importBundles(under: [world.stick]).warnings == [])
      #expect(try world.device.receiver.receive(from: [world.stick]).counts[.synced] == 300)
      #expect(try south.receiver.receive(from: [world.stick]).receiptCount == 1)
    }
  }

  @Test(.rule("X3")) func everyDeviceThatGetsABundleOnGetsItsReceipt() throws {
    let devices = try (0..<12).map { try world.enrol("account \($0)") }
    for device in devices.prefix(6) { try device.add() }
    try Mount.with(.memory("400k"), at: "stick", in: world.scratch) { () throws in
      let exports = try devices.map { try $0.exporter.export(to: world.stick) }
      let senders = exports.count { !$0.files.isEmpty }
      #expect((6..<12).contains(senders))
      #expect(exports.last?.warnings.map(\.code) == [.mediumFull])
      // Again, as when the stick is imported twice.
      for _ in 0..<2 {
        let result = try world.depot.importer.importBundles(under: [world.stick])
        #expect(result.receipts.count == senders)
        #expect(result.warnings == [])
      }
    }
  }

  @Test(.rule("R8")) func aReceiptTooLargeForTheStickBringsVerdictsFirstAndTheRestLater() throws {
    try world.device.add(photos: [world.photo()])
    try plan(5000)
    try Mount.with(.memory("256k"), at: "stick", in: world.scratch) { () throws in
      let (imported, received) = try trip(world.device)
      #expect(imported.warnings.map(\.code) == [.mediumFull])
      #expect(received.warnings.map(\.code) == [.mediumFull])
      #expect(received.counts[.synced] == 1)
      var counts = [try world.device.assignments.all().count]
      while try trip(world.device).1.warnings != [], counts.count < 8 {
        counts.append(try world.device.assignments.all().count)
      }
      #expect(counts == Set(counts).sorted())
      #expect(try world.device.assignments.all().count == 5000)
    }
  }

  @Test(.rule("R8")) func whatALostShortenedReceiptHeldIsStillOwed() throws {
    _ = try world.device
    try plan(3000)
    try Mount.with(.memory("200k"), at: "stick", in: world.scratch) { () throws in
      _ = try trip(world.device)
      _ = try world.device.exporter.export(to: world.stick)
      _ = try world.depot.importer.importBundles(under: [world.stick])
    }
    try world.trip()
    #expect(try world.device.assignments.all().count == 3000)
  }

  /// Repeated verdicts all change at one position of the ledger.
  @Test(.rule("R8")) func moreVerdictsThanFitCrossInParts() throws {
    _ = try world.device.adder.add(reports(1500))
    let roomy = try world.newStick()
    _ = try world.device.exporter.export(to: roomy)
    for _ in 0..<2 {
      _ = try world.depot.importer.importBundles(
        under: [roomy], options: ImportOptions(receipts: .none))
    }
    try Mount.with(.memory("160k"), at: "stick", in: world.scratch) { () throws in
      var confirmed = [0]
      while confirmed.last != 1500, confirmed.count < 8 {
        _ = try trip(world.device)
        confirmed.append(try world.device.reports.counts()[.synced])
      }
      #expect(confirmed == Set(confirmed).sorted())
      #expect(confirmed.count > 2)
      #expect(confirmed.last == 1500)
    }
  }

  @Test(.rule("R8")) func aNewDeviceGetsItsAccountsReportsInPartsAndNoneLooksPending() throws {
    _ = try world.device.adder.add(reports(400))
    try world.trip()
    let second = try world.enrol("north")
    try Mount.with(.memory("256k"), at: "stick", in: world.scratch) { () throws in
      for _ in 0..<4 { #expect(try trip(second).1.counts[.pending] == 0) }
      #expect(try second.reports.counts()[.synced] == 400)
    }
  }

  @Test(.rule("R8")) func aFullStickDoesNotShortenTheReceiptOnARoomyOne() throws {
    let roomy = try world.newStick()
    _ = try world.device
    try plan(3000)
    try Mount.with(.memory("128k"), at: "stick", in: world.scratch) { () throws in
      for stick in [roomy, world.stick] { _ = try world.device.exporter.export(to: stick) }
      #expect(
        try world.depot.importer.importBundles(under: [roomy, world.stick]).receipts.count == 2)
      #expect(try world.device.receiver.receive(from: [roomy]).warnings == [])
      #expect(try world.device.assignments.all().count == 3000)
    }
  }

  @Test func aDeviceWhoseDiskIsFullCanStillExportReceiveAndCleanUp() throws {
    let scratch = world.scratch
    try Mount.with(.memory("16m"), at: "disk", in: scratch) { () throws in
      do {
        let device = try world.enrol("north", as: "disk/device")
        _ = try device.adder.add(
          (0..<1200).map { _ in
            NewReport(
              .form("pump"), edits: [.set(field: "condition", text: "good")],
              photos: [try world.photo(100)])
          })
        try world.trip(device)
        try device.add()
      }
      try scratch.satchel("device status --store disk/device")
      func onFullDisk(_ words: String) throws -> JSONValue {
        try scratch.run(["sh", "-c", "cat /dev/zero >>disk/filler"])
        return try scratch.satchel("device \(words) --store disk/device")
      }
      #expect(try onFullDisk("status").column("warnings", "code") == [])
      #expect(try onFullDisk("export stick").get("operations") == 1)
      try scratch.satchel("depot import stick")
      #expect(try onFullDisk("receive stick").get("receipts") == 1)
      #expect(try onFullDisk("cleanup --all-synced --yes").get("removed") == 1201)
      #expect(try disk.freeBytes(at: scratch.path / "disk") > 3_000_000)
    }
  }
}
