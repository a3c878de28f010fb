import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelDevice
import SatchelFormat
import SatchelPlatform
import Testing

@testable import TestSupport

@Suite(.failsOnHang) struct ExportTests {
  @Test(.rule("X1")) func anExportCarriesAllThatIsUnansweredAndNothingThatIsHeld() throws {
    let world = try World()
    let held = try world.photo()
    try world.device.add(photos: [held])
    try world.trip()
    try world.device.add(photos: [held, world.photo()])
    for _ in 0..<2 {
      let result = try world.device.exporter.export(to: world.newStick())
      #expect((result.operations, result.photos) == (1, 1))
    }
  }

  @Test(.rule("X2")) func whatTheStickHasWholeIsLeftOut() throws {
    let world = try World()
    let id = try world.device.add(photos: [world.photo()])
    let first = try world.device.exporter.export(to: world.stick).files[0]
    try world.device.add()
    #expect(try world.device.exporter.export(to: world.stick).operations == 1)
    // The report's earlier operation goes again with its new one (X1), but its photo does not.
    try world.device.change(id, #"{"flow": 1}"#)
    let third = try world.device.exporter.export(to: world.stick)
    #expect((third.operations, third.photos) == (2, 0))
    try first.edit { $0[300] ^= 1 }
    #expect(try world.device.exporter.export(to: world.stick).photos == 1)
  }

  @Test(.rule("X3")) func neverExportedReportsGoFirstThenTheLeastRecentlyExported() throws {
    let world = try World()
    let ids = try (0..<3).map { _ in try world.device.add(photos: [world.photo(100_000)]) }
    func exportOne() throws -> [ReportID] {
      let stick = try world.newStick()
      let depot = try world.open(depot: world.snapshot(world.depot.folder))
      let result = try world.device.exporter.export(
        to: stick, options: ExportOptions(maxBytes: 150_000))
      #expect(result.remainingReportCount >= 2)
      #expect(try stick.files().reduce(0) { try $0 + $1.bytes.count } <= 150_000)
      _ = try depot.importer.importBundles(under: [stick])
      return try depot.reports.all().map(\.id)
    }
    #expect(try exportOne() + exportOne() == [ids[0], ids[1]])
    let late = try world.device.add(photos: [world.photo(100_000)])
    #expect(try exportOne() + exportOne() + exportOne() == [ids[2], late, ids[0]])
  }

  @Test(.rule("X3")) func aReportLargerThanTheStickCrossesInSeveralTrips() throws {
    let world = try World()
    let id = try world.device.add(photos: (0..<5).map { _ in try world.photo(100_000) })
    try world.device.add()
    var labels: [String] = []
    for _ in 0..<3 {
      _ = try world.device.exporter.export(
        to: world.stick, options: ExportOptions(maxBytes: 260_000))
      _ = try world.depot.importer.importBundles(under: [world.stick])
      _ = try world.device.receiver.receive(from: [world.stick])
      labels.append(try world.device.reports.all().map(\.label).joined(separator: ", "))
    }
    #expect(
      labels == [
        "3 photos still to arrive, Confirmed", "1 photo still to arrive, Confirmed",
        "Confirmed, Confirmed",
      ])
    try world.expectLevel(id)
  }

  @Test(.rule("X3")) func aPhotoThatCannotBeReadBlocksNothingElse() throws {
    let world = try World()
    let photo = try world.photo()
    let spoilt = try world.device.add(photos: [photo, world.photo()])
    let fine = try world.device.add(photos: [world.photo()])
    try #require(world.device.reports.show(spoilt).paths[Digest(of: photo.path.bytes)]).edit {
      $0[0] ^= 1
    }
    let result = try world.device.exporter.export(to: world.stick)
    #expect((result.operations, result.photos, result.remainingReportCount) == (2, 2, 1))
    #expect(result.warnings.map(\.code) == [.photoUnreadable])
    try world.trip()
    try world.expectLevel(fine)
    #expect(try world.device.summary(spoilt).state == .pending)
    #expect(try world.device.checker.check().faults.count == 1)
    try world.device.change(spoilt, "{}", photos: [photo])
    try world.trip()
    try world.expectLevel(spoilt)
  }

  @Test(.rule("X3")) func muchWorkBecomesSeveralBundlesThatEachStandAlone() throws {
    let world = try World()
    let edit = AnswerEdit.patch(
      .record(["condition": "good", "note": String(repeating: "x", count: 900_000)]))
    _ = try world.device.adder.add(
      Array(repeating: NewReport(.form("pump"), edits: [edit]), count: 20))
    let files = try world.device.exporter.export(to: world.stick).files
    #expect(
      try files.reversed().map {
        try world.depot.importer.importBundles(under: [$0]).tally.accepted
      } == [
        2, 18,
      ])
  }

  @Test(.rule("X4")) func withNothingToSendACheckInReplacesTheLastOne() throws {
    let world = try World()
    let files = try (0..<3).flatMap { _ in try world.device.exporter.export(to: world.stick).files }
    #expect(try world.stick.files() == [files[2], files[2] + ".parity"])
    try world.assign("A")
    _ = try world.depot.importer.importBundles(under: [world.stick])
    _ = try world.device.receiver.receive(from: [world.stick])
    #expect(try world.device.assignments.all().count == 1)
  }

  @Test(.rule("X5")) func fiveExportsWithNoVerdictAskForAttention() throws {
    let world = try World()
    let id = try world.device.add()
    let flags = try (0..<6).map { _ in
      #expect(try world.device.exporter.export(to: world.newStick()).operations == 1)
      return try world.device.overview.status().reportsNeedingAttention.map(\.id) == [id]
    }
    #expect(flags == [false, false, false, false, true, true])
  }

  @Test(.rule("X6")) func aMissingFolderMeansThatTheStickIsNotThere() throws {
    let world = try World()
    #expect(
      failure { try world.device.exporter.export(to: world.stick / "absent") }?.code
        == .mediumMissing)
    #expect(try disk.list(world.stick).isEmpty)
    try world.scratch.shell("mkdir elsewhere; ln -s ../elsewhere stick/satchel")
    #expect(failure { try world.device.exporter.export(to: world.stick) }?.code == .alreadyExists)
  }

  @Test func aFileThatDoesNotReadBackIsNotSaved() throws {
    let world = try World()
    let id = try world.device.add()
    let device = try world.open(device: world.device.folder) {
      $0.files = FaultyDisk(corruptsReadBack: true)
    }
    #expect(failure { try device.exporter.export(to: world.stick) }?.code == .fileDamaged)
    #expect(try world.stick.files().isEmpty)
    #expect(try device.summary(id).label == "Queued")
  }

  @Test(.rule("X3")) func aReportWithManyLargeVersionsIsNotRepeatedForEachPhoto() throws {
    let world = try World(inMemory: true)
    let answers = JSONValue.record([
      "condition": "good", "note": String(repeating: "x", count: 950_000),
    ])
    let id = try world.device.add(
      answers.description, photos: (0..<5).map { _ in try world.photo() })
    for flow in 0..<17 { try world.device.change(id, #"{"flow": \#(flow)}"#) }
    let options = ExportOptions(maxBytes: 20_000_000, parityPercent: 0)
    let result = try world.device.exporter.export(to: world.stick, options: options)
    #expect(result.files.count == 1)
    #expect(result.photos == 5)
    #expect(result.bytes <= 20_000_000)
  }
}
