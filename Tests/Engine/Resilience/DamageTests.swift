import SatchelApp
import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelDevice
import SatchelFormat
import SatchelParity
import SatchelPlatform
import Testing

@testable import TestSupport

@Suite(.failsOnHang) struct DamageTests {
  enum Damage: CaseIterable {
    case longRun, scatteredHoles, evenlySpacedHoles, firstBlock, cutOffTail, paddedTail

    func apply(to path: Path, random: Seeded) throws {
      try path.edit { bytes in
        func hole(_ start: Int, _ count: Int = 4096) {
          bytes.replaceSubrange(start..<start + count, with: Bytes(repeating: 0, count: count))
        }
        switch self {
        case .longRun: hole(random.below(bytes.count * 9 / 10), bytes.count * 4 / 100)
        case .scatteredHoles: for _ in 0..<20 { hole(random.below(bytes.count - 4096)) }
        case .evenlySpacedHoles: for index in 0..<20 { hole(100 + index * 4096 * 25 * 9) }
        case .firstBlock: hole(0)
        case .cutOffTail: bytes.removeLast(bytes.count * 3 / 100)
        case .paddedTail: bytes += Bytes(repeating: 0, count: 3000)
        }
      }
    }
  }

  private func exportPhotos(_ count: Int, of size: Int, parity: Int = 5, in world: World) throws
    -> Path
  {
    _ = try world.device.adder.add(
      (0..<count).map { _ in
        NewReport(
          .form("pump"), edits: [.set(field: "condition", text: "good")],
          photos: [try world.photo(size)])
      })
    return try world.device.exporter.export(
      to: world.stick, options: ExportOptions(parityPercent: parity)
    )
    .files[0]
  }

  @Test(.rule("F2"), arguments: Damage.allCases) func parityRepairsALargeBundle(damage: Damage)
    throws
  {
    let world = try World()
    let bundle = try exportPhotos(40, of: 500_000, in: world)
    #expect(try (bundle + ".parity").bytes.count * 1000 / bundle.bytes.count <= 55)
    try damage.apply(to: bundle, random: world.random)
    let before = Digest(of: try bundle.bytes)
    let result = try world.depot.importer.importBundles(under: [world.stick])
    #expect(result.files.map(\.status) == [.repaired])
    #expect(result.tally.accepted == 40)
    #expect(result.tally.photosStored == 40)
    #expect(try Digest(of: bundle.bytes) == before)
    #expect(try world.device.receiver.receive(from: [world.stick]).counts[.synced] == 40)
  }

