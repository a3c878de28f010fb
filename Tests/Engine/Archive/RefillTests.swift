import SatchelApp
import SatchelCore
import SatchelCrypto
import SatchelEvidence
import SatchelFormat
import SatchelPlatform
import SatchelStorage
import Testing

@testable import SatchelArchive
@testable import SatchelDepot
@testable import SatchelDevice
@testable import TestSupport

/// A head office gives a restored depot back what it has lost.
@Suite(.failsOnHang) struct RefillTests {
  private let world: World
  private let backup: Path

  init() throws {
    world = try World(inMemory: true)
    try world.device.add()
    try world.trip()
    backup = world.scratch.path / "backup"
    _ = try world.depot.backups.backUp(to: backup)
  }

  private func office(_ engines: HeadOffice.Engines = .embedded) throws -> HeadOffice {
    let office = try HeadOffice(engines)
    try office.trust(world)
    return office
  }

  private func restore() throws {
    world.depot = try DepotCreator(in: world.unique("new"), environment: world.depotEnvironment)
      .restore(from: backup).depot.equipped(with: .all)
  }

  private func table() throws -> [String] {
    try world.depot.reports.all().map {
      try
        "\($0.id) \($0.revision ?? 0) \($0.review) \($0.missingPhotoCount) \(world.depot.payload($0.id) ?? .null)"
    }.sorted()
  }

