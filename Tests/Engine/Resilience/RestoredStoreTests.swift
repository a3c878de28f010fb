import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelDevice
import SatchelPlatform
import Testing

@testable import TestSupport

@Suite(.failsOnHang) struct RestoredStoreTests {
  @Test(.rule("R7")) func aDepotThatWasRestoredWarnsAndGetsEverythingAgain() throws {
    let world = try World()
    let device = try world.device
    let second = try world.enrol("north")
    let early = try device.add()
    for each in [device, second] { try world.trip(each) }
    let copy = try world.snapshot(world.depot.folder)

    let late = try device.add(photos: [world.photo()])
    try world.trip()
    _ = try world.depot.amend(late, patch: json(#"{"flow": 1}"#), by: "clerk")
    try world.trip(second)
    try world.trip()
    try second.change(late, #"{"flow": 2}"#)
    try world.trip(second)
    try world.trip()
    try device.change(late, #"{"flow": 3}"#)
    try world.assign("forgotten")
    try world.trip()
    try device.drafts.amend(early, edits: [.set(field: "note", text: "draft")])

    world.depot = try world.open(depot: copy)
    #expect(try world.trip().warnings.map(\.code) == [.depotRestored])
    #expect(try device.summary(late).state == .pending)
    #expect(try device.assignments.all().isEmpty)
    let again = try world.trip()
    #expect(again.tally.counts == [4, 0, 0, 0])
    #expect(again.tally.photosStored == 1)
    #expect(again.warnings == [])
    try world.expectLevel(late)
    #expect(try world.depot.payload(late)?["flow"] == 3.json)
    #expect(try device.reports.show(early).content.payload["note"] == .string("draft"))
  }

  @Test(.rule("R7, R3")) func onlyADeviceWhoseOwnCheckpointIsLostForgets() throws {
    let world = try World()
    try world.trip()
    let copy = try world.snapshot(world.depot.folder)
    let early = try world.newStick()
    let late = try world.newStick()
    _ = try world.device.exporter.export(to: early)
    let id = try world.device.add()
    try world.trip()
    _ = try world.device.exporter.export(to: late)
    world.depot = try world.open(depot: copy)
    // The ledger has grown past its old length, so only the root tells that it is another.
    for number in 0..<20 { try world.assign("\(number)") }

    // This receipt does not follow from what the device knows, and changes nothing.
    _ = try world.depot.importer.importBundles(under: [early])
    #expect(try world.device.receiver.receive(from: [early]).receiptCount == 0)
    #expect(try world.device.states() == [.synced])
    for _ in 0..<2 { try world.trip() }
    try world.expectLevel(id)
    #expect(
      try world.depot.importer.importBundles(under: [late]).warnings.map(\.code) == [.depotRestored]
    )
    let result = try world.device.receiver.receive(from: [late])
    #expect(result.receiptCount == 1)
    #expect(result.warnings == [])
    #expect(result.counts[.synced] == 1)
  }

  @Test(.rule("R7")) func whatWasGivenUpIsNotAcceptedWhenItIsSentAgain() throws {
    let world = try World()
    let id = try world.device.add()
    try world.trip()
    let copy = try world.snapshot(world.depot.folder)
    for flow in 1...2 { _ = try world.depot.amend(id, patch: .record(["flow": flow]), by: "clerk") }
    try world.device.change(id, #"{"flow": 99}"#)
    try world.trip()
    _ = try world.device.conflicts.resolve(id, .acceptDepot)
    try world.trip()
    world.depot = try world.open(depot: copy)
    for _ in 0..<2 { try world.trip() }
    #expect(try world.depot.reports.all().map(\.revision) == [1])
    #expect(
      try world.depot.decisions.waiting().list.map { $0.operation.payload["flow"] } == [2.json])
  }

  @Test(.rule("R7")) func aDeviceThatTheDepotForgotIsApprovedUnderAnySpelling() throws {
    let world = try World()
    let copy = try world.snapshot(world.depot.folder)
    let id = try world.device.add(photos: [world.photo()])
    _ = try world.device.exporter.export(to: world.stick)
    world.depot = try world.open(depot: copy)
    _ = try world.invite("North")
    #expect(
      try world.depot.importer.importBundles(under: [world.stick]).warnings.map(\.code) == [
        .depotRestored
      ])
    #expect(
      try world.depot.approvals.approve(world.device.signingKey.fingerprint, account: "north").tally
        .accepted
        == 1)
    try world.trip()
    try world.expectLevel(id)
  }

  @Test func whatIsSentAgainMendsTheDepotsCorruptedCopy() throws {
    let world = try World()
    let id = try world.device.add(photos: [world.photo()])
    _ = try world.device.exporter.export(to: world.stick)
    _ = try world.depot.importer.importBundles(under: [world.stick])
    try #require(world.depot.reports.show(id).photos[0].path).edit { $0[0] ^= 1 }
    try world.scratch.shell(
      "sqlite3 depot/depot.sqlite \"UPDATE operations SET line = CAST(replace(line, 'good', 'worn') AS BLOB)\""
    )
    let clone = try world.open(device: world.snapshot(world.device.folder))
    _ = try world.depot.receipts.write(to: world.stick)
    _ = try clone.receiver.receive(from: [world.stick])
    #expect(
      try clone.reports.show(id).history.map { $0.operation.payload["condition"] } == [
        .string("good")
      ])
    try world.trip()
    #expect(try world.depot.checker.check().faults == [])
  }

