import Foundation
import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelDevice
import SatchelFormat
import SatchelPlatform
import SatchelStorage
import Synchronization
import Testing

@testable import TestSupport

@Suite(.failsOnHang) struct ImportTests {
  enum Spoilt: CaseIterable {
    case alteredAnswer, alteredPhoto, alteredManifest, addedMember, strangersSignature, strangersKey
    case otherDepot, cutOff, empty, receipt, wrongKind, tooNew
  }

  @Test(.rule("F1"), arguments: Spoilt.allCases)
  func aFileThatCannotBeTrustedChangesNothingAndBlocksNoOther(kind: Spoilt) throws {
    let world = try World()
    let south = try world.enrol("south")
    try world.trip(south)
    try south.add(
      #"{"condition": "good", "note": "MARKER"}"#,
      photos: [NewPhoto(world.scratch.file("photo", "PHOTO BYTES"))])
    let (bytes, code, words) = try spoil(south, kind, world)
    try world.scratch.file("stick/a.satchel", bytes)
    let good = try world.device.add()
    _ = try world.device.exporter.export(to: world.stick)

    let result = try world.depot.importer.importBundles(under: [world.stick])
    let problem = try #require(result.files.first { $0.status == .refused }?.problem)
    #expect(problem.code == code, "\(problem)")
    #expect(problem.message.contains(words), "\(problem)")
    #expect(result.files.count == 2)
    #expect(result.leftSomething)
    #expect(result.receipts.count == 1)
    #expect(try world.depot.reports.all().map(\.id) == [good])
    #expect(try (world.depot.folder / "photos").files().isEmpty)
  }

