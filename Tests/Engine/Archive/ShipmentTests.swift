import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelPlatform
import SatchelStorage
import SatchelTables
import Testing

@testable import SatchelArchive
@testable import SatchelDepot
@testable import SatchelDevice
@testable import TestSupport

/// The trip from a depot to its archive and back, on the embedded engines and on real servers.
@Suite(.failsOnHang) struct ShipmentTests {
  private func pair(_ engines: HeadOffice.Engines) throws -> (World, HeadOffice) {
    let world = try World()
    let office = try HeadOffice(engines)
    try office.trust(world)
    return (world, office)
  }

  private func addReports(_ count: Int, photoBytes: Int, to world: World) throws {
    for _ in 0..<count { try world.device.add(photos: [world.photo(photoBytes)]) }
    try world.trip()
  }

  @Test(.rule("H1"), .rule("H6"), arguments: HeadOffice.Engines.allCases)
  func oneTripBringsAllThatTheLedgerNames(engines: HeadOffice.Engines) throws {
    let (world, office) = try pair(engines)
    try world.assign("A", details: #"{"district": "Hill"}"#)
    let photo = try world.photo(300_000)
    let planned = try world.device.add(assignment: "A", photos: [photo])
    let disputed = try world.conflict()
    _ = try world.depot.reports.show(disputed)
    _ = try world.depot.decisions.decide(
      world.depot.decisions.waiting().list[0].operation.id, .accepted, by: "clerk", reason: "Seen")
    try world.depot.mark(planned, as: .approved)
    let north = try #require(world.depot.accounts.all().first)
    _ = try world.depot.uploads.add(
      PhotoUpload(MemorySource([1]), name: "a"), toReport: "\(planned)", from: north)

    let stick = try office.ship(world)
    #expect(try Set(stick.files().map(\.fileExtension)) == ["shipment", "parity"])
    #expect(try stick.filesContaining(Bytes("north")) == [])
    let result = try office.take(stick)
    #expect(result.outcomes == ["imported"])
    #expect([result.tally.operations, result.tally.photos] == [4, 2])
    #expect(try world.depot.importer.importBundles(under: [stick]).archiveReceipts == 1)

    try office.expectLevel(with: world)
    #expect(try office.rows().rows.count == 2)
    #expect(
      try office.photos(of: world).open(Digest(of: photo.path.bytes)).allBytes() == photo.path.bytes
    )
    #expect(try stick.files() == [])
    let again = try world.depot.shipper.ship(to: stick, for: office.archive.publicKeys)
    #expect([again.entries, again.photos, again.files.count] == [0, 0, 1])
  }

  @Test(.rule("H4"), arguments: HeadOffice.Engines.allCases)
  func onlyATrustedDepotIsTaken(engines: HeadOffice.Engines) throws {
    let world = try World()
    let office = try HeadOffice(engines)
    let stick = try office.ship(world)
    let refused = try office.take(stick)
    #expect(refused.outcomes == ["refused UNKNOWN_DEPOT"])
    #expect(refused.receipts == [])
    #expect(
      failure { try office.archive.depots.trust("SHA256:abc", name: "Hill") }?.code == .inputInvalid
    )