  @Test(arguments: [20_000_000, 20_480_001, 52_428_801])
  func aRunOfFourPerCentIsRepairedWhereverItFalls(size: Int) throws {
    let scratch = try Scratch()
    let random = Seeded(size)
    let codec = Parity()
    let original = random.bytes(size)
    var parity = Bytes()
    try codec.writeParity(for: MemorySource(original), sha256: Digest(of: original), percent: 5) {
      parity += $0
    }
    #expect(parity.count <= codec.paritySize(forFileOf: size, percent: 5))
    for start in [0, size - size / 25] + (0..<4).map({ _ in random.below(size - size / 25) }) {
      var damaged = original
      damaged.replaceSubrange(
        start..<start + size / 25, with: Bytes(repeating: 255, count: size / 25))
      let mended = try #require(
        try codec.repair(
          MemorySource(damaged), parity: MemorySource(parity),
          spool: Spool(in: scratch.path, Environment())))
      #expect(try Digest(reading: mended) == Digest(of: original))
    }
  }

  @Test func smallBundlesAndReceiptsAreProtectedEvenWhenRenamed() throws {
    let world = try World()
    let bundle = try exportPhotos(1, of: 10, in: world)
    try bundle.zero(0..<4096)
    try disk.rename(bundle, to: bundle.folder / "renamed.satchel", replacing: false)
    let result = try world.depot.importer.importBundles(under: [world.stick])
    #expect(result.files.map(\.status) == [.repaired])
    // One bit in the key share makes it look like a receipt for someone else.
    try result.receipts[0].edit { $0[40] = $0[40] == 65 ? 66 : 65 }
    #expect(try world.device.receiver.receive(from: [world.stick]).counts[.synced] == 1)
  }

  @Test(arguments: ["missing", "noise", "cut", "false"], [true, false])
  func badParityDoesNoHarm(kind: String, isDamaged: Bool) throws {
    let world = try World()
    let bundle = try exportPhotos(10, of: 200_000, in: world)
    let parity = bundle + ".parity"
    switch kind {
    case "missing": try disk.remove(parity)
    case "noise": try parity.edit { $0 = world.random.bytes($0.count) }
    case "cut": try parity.edit { $0.removeLast($0.count - 500) }
    default:
      // True parity for a file that differs in a block that is sound.
      var other = try bundle.bytes
      var bytes = Bytes()
      other[500_000] ^= 1
      other.replaceSubrange(1_000_000..<1_004_096, with: world.random.bytes(4096))
      try Parity().writeParity(for: MemorySource(other), sha256: Digest(of: other), percent: 5) {
        bytes += $0
      }
      try parity.put(bytes)
    }
    if isDamaged { try bundle.zero(1_000_000..<1_004_096) }
    let result = try world.depot.importer.importBundles(under: [world.stick])
    #expect(result.files.map(\.status) == [isDamaged ? .partial : .imported])
    #expect(result.tally.accepted == 10)
    #expect(
      isDamaged ? (8...9).contains(result.tally.photosStored) : result.tally.photosStored == 10)
  }

  @Test(arguments: [0..<512, 900_000..<904_096], [0, 5]) func aReadErrorIsDamageAndNotTheEnd(
    range: Range<Int>, parity: Int
  ) throws {
    let world = try World()
    _ = try exportPhotos(10, of: 200_000, parity: parity, in: world)
    let depot = try world.open(depot: world.depot.folder) {
      $0.files = FaultyDisk(unreadable: ("satchel", range))
    }
    let expected: ImportedFile.Status =
      parity > 0 ? .repaired : range.lowerBound == 0 ? .refused : .partial
    #expect(
      try depot.importer.importBundles(under: [world.stick]).files.map(\.status) == [expected])
  }

  @Test(.rule("F2")) func withNoParityAHoleCostsAtMostTwoPhotosAndOnlyThoseGoAgain() throws {
    let world = try World()
    let bundle = try exportPhotos(40, of: 512 << 10, parity: 0, in: world)
    let start = try bundle.bytes.count / 10
    try bundle.zero(start..<start + 4096)
    let result = try world.depot.importer.importBundles(under: [world.stick])
    let lost = 40 - result.tally.photosStored
    #expect(result.files.map(\.status) == [.partial])
    #expect(result.tally.accepted == 40)
    #expect((1...2).contains(lost))
    #expect(try world.device.receiver.receive(from: [world.stick]).counts[.pending] == lost)
    let again = try world.device.exporter.export(to: world.stick)
    #expect((again.operations, again.photos) == (0, lost))
  }

  @Test(.rule("F2")) func operationsAreUsedUpToTheFirstBadPage() throws {
    let world = try World()
    let id = try world.device.add(
      JSONValue.record(["condition": "good", "note": String(repeating: "x", count: 700_000)])
        .description)
    for flow in 1...2 { try world.device.change(id, #"{"flow": \#(flow)}"#) }
    try world.device.exporter.export(to: world.stick, options: ExportOptions(parityPercent: 0))
      .files[0]
      .zero(1_000_000..<1_000_010)
    #expect(
      try world.depot.importer.importBundles(under: [world.stick]).tally.counts == [1, 0, 0, 0])
    _ = try world.device.receiver.receive(from: [world.stick])
    #expect(try world.trip().tally.counts == [2, 0, 0, 0])
  }

  @Test func aReportWithOneOfThreePhotosMissingStaysPendingAndSendsOnlyThatOne() throws {
    let world = try World()
    let id = try world.device.add(photos: (0..<3).map { _ in try world.photo(300_000) })
    try world.device.exporter.export(to: world.stick, options: ExportOptions(parityPercent: 0))
      .files[0]
      .zero(450_000..<450_010)
    _ = try world.depot.importer.importBundles(under: [world.stick])
    _ = try world.device.receiver.receive(from: [world.stick])
    let summary = try world.device.summary(id)
    #expect(summary.state == .pending)
    #expect(summary.revision == 1)
    #expect(summary.label == "1 photo still to arrive")
    #expect(try world.depot.overview.status().missingPhotoCount == 1)
    let again = try world.device.exporter.export(to: world.stick)
    #expect((again.operations, again.photos) == (0, 1))
    try world.trip()
    try world.expectLevel(id)
  }

  @Test func aCourierTestsAndRepairsAStickWithNoKeys() throws {
    let world = try World()
    let bundle = try exportPhotos(4, of: 200_000, in: world)
    let scratch = world.scratch
    let original = try bundle.bytes
    #expect(try scratch.satchel("media check stick").column("files", "status") == ["whole"])
    try bundle.zero(5000..<9000)
    #expect(
      try scratch.satchel("media check stick", status: 3).column("files", "repairable") == ["true"])
    try scratch.satchel("media check stick --repair-to mended", status: 3)
    #expect(try (scratch.path / "mended" / bundle.name).bytes == original)
    #expect(try bundle.bytes != original)
    #expect(try scratch.satchel("media check mended").column("files", "parity") == ["whole"])
    try bundle.zero(5000..<400_000)
    #expect(
      try scratch.satchel("media check stick", status: 3).column("files", "repairable") == ["false"]
    )
  }
}