  @Test func anOperationThatWasCorruptedOnTheDeviceIsReopenedAsADraft() throws {
    let world = try World()
    let id = try world.device.add(
      #"{"condition": "good", "note": "leaks"}"#, photos: [world.photo()])
    try world.scratch.shell(
      "sqlite3 device/device.sqlite \"UPDATE operations SET sealed_line = CAST(replace(sealed_line, 'leaks', 'leeks') AS BLOB)\""
    )
    #expect(try world.device.exporter.export(to: world.stick).remainingReportCount == 1)
    #expect(try world.device.checker.check(givingUp: true).faults.count == 1)
    #expect(try world.device.states() == [.draft])
    #expect(try (world.device.folder / "set-aside").files().count == 1)
    try world.device.change(id, #"{"note": "leaks"}"#)
    #expect(try world.trip().tally.photosStored == 1)
    try world.expectLevel(id)
  }

  @Test func aDeviceThatWasRestoredCatchesUpAndDoublesNothing() throws {
    let world = try World()
    let first = try world.device.add()
    let copy = try world.snapshot(world.device.folder)
    try world.device.change(first, #"{"flow": 1}"#)
    let second = try world.device.add()
    try world.trip()
    let restored = try world.open(device: copy)
    let third = try restored.add()
    #expect(try world.trip(restored).tally.counts == [1, 0, 0, 1])
    #expect(try world.depot.flags(restored) == ["CLONED"])
    for id in [first, second, third] { try world.expectLevel(id, on: restored) }
  }

  @Test func aPhotoThatRotsAtTheDepotIsAskedForAgain() throws {
    let world = try World()
    let id = try world.device.add(photos: [world.photo(), world.photo(), world.photo()])
    try world.trip()
    let paths = try world.depot.reports.show(id).photos.compactMap(\.path)
    try paths[0].edit { $0[9] ^= 1 }
    try disk.remove(paths[1])
    #expect(try world.depot.checker.check().faults.count == 2)
    #expect(try world.depot.reports.all()[0].missingPhotoCount == 2)
    try world.trip()
    #expect(try world.device.summary(id).label == "2 photos still to arrive")
    #expect(try world.trip().tally.photosStored == 2)
    try world.expectLevel(id)
    #expect(try world.depot.checker.check().faults == [])
  }

  @Test func checkListsEveryFaultOnBothSides() throws {
    let world = try World()
    for _ in 0..<20 { try world.device.add(photos: [world.photo()]) }
    try world.trip()
    #expect(try world.scratch.satchel("depot check")["operations"] == 20.json)
    #expect(try world.scratch.satchel("device check")["photos"] == 20.json)
    try world.scratch.shell(
      """
      sqlite3 depot/depot.sqlite "UPDATE operations SET line = CAST(replace(line, 'good', 'worn') AS BLOB) WHERE number = 1;
        UPDATE operations SET signature = (SELECT signature FROM operations WHERE number = 3) WHERE number = 2;
        UPDATE operations SET status = 'REJECTED' WHERE number = 4; UPDATE ledger SET line = x'7b7d0a' WHERE position = 1"
      sqlite3 device/device.sqlite "UPDATE operations SET sealed_line = x'00' WHERE number = 1; UPDATE operations SET signature = x'00' WHERE number = 2"
      rm "$(find device/photos -type f | tail -1)"
      """)
    func subjects(_ side: String) throws -> [String] {
      try world.scratch.satchel("\(side) check", status: 1).column("faults", "subject").map {
        String($0.prefix { $0 != " " })
      }
    }
    #expect(try subjects("depot") == ["ledger", "ledger", "operation", "operation", "operation"])
    #expect(try subjects("device") == ["operation", "operation", "photo"])
  }

  @Test func aPhotoThatIsGoneForGoodCanBeGivenUp() throws {
    let world = try World()
    let id = try world.device.add(photos: [world.photo()])
    try disk.remove((world.device.folder / "photos").files()[0])
    try world.trip()
    #expect(try world.device.checker.check().faults.count == 1)
    #expect(try world.device.states() == [.pending])
    _ = try world.device.checker.check(givingUp: true)
    #expect(try world.device.states() == [.synced])
    #expect(try world.depot.reports.show(id).report.missingPhotoCount == 1)
  }
}