    try office.trust(world)
    #expect(failure { try office.trust(World(seed: 2), as: "hill") }?.code == .alreadyExists)
    #expect(try office.standing().isBehind)
    #expect(try office.take(stick).outcomes == ["imported"])
    #expect(try !office.standing().isBehind)
    office.clock.advance(days: 31)
    #expect(try office.standing().isQuiet)
    _ = try office.archive.depots.revoke("hill")
    #expect(try office.take(stick).outcomes == ["refused UNKNOWN_DEPOT"])
  }

  @Test func nothingIsShippedToKeysThatNobodyVouchedForAndAWrongArchiveIsForgotten() throws {
    let (world, office) = try pair(.embedded)
    _ = try office.ship(world)
    let shipper = world.depot.shipper
    let other = ArchiveKeys(name: "Head office", KeyPair(random: Seeded(5).bytes))
    let fingerprint = other.signingKey.fingerprint
    for typed in [nil, "", office.archive.publicKeys.signingKey.fingerprint] {
      let refusal = failure { try shipper.ship(to: world.stick, for: other, vouchedBy: typed) }
      #expect(refusal?.code == .otherArchive)
      #expect(refusal?.json.description.contains(fingerprint) == false)
    }
    #expect(try world.stick.files() == [] && shipper.archives().count == 1)
    _ = try shipper.ship(to: world.stick, for: other, vouchedBy: fingerprint)
    #expect(try office.take(world.stick).outcomes == ["refused NOT_FOR_THIS_DEPOT"])
    #expect(failure { try shipper.forget("head office") }?.faults.count == 2)
    try world.scratch.satchel("depot forget-archive", fingerprint)
    #expect(try shipper.archives().map(\.keys.id) == [office.archive.id])

    let swapped = office.archive.publicKeys.json.adding(.record(["recipient": other.recipient]))
    #expect(failure { try ArchiveKeys(saved: swapped.line) }?.code == .inputInvalid)
  }

  @Test(.rule("H2"), arguments: HeadOffice.Engines.allCases)
  func smallSticksGoOnFromEachOtherInAnyOrder(engines: HeadOffice.Engines) throws {
    let (world, office) = try pair(engines)
    try addReports(6, photoBytes: 60_000, to: world)
    var sticks: [Path] = []
    var remaining = Int.max
    while remaining > 0 {
      try sticks.append(world.newStick())
      let result = try world.depot.shipper.ship(
        to: sticks[sticks.count - 1], for: office.archive.publicKeys,
        vouchedBy: office.archive.publicKeys.signingKey.fingerprint,
        options: ExportOptions(maxBytes: 200_000))
      #expect(result.bytes <= 200_000)
      try #require(result.remaining < remaining)
      remaining = result.remaining
    }
    try #require(sticks.count == 3)

    #expect(try office.take(sticks[1]).outcomes == ["refused SHIPMENT_EARLY"])
    #expect(try office.standing().entriesBehind > 0)
    let result = try office.take(sticks[2], sticks[1], sticks[0])
    #expect(Set(result.outcomes) == ["imported"])
    #expect(try office.take(sticks[0]).tally.entries == 0)
    // The receipts come back in the wrong order too.
    for stick in sticks { _ = try world.depot.importer.importBundles(under: [stick]) }
    try office.expectLevel(with: world)
  }

  @Test(.rule("H1")) func whatIsLostGoesAgainAndWhatIsOnTheStickDoesNot() throws {
    let (world, office) = try pair(.embedded)
    try addReports(2, photoBytes: 5000, to: world)
    _ = try office.ship(world)
    _ = try office.ship(world, to: world.stick)
    try addReports(1, photoBytes: 5000, to: world)
    let more = try world.depot.shipper.ship(to: world.stick, for: office.archive.publicKeys)
    #expect(more.photos == 1)
    #expect(
      try world.depot.shipper.ship(to: world.stick, for: office.archive.publicKeys).files == [])
    #expect(try office.take(world.stick).tally.photos == 3)
    // Its receipt is lost.
    #expect(try office.trip(world).tally.photos == 0)
    try office.expectLevel(with: world)
  }

  @Test(.rule("H3")) func aPhotoThatCannotTravelHoldsNothingElseBack() throws {
    let (world, office) = try pair(.embedded)
    let rotten = try world.photo(2000)
    try world.device.add(photos: [world.photo(400_000), rotten])
    try addReports(1, photoBytes: 1000, to: world)
    let file = try #require(world.depot.photos.readableFile(of: Digest(of: rotten.path.bytes)))
    try file.zero(0..<10)
    let result = try world.depot.shipper.ship(
      to: world.stick, for: office.archive.publicKeys,
      vouchedBy: office.archive.publicKeys.signingKey.fingerprint,
      options: ExportOptions(maxBytes: 200_000))
    #expect(result.warnings.map(\.code) == [.mediumFull, .storeDamaged])
    #expect([result.photos, result.remaining] == [1, 1])
    try office.take(world.stick)
    #expect(try [office.standing().missingPhotos, office.rows().rows.count] == [2, 2])

    _ = try world.depot.importer.importBundles(under: [world.stick])
    try file.put(rotten.path.bytes)
    let cursor = try office.rows().result.cursor
    #expect(try office.trip(world).tally.photos == 2)
    #expect(try office.rows(since: cursor).rows.count == 1)
    try office.expectLevel(with: world)
  }

  @Test(.rule("H5"), arguments: HeadOffice.Engines.allCases)
  func damageIsMendedOrAskedForAgain(engines: HeadOffice.Engines) throws {
    let (world, office) = try pair(engines)
    try addReports(4, photoBytes: 200_000, to: world)
    let bare = try office.ship(world, options: ExportOptions(parityPercent: 0))
    try bare.files("shipment")[0].zero(500_000..<500_100)
    #expect(try office.take(bare).outcomes == ["partial FILE_DAMAGED"])
    _ = try world.depot.importer.importBundles(under: [bare])
    #expect(try office.standing().missingPhotos == 1)

    let stick = try office.ship(world)
    #expect(try stick.files("shipment")[0].bytes.count < 250_000)
    try stick.files("shipment")[0].zero(100_000..<100_100)
    #expect(try office.take(stick).outcomes == ["repaired"])
    _ = try world.depot.importer.importBundles(under: [stick])
    try office.expectLevel(with: world)
  }

  /// Each is signed by the depot's real key.
  @Test(.rule("H4"), arguments: HeadOffice.Engines.allCases)
  func whatADepotHasAlteredIsNotTaken(engines: HeadOffice.Engines) throws {
    let (world, office) = try pair(engines)
    try world.device.add(#"{"condition": "failed"}"#)
    try world.trip()
    let original = try office.ship(world).files("shipment")[0]
    let identity = try KeyPair(inStore: office.archive.folder, disk).identity
    let container = try ContainerReader(disk.open(original), key: .identity(identity))
    func altered(_ member: String, _ change: (String) -> String) throws -> [String] {
      let members = try container.manifest.members.enumerated().map { index, entry in
        let bytes = try container.cursor().bytes(ofMember: index)
        return OutboundMember(
          name: entry.name, content: entry.name == member ? Bytes(change(bytes.text)) : bytes)
      }
      let forged = try ContainerWriter(
        container.manifest, members: members, signedBy: world.depot.identity.keys.signing,
        for: .recipient(identity.recipient))
      let stick = try world.newStick()
      try disk.write(stick / "a.shipment") { try forged.write(random: world.random.bytes, to: $0) }
      return try office.take(stick).outcomes
    }
    #expect(
      try altered("ledger/0001.jsonl") { $0.replacing("ACCEPTED", with: "REJECTED") } == [
        "refused SIGNATURE_INVALID"
      ])
    #expect(try office.standing().current.length == 0)

    let line = try world.depot.store.read { try $0.operation(number: 1).signed().line }
    let byDepot = world.depot.identity.keys.signing.sign(line, as: .operation).base64 + "\n"
    #expect(try altered("operations/0001.sigs") { _ in byDepot } == ["partial SIGNATURE_INVALID"])
    _ = try altered("operations/0001.jsonl") { $0.replacing("failed", with: "good") }
    let table = try office.rows()
    #expect(table.rows == [])
    #expect(table.result.warnings.map(\.code) == [.fileDamaged])
    #expect(try office.standing().missingRecords == 1)

    try office.trip(world)
    try office.expectLevel(with: world)
  }

  @Test(.rule("H9"), arguments: HeadOffice.Engines.allCases)
  func aCheckFindsWhatHasChangedAndTheNextTripsMendIt(engines: HeadOffice.Engines) throws {
    let (world, office) = try pair(engines)
    let photo = try world.photo()
    let ids = try (0..<4).map { try world.device.add(photos: $0 == 0 ? [photo] : []) }
    try world.trip()
    try office.trip(world)
    try office.photos(of: world).remove(Digest(of: photo.path.bytes))
    try office.tamper("DELETE FROM operations WHERE report = ?1", ids[0])
    try office.tamper("UPDATE operations SET answers = '{}' WHERE report = ?1", ids[1])
    try office.tamper("UPDATE operations SET signature = hash WHERE report = ?1", ids[2])
    try office.tamper("UPDATE reports SET review = 'void' WHERE id = ?1", ids[3])

    #expect(try office.archive.checker.check().faults.count == 5)
    try office.trip(world)
    #expect(try office.trip(world).tally.operations == 3)
    try office.expectLevel(with: world)

    try office.tamper(
      "UPDATE entries SET line = (SELECT line FROM entries WHERE position = 1) WHERE position = 2")
    #expect(
      try office.archive.checker.check().faults.map {
        $0.reason.contains("not the one that the depot signed")
      } == [true])
  }

  @Test(.rule("H6")) func anArchiveThatIsRestoredIsFilledAgain() throws {
    let (world, office) = try pair(.embedded)
    let copy = try world.snapshot(office.archive.folder)
    for _ in 0..<3 {
      try addReports(1, photoBytes: 1000, to: world)
      try office.trip(world)
    }
    office.archive = try office.open(copy)
    #expect(try office.trip(world).outcomes == ["refused SHIPMENT_EARLY"])
    #expect(try office.trip(world).tally.photos == 3)
    try office.expectLevel(with: world)
  }

  @Test(.rule("H6")) func aFileThatCameEarlyDoesNotStandForWhatARestoredArchiveLacks() throws {
    let (world, office) = try pair(.embedded)
    try addReports(1, photoBytes: 400_000, to: world)
    func trip() throws {
      try office.take(
        office.ship(world, to: world.stick, options: ExportOptions(maxBytes: 200_000)))
      _ = try world.depot.importer.importBundles(under: [world.stick])
    }
    try trip()
    let copy = try world.snapshot(office.archive.folder)
    try addReports(1, photoBytes: 1000, to: world)
    try trip()
    let cursor = try office.rows().result.cursor
    office.archive = try office.open(copy)
    office.clock.advance(days: 1)
    try addReports(1, photoBytes: 1000, to: world)
    for _ in 0..<2 { try trip() }
    #expect(try office.rows().rows.count == 3)
    #expect(try office.rows(since: cursor).rows.count == 2)
  }

  @Test(.rule("H3")) func aFormThatComesLateBringsItsReportsIntoTheNextTable() throws {
    let (world, office) = try pair(.embedded)
    let other = World.form.replacing(#""pump""#, with: #""other""#)
    _ = try world.depot.forms.add(Bytes(other))
    try addReports(1, photoBytes: 1000, to: world)
    _ = try world.depot.store.write {
      try $0.writer.run("UPDATE forms SET text = x'00' WHERE id = 'pump'")
    }
    world.depot = try world.open(depot: world.depot.folder)
    try office.trip(world)
    let cursor = try office.rows(of: "other").result.cursor
    _ = try world.depot.forms.add(Bytes(World.form))
    try office.trip(world)
    #expect(try office.rows(since: cursor).rows.count == 1)
    try office.expectLevel(with: world)
  }

  @Test(.rule("H5"), arguments: FaultyDisk.Fault.allCases)
  func aReceiptNeverTellsOfMoreThanAFailingDiskHolds(fault: FaultyDisk.Fault) throws {
    let world = try World(inMemory: true)
    let office = try HeadOffice(.embedded, inMemory: true)
    try office.trust(world)
    try addReports(1, photoBytes: 1000, to: world)
    let shipped = try office.ship(world)
    let empty = try world.snapshot(office.archive.folder)
    for step in 0... {
      let faulty = FaultyDisk(fault, atStep: step)
      let folder = try empty.copy(to: world.unique("archive"))
      let stick = try shipped.copy(to: world.unique("stick"))
      _ = try? office.open(folder, on: faulty).importer.importShipments(under: [stick])
      if fault == .powerCut { try faulty.dropUnflushed() }
      office.archive = try office.open(folder)
      let check = try office.archive.checker.check()
      #expect(check.faults == [], "step \(step)")
      #expect(
        try stick.files("archive-receipt").isEmpty || check.photos + check.operations == 2,
        "step \(step)")
      try office.take(stick)
      #expect(try office.rows().rows.count == 1, "step \(step)")
      #expect(try !office.standing().isBehind, "step \(step)")
      if !faulty.hasFailed { break }
    }
  }
}