  @Test(.rule("H10"), .rule("H11"), arguments: HeadOffice.Engines.allCases)
  func allThatWasShippedComesBackAndTheSecondHistoryLacksNothing(engines: HeadOffice.Engines) throws
  {
    let office = try office(engines)
    try world.depot.publish(Simulation.formForPhones)
    try world.assign("A", to: "south", details: #"{"village": "Tana"}"#)
    let south = try world.enrol("south")
    let approved = try south.add(assignment: "A", photos: [world.photo(90_000)])
    try south.take(
      Filled(xml: Bytes(Filled("1").xml.text.replacing(#"id="pump""#, with: #"id="tank""#))))
    try world.trip(south)
    try world.depot.mark(approved, as: .approved)
    let decided = try world.conflict()
    _ = try world.depot.decisions.decide(
      world.depot.decisions.waiting().list[0].operation.id, .accepted, by: "clerk", reason: "Right")
    let erased = try south.add(#"{"condition": "good", "note": "secret"}"#)
    try world.trip(south)
    try world.depot.erase(erased)
    _ = try world.depot.accounts.revoke(south.id.description)
    let older = try world.depot.evidence.write(of: [approved, decided], to: world.unique("older"))
      .path
    try office.trip(world)
    let (before, plan) = try (table(), world.depot.assignments.all().list.map(\.json))

    try restore()
    try office.trip(world)
    #expect(try world.depot.overview.status().warnings.contains { $0.code == .refillWaiting })
    #expect(failure { try office.accept(2) }?.remedy == .refillOrDrop)
    #expect(try office.trip(world, .refilling).refills.count == 1)
    #expect(try table() == before)
    #expect(try world.depot.assignments.all().list.map(\.json) == plan)
    #expect(try world.depot.devices.all().first { $0.id == south.id }?.isRevoked == true)
    #expect(try world.depot.erasures.includes(erased))
    #expect(try world.depot.decisions.waiting().list.isEmpty)
    #expect(try world.depot.checker.check().faults == [])
    #expect(try !world.depot.overview.status().warnings.contains { $0.code == .refillWaiting })

    #expect(try office.trip(world, .refilling).refills.isEmpty)
    #expect(try office.accept(2).reportsLeftOut == 0)
    try office.trip(world)
    try office.expectLevel(with: world)
    _ = try world.depot.receipts.write(to: world.stick)
    try world.trip(south)
    try world.trip()
    try world.trip()
    try world.expectLevel(decided)
    let newer = try world.depot.evidence.write(of: [approved], to: world.unique("newer")).path
    let result = try Verification(
      of: newer, depotFingerprint: world.depot.signingKey.fingerprint, against: older)
    #expect(result.faults == [])
  }

  @Test(.rule("H10")) func itCrossesInPartsThatFitAndSurvivesALostOne() throws {
    let office = try office()
    for number in 0..<600 { try world.assign("A\(number)") }
    for _ in 0..<6 {
      try world.device.add(photos: [world.photo(90_000)])
      try world.trip()
    }
    try office.trip(world)
    let before = try table()
    try restore()
    let stick = try world.newStick()
    office.archive = try office.open(
      office.archive.folder, on: SmallStick(folder: stick, capacity: 400_000))
    var parts = 0
    while try !office.take(office.ship(world, to: stick)).refills.isEmpty {
      parts += 1
      try #require(parts < 12)
      if parts == 2 { try stick.files("refill")[0].edit { $0.removeLast($0.count / 2) } }
      _ = try world.depot.importer.importBundles(under: [stick], options: .refilling)
    }
    #expect(parts > 3)
    #expect(try table() == before)
    #expect(try world.depot.assignments.all().list.count == 600)
  }

  @Test(.rule("H11")) func whatPeopleHaveDoneSinceTheRestoreStays() throws {
    let office = try office()
    let report = try world.depot.reports.all()[0].id
    try world.assign("A", details: #"{"village": "lost"}"#)
    try world.depot.mark(report, as: .approved)
    let amended = try world.device.add()
    try world.trip()
    _ = try world.depot.amend(amended, patch: json(#"{"flow": 1}"#), by: "clerk")
    try office.trip(world)

    try restore()
    try world.trip()
    try world.trip()
    try world.assign("A", details: #"{"village": "new"}"#)
    try world.depot.mark(report, as: .void)
    _ = try world.depot.amend(amended, patch: json(#"{"flow": 2}"#), by: "clerk")
    try office.trip(world, .refilling)
    #expect(try world.depot.assignments.all().list.map(\.assignment.details["village"]) == ["new"])
    #expect(try world.depot.review(report) == .void)
    #expect(try world.depot.payload(amended)?["flow"] == 2)
    #expect(try world.depot.decisions.waiting().list.map(\.code) == [.reportConflict])
  }

  @Test(.rule("H10")) func aThiefWithAnOldBackupGetsNothingAndFeedsNothingBack() throws {
    let office = try office()
    try world.device.add()
    try world.trip()
    try office.trip(world)
    let real = world.depot
    try restore()
    _ = try world.depot.amend(
      world.depot.reports.all()[0].id, patch: json(#"{"flow": 1}"#), by: "thief")
    let own = try world.depot.sheets.make().code
    let stick = try office.ship(world)
    #expect(try office.take(stick).refills.count == 1)
    let result = try world.depot.alsoOpening(with: own).importer.importBundles(under: [stick])
    #expect(result.refilled.files == 0 && result.warnings.contains { $0.code == .refillWaiting })
    world.depot = real
    try world.assign("later")
    #expect(try office.trip(world, .refilling).refills.isEmpty)
  }

  @Test(.rule("H10")) func withNoSheetInTheLostLedgerAPersonMustAllowIt() throws {
    world.depot = try DepotCreator(in: world.unique("bare"), environment: world.depotEnvironment)
      .create(name: "No sheet").equipped(with: .all)
    let office = try office()
    let copy = try world.snapshot(world.depot.folder)
    _ = try world.depot.forms.add(Bytes(World.form))
    try office.trip(world)
    world.depot = try world.open(depot: copy)
    try world.depot.sheets.adopt(World.recoveryCode)
    let refused = try office.trip(world, .refilling)
    #expect(refused.refills.isEmpty && refused.warnings.map(\.code) == [.refillWaiting])
    _ = try office.archive.depots.allowRefill(ofHistory: 2, of: "Hill")
    try office.trip(world, .refilling)
    #expect(try world.depot.forms.catalog().entries.count == 1)
  }

  @Test(.rule("H11")) func whatTheOldKeysSignedIsTakenOnlyIfAPersonAgrees() throws {
    let office = try office()
    let (first, lost) = try (world.depot.reports.all()[0].id, world.device.add())
    try world.trip()
    try world.depot.erase(first)
    try office.trip(world)
    try restore()
    _ = try world.depot.replaceKeys(by: World.recoveryCode)
    let stick = try office.ship(world)
    try office.take(stick)
    let unasked = try world.depot.alsoOpening(with: World.recoveryCode).importer.importBundles(
      under: [stick])
    #expect(
      unasked.refilled.files == 0 && unasked.warnings.contains { $0.code == .confirmationNeeded })
    _ = try world.depot.importer.importBundles(under: [stick], options: .refilling)
    #expect(try Set(world.depot.reports.all().map(\.id)) == [first, lost])
    #expect(try world.depot.doubtedErasures.all().map(\.reportID) == [first])
  }

  @Test(.rule("K4")) func aChangeOfKeysThatOnlyTheHeadOfficeHeardOfDoesNotBarTheRefill() throws {
    let office = try office()
    let lost = try world.device.add()
    try world.trip()
    _ = try world.depot.replaceKeys(by: World.recoveryCode)
    try office.trip(world)
    try restore()
    _ = try world.depot.replaceKeys(by: World.recoveryCode)
    #expect(try office.take(office.ship(world)).outcomes == ["refused UNKNOWN_DEPOT"])
    try office.trust(world)
    let stick = try office.ship(world)
    try office.take(stick)
    let early = try world.depot.importer.importBundles(under: [stick], options: .refilling)
    #expect(early.refilled.files == 0 && early.warnings.contains { $0.code == .keysOutdated })

    _ = try world.depot.replaceKeys(by: World.recoveryCode)
    try office.trip(world, .refilling)
    #expect(try world.depot.payload(lost) != nil)
    #expect(try world.depot.checker.check().faults == [])
  }

  @Test(.rule("K5")) func aThiefsErasureDoesNotHideTheOfficesOwnOfTheSameReport() throws {
    let office = try office()
    let id = try world.depot.reports.all()[0].id
    let thief = try world.open(depot: world.snapshot(world.depot.folder))
    try world.depot.erase(id)
    try office.trip(world)
    try restore()
    _ = try thief.erasures.erase(id, by: "thief", reason: "Spite", isConfirmed: true)
    let stick = try world.newStick()
    _ = try thief.receipts.write(to: stick)
    _ = try world.device.receiver.receive(from: [stick])
    _ = try world.depot.replaceKeys(by: World.recoveryCode)
    for _ in 0..<2 { try world.trip() }
    try office.trip(world, .refilling)

    let doubted = world.depot.doubtedErasures
    try #require(try doubted.all().map(\.by) == ["thief"])
    _ = try doubted.decide(doubted.all()[0], .dismissed, by: "clerk", reason: "Not mine")
    let own = try #require(try doubted.all().first)
    #expect(own.by != "thief")
    _ = try doubted.decide(own, .accepted, by: "clerk", reason: "Mine")
    #expect(try world.depot.erasures.includes(id))
  }

  @Test(.rule("H11")) func aLedgerThatTheDepotDidNotSignIsRefused() throws {
    let office = try office()
    try world.assign("A")
    try office.trip(world)
    try restore()
    let signed = try #require(office.standing().current.signed)
    let forged = SignedCheckpoint(
      signed.checkpoint, of: signed.depotID, signedBy: SigningKey(random: world.random.bytes))
    try office.tamper("UPDATE histories SET signed = ?1", forged)
    let stick = try office.ship(world)
    try office.take(stick)
    let result = try world.depot.importer.importBundles(under: [stick], options: .refilling)
    #expect(result.warnings.contains { $0.code == .signatureInvalid })
    #expect(try world.depot.assignments.all().list.isEmpty)
  }

  @Test func withNoHeadOfficeARestoreKeepsAskingWhoWasRevoked() throws {
    _ = try world.depot.accounts.revoke("north")
    #expect(try world.depot.overview.status().warnings.contains(Accounts.backupWarning))
    try restore()
    #expect(try world.trip().warnings.contains(RestoreQuestion.revocations.warning))
    try world.depot.questions.close(.revocations)
    #expect(try !world.trip().warnings.contains(RestoreQuestion.revocations.warning))
  }
}