  private func spoil(_ device: DeviceEngine, _ kind: Spoilt, _ world: World) throws -> (
    Bytes, ErrorCode, String
  ) {
    let sealed = try device.exporter.export(to: world.newStick()).files[0].bytes
    let plain = try decrypt(
      sealed, with: .identity(KeyPair(inStore: world.depot.folder, disk).identity))
    func altered(_ old: String, _ new: String) throws -> Bytes {
      try encrypt(
        plain.replacing(Bytes(old), with: Bytes(new), maxReplacements: 1),
        for: .recipient(world.depot.recipient))
    }
    let forger = try Forger(world, as: device)
    let stranger = SigningKey(random: world.random.bytes)
    switch kind {
    case .alteredAnswer:
      return (
        try altered("MARKER", "MARKED"), .signatureInvalid, "operations/0001.jsonl is not what"
      )
    case .alteredPhoto:
      return (
        try altered("PHOTO BYTES", "OTHER BYTES"), .signatureInvalid,
        "is not what its sender signed"
      )
    case .alteredManifest:
      return (
        try altered(#""account":"south""#, #""account":"north""#), .signatureInvalid,
        "manifest is not signed"
      )
    case .addedMember:
      return (
        try encrypt(plain + plain, for: .recipient(world.depot.recipient)), .signatureInvalid,
        "did not sign"
      )
    case .strangersSignature:
      return (
        try forger.bundle(signedBy: stranger).files()[0].bytes, .signatureInvalid,
        "manifest is not signed"
      )
    case .strangersKey:
      forger.header.sender = stranger.publicKey
      return (
        try forger.bundle(signedBy: stranger).files()[0].bytes, .unknownDevice, "unknown device"
      )
    case .otherDepot:
      let other = try World(seed: 2)
      return (
        try other.device.exporter.export(to: other.stick).files[0].bytes, .notForThisDepot,
        "someone else"
      )
    case .cutOff: return (Bytes(sealed.dropLast(100)), .fileDamaged, "cut off")
    case .empty: return ([], .fileDamaged, "empty")
    case .receipt:
      return (
        try world.depot.receipts.write(to: world.newStick()).receipts[0].bytes, .notForThisDepot,
        "is a receipt"
      )
    case .wrongKind:
      return (
        try (device.folder / "device.recovery").bytes, .notForThisDepot, "another kind of file"
      )
    case .tooNew:
      return (
        try forger.bundle(manifest: forger.header.manifest(adding: json(#"{"v": 2}"#))).files()[0]
          .bytes, .formatTooNew, "format 2"
      )
    }
  }

  @Test func unknownFieldsAndListedMembersAreIgnoredAndNeverBecomePaths() throws {
    let world = try World()
    let forger = try Forger(world, as: world.device)
    let line = try JSONValue(parsing: forger.operation().line()).adding(json(#"{"later": 1}"#)).line
    let extra = ["../../escape", "photos/../../../escape", "later/0001.jsonl"].map {
      OutboundMember(name: $0, content: [1])
    }
    let stick = try forger.bundle(
      lines: [forger.signed(line)], extra: extra,
      manifest: forger.header.manifest(adding: json(#"{"later": 1}"#)))
    #expect(try world.depot.importer.importBundles(under: [stick]).tally.counts == [1, 0, 0, 0])
    #expect(try !world.scratch.path.files().contains { $0.name == "escape" })
  }

  @Test(.rule("F3")) func desktopFilesLoopsAndPipesArePassedOverAndRenamedFilesImport() throws {
    let world = try World()
    try world.device.add()
    let bundle = try world.device.exporter.export(to: world.stick).files[0]
    try world.scratch.shell(
      """
      cd stick; mkdir -p 'System Volume Information' DCIM/deep; echo x > 'System Volume Information/a.satchel'
      echo x > satchel/._\(bundle.name); echo x > DCIM/beach.jpg; echo x > satchel/.satchel-1234.tmp
      ln -s .. DCIM/loop; ln -s /nowhere gone.satchel; mkfifo pipe.satchel; mkdir folder.satchel
      echo diary | age -r age1zvkyg2lqzraa2lnjvqej32nkuu0ues2s82hzrye869xeexvn73equnujwj > diary.age
      cp \(bundle) $'DCIM/deep/FILE\\xff01.CHK'; mv \(bundle) 'satchel/COPY OF IT.SATCHEL'
      """)
    let result = try world.depot.importer.importBundles(under: [world.stick, world.stick])
    #expect(result.files.map(\.status) == [.imported, .imported])
    #expect(result.tally.counts == [1, 0, 0, 1])
    #expect(result.warnings == [])
    #expect(try world.device.receiver.receive(from: [world.stick]).counts[.synced] == 1)
    #expect(!disk.exists(world.stick / "satchel/COPY OF IT.SATCHEL"))
    #expect(disk.exists(world.stick / "diary.age"))
  }

  @Test(.rule("F4")) func lowerExportNumbersGoFirstAndNeverUpdateTheVersion() throws {
    let world = try World()
    let forger = try Forger(world, as: world.device)
    let sticks = try [3, 1, 2].map { number in
      forger.header.exportNumber = number
      forger.header.appVersion = "\(number).0.0"
      return try forger.bundle(lines: [])
    }
    #expect(
      try world.depot.importer.importBundles(under: sticks).files.map(\.medium) == [
        sticks[1], sticks[2], sticks[0],
      ])
    _ = try world.depot.importer.importBundles(under: [sticks[1]])
    #expect(try world.depot.devices.all().map(\.appVersion) == ["3.0.0"])
  }

  @Test func ofFiveReportsWhoseSecondIsRejectedFourAreConfirmed() throws {
    let world = try World()
    _ = try world.depot.forms.add(Bytes(#"{"id": "well", "version": 1, "schema": true}"#))
    let reports = ["pump", "well", "pump", "pump", "pump"].map {
      NewReport(.form($0), edits: [.patch(.record(["condition": "good"]))])
    }
    _ = try world.device.adder.add(reports)
    _ = try world.depot.forms.retire("well", version: 1, isConfirmed: true)
    #expect(try world.trip().tally.counts == [4, 0, 1, 0])
    #expect(try world.device.states() == [.synced, .rejected, .synced, .synced, .synced])
    #expect(try world.device.exporter.export(to: world.stick).operations == 0)
  }

  @Test func aDryRunGivesTheVerdictsAndChangesNothing() throws {
    let world = try World()
    let id = try world.device.add(photos: [world.photo()])
    _ = try world.device.exporter.export(to: world.stick)
    try world.device.change(id, #"{"flow": 1}"#)
    _ = try world.device.exporter.export(to: world.stick)
    let before = (try world.depot.overview.status().checkpoint, try world.stick.files())
    let dry = try world.depot.importer.importBundles(
      under: [world.stick], options: ImportOptions(isDryRun: true))
    #expect(try before == (world.depot.overview.status().checkpoint, world.stick.files()))
    #expect(try (world.depot.folder / "photos").files().isEmpty)
    #expect(try dry.tally == world.depot.importer.importBundles(under: [world.stick]).tally)
    #expect(dry.tally.counts == [2, 0, 0, 1])
  }

  @Test func aStoppedImportKeepsItsPhotosAndTheRerunStoresOnlyTheRest() throws {
    let world = try World()
    let ids = try (0..<4).map { _ in try world.device.add(photos: [world.photo(5_000_000)]) }
    _ = try world.device.exporter.export(to: world.stick)
    let shouldStop = Mutex(false)
    let depot = try world.open(depot: world.depot.folder) {
      $0.progress = { event in if event.done > 5_000_000 { shouldStop.withLock { $0 = true } } }
      $0.isCancelled = { shouldStop.withLock { $0 } }
    }
    #expect(failure { try depot.importer.importBundles(under: [world.stick]) } == .cancelled)
    #expect(try world.depot.reports.all().isEmpty)
    #expect(try world.stick.files("receipt").isEmpty)
    #expect(try world.depot.importer.importBundles(under: [world.stick]).tally.photosStored == 2)
    _ = try world.device.receiver.receive(from: [world.stick])
    for id in ids { try world.expectLevel(id) }
  }
}
