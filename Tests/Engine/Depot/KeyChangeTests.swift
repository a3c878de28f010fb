import SatchelApp
import SatchelCore
import SatchelCrypto
import SatchelEvidence
import SatchelFormat
import SatchelPlatform
import SatchelStorage
import Testing

@testable import SatchelDepot
@testable import SatchelDevice
@testable import TestSupport

/// Whoever has a copy of the depot gains nothing once its keys are replaced.
@Suite(.failsOnHang) struct KeyChangeTests {
  private let world: World
  private let device: DeviceEngine
  private let report: ReportID
  private let thief: DepotEngine

  init() throws {
    world = try World(inMemory: true)
    device = try world.device
    report = try device.add(photos: [world.photo()])
    try world.trip()
    thief = try world.open(depot: world.snapshot(world.depot.folder))
  }

  @discardableResult
  private func replaceKeys(by code: RecoveryCode = World.recoveryCode) throws -> [Warning] {
    try world.depot.replaceKeys(by: code)
  }

  @discardableResult
  private func trip(to depot: DepotEngine) throws -> (ImportResult, ReceiveResult) {
    let stick = try world.newStick()
    _ = try device.exporter.export(to: stick)
    return try (
      depot.importer.importBundles(under: [stick]), device.receiver.receive(from: [stick])
    )
  }

  private func news(from depot: DepotEngine) throws -> ReceiveResult {
    let stick = try world.newStick()
    _ = try depot.receipts.write(to: stick)
    return try device.receiver.receive(from: [stick])
  }

  @Test(.rule("K1")) func onlyTheSheetReplacesKeysAndUnusedInvitesGo() throws {
    let (id, key) = (world.depot.id, world.depot.signingKey)
    #expect(failure { try world.depot.replaceKeys(by: nil) }?.code == .storeLocked)
    #expect(
      failure { try replaceKeys(by: RecoveryCode(random: world.random.bytes)) }?.code
        == .codeIncorrect)
    #expect(world.depot.signingKey == key)
    _ = try world.invite("south")
    let other = try world.open(depot: world.depot.folder)
    #expect(try replaceKeys().map(\.code) == [.notBackedUp, .keysReplaced])
    #expect(world.depot.id == id && world.depot.signingKey != key)
    #expect(try world.depot.invites.unused().isEmpty)
    #expect(failure { try other.receipts.write(to: world.stick) }?.code == .depotUnavailable)
    try world.trip(world.enrol("south"))
    #expect(try world.depot.checker.check().faults == [])
  }

  @Test(.rule("K2"), arguments: [false, true])
  func aDeviceFollowsByItselfAndThenShutsTheThiefOut(byUnaskedReceipt: Bool) throws {
    let onTheRoad = try device.add()
    _ = try device.exporter.export(to: world.stick)
    try replaceKeys()
    #expect(try world.depot.flags(device) == ["OLD_KEYS"])
    if byUnaskedReceipt { #expect(try news(from: world.depot).receiptCount == 1) }
    let imported = try world.depot.importer.importBundles(under: [world.stick])
    #expect(imported.tally.accepted == 1 && imported.warnings.isEmpty)
    #expect(try device.receiver.receive(from: [world.stick]).receiptCount == 1)
    try world.expectLevel(onTheRoad)

    _ = try device.add()
    #expect(try trip(to: thief).0.files.map { $0.problem?.code } == [.notForThisDepot])
    let told = try news(from: thief)
    #expect(told.receiptCount == 0 && told.refused.map(\.1.code) == [.keysReplaced])
    let folder = try world.snapshot(device.folder)
    #expect(
      failure { try thief.recovery.recover(deviceStore: folder, draftsTo: nil) } != nil)
    #expect(
      try world.depot.recovery.recover(deviceStore: folder, draftsTo: nil).result.tally
        .accepted == 1)
    try world.trip()
    #expect(try world.depot.flags(device) == [])
    #expect(try device.checker.check().faults == [])
  }

  @Test(.rule("K2")) func aThiefCannotLeadADeviceToASheetOfHisOwn() throws {
    _ = try thief.replaceKeys(by: thief.sheets.make().code)
    #expect(try news(from: thief).refused.map(\.1.remedy) == [.rejoin])
    try replaceKeys()
    try world.trip()
    #expect(try device.depotPin.keys().signingKey == world.depot.signingKey)
  }

  @Test(.rule("K2")) func aSheetHandsOverToTheNextAndIsThenOfNoUse() throws {
    let next = try world.depot.sheets.make(after: World.recoveryCode).code
    try world.trip()
    _ = try thief.replaceKeys(by: World.recoveryCode)
    _ = try thief.replaceKeys(by: World.recoveryCode)
    #expect(try news(from: thief).receiptCount == 0)
    try replaceKeys(by: next)
    try world.trip()
    #expect(try device.depotPin.keys().signingKey == world.depot.signingKey)
  }

  @Test(.rule("K3"), .rule("K5"))
  func whatTheThiefConfirmedIsSentAgainAndWhatHeSignedWaitsForAPerson() throws {
    let doomed = try device.add()
    try world.trip()
    let taken = try device.add(photos: [world.photo()])
    let thief = try world.open(depot: world.snapshot(world.depot.folder))
    try replaceKeys()
    _ = try thief.amend(report, patch: json(#"{"note": "forged"}"#), by: "clerk")
    try thief.erase(doomed)
    try trip(to: thief)
    #expect(try device.summary(taken).state == .synced)

    try world.trip()
    try world.trip()
    try world.expectLevel(taken)
    #expect(try world.depot.payload(report)?["note"] == nil)
    let waiting = try world.depot.decisions.waiting().list
    #expect(waiting.map(\.code) == [.keysReplaced])
    #expect(try world.depot.payload(doomed) != nil)
    #expect(try world.depot.overview.status().awaitingDecision == 2)

    let notice = try #require(try world.depot.doubtedErasures.named(doomed.short))
    _ = try world.depot.doubtedErasures.decide(notice, .dismissed, by: "clerk", reason: "Not mine")
    _ = try world.depot.decisions.decide(
      waiting[0].operation.id, .dismissed, by: "clerk", reason: "Not mine")
    try world.trip()
    #expect(try world.depot.overview.status().awaitingDecision == 0)
    #expect(try world.depot.payload(doomed) != nil)
    #expect(try device.reports.show(report).content.payload["note"] == nil)
    try world.expectLevel(doomed)
    #expect(try world.depot.checker.check().faults == [])
  }

  @Test(.rule("K5")) func anHonestErasureSinceTheBackupIsCarriedOutOnceAPersonAgrees() throws {
    try world.depot.erase(report)
    try world.trip()
    world.depot = thief
    try replaceKeys()
    #expect(try world.trip().warnings.contains { $0.code == .keysReplaced })
    let notice = try #require(try world.depot.doubtedErasures.all().first)
    #expect(
      try world.depot.doubtedErasures.decide(notice, .accepted, by: "clerk", reason: "Mine") == [])
    #expect(try world.depot.erasures.includes(report))
    #expect(try world.depot.doubtedErasures.all().isEmpty)
    #expect(try world.depot.checker.check().faults == [])
  }

  @Test(.rule("K4"), arguments: [false, true])
  func aDepotRestoredToBeforeAChangeLearnsThatItMustChangeAgain(hasReplacedSince: Bool) throws {
    let backup = try Scratch()
    _ = try world.depot.backups.backUp(to: backup.path)
    try replaceKeys()
    try world.trip()
    let later = try device.add()
    world.depot = try DepotCreator(in: world.unique("new"), environment: world.depotEnvironment)
      .restore(from: backup.path).depot
    #expect(try world.depot.questions.open().contains(.theft))
    if hasReplacedSince { try replaceKeys() }
    #expect(
      try trip(to: world.depot).0.files.map { $0.problem?.remedy } == [.importWithRecoveryCode])
    let opening = world.depot.alsoOpening(with: World.recoveryCode)
    #expect(try trip(to: opening).0.files.map { $0.problem?.code } == [.keysOutdated])
    #expect(try world.depot.overview.status().warnings.contains { $0.code == .keysOutdated })
    try replaceKeys()
    #expect(try !world.depot.questions.open().contains(.theft))
    try trip(to: world.depot.alsoOpening(with: World.recoveryCode))
    #expect(try trip(to: world.depot.alsoOpening(with: nil)).1.receiptCount == 1)
    try world.expectLevel(later)
  }

  @Test(.rule("K6")) func afterALostSheetADeviceRejoinsAndKeepsItsWork() throws {
    let code = try world.depot.sheets.make().code
    try world.trip()
    #expect(try world.depot.flags(device) == ["OTHER_SHEET"])
    let stale = try world.invite("north")
    #expect(try replaceKeys(by: code).contains { $0.problem.contains("will not follow: north") })
    let unsent = try device.add()
    try device.drafts.amend(report, edits: [.set(field: "note", text: "draft")])
    #expect(try news(from: world.depot).refused.map(\.1.remedy) == [.rejoin])

    let foreign = try world.invite("south")
    #expect(
      failure { try device.depotPin.rejoin(invite: foreign.path, code: foreign.code) }?.code
        == .inputInvalid)
    let invite = try world.invite("north")
    try device.depotPin.rejoin(invite: invite.path, code: invite.code)
    #expect(
      failure { try device.depotPin.rejoin(invite: stale.path, code: stale.code) }?.code
        == .keysReplaced)
    try world.trip()
    try world.expectLevel(unsent)
    #expect(try device.reports.show(report).content.payload["note"] == "draft")
    #expect(try world.depot.flags(device) == [])
    #expect(try world.depot.invites.unused().map(\.account) == ["south"])
    #expect(try news(from: thief).receiptCount == 0)
  }

  @Test(.rule("K2"), arguments: HeadOffice.Engines.allCases)
  func anArchiveFollowsAndThenRefusesTheOldKey(engines: HeadOffice.Engines) throws {
    let office = try HeadOffice(engines)
    try office.trust(world)
    _ = try world.depot.amend(report, patch: json(#"{"flow": 1}"#), by: "clerk")
    try office.trip(world)
    let copy = try world.open(depot: world.snapshot(world.depot.folder))
    let oldFingerprint = world.depot.signingKey.fingerprint
    _ = try world.depot.amend(report, patch: json(#"{"flow": 2}"#), by: "clerk")
    let stick = try office.ship(world)
    try replaceKeys()
    #expect(try office.take(office.ship(world, to: stick)).outcomes == ["imported"])
    try office.trip(world)
    try office.expectLevel(with: world)
    #expect(try office.standing().depot.fingerprint == world.depot.signingKey.fingerprint)

    let real = world.depot
    world.depot = copy
    try copy.erase(report)
    #expect(try office.take(office.ship(world)).outcomes == ["refused KEYS_REPLACED"])
    #expect(
      failure { try office.archive.depots.trust(oldFingerprint, name: "Hill") }?.code
        == .keysReplaced)
    world.depot = real
    try office.expectLevel(with: world)
  }

  @Test(.rule("K6"), arguments: ["never met", "not yet shipped", "lost sheet", "another name"])
  func anArchiveTakesNewKeysThatAPersonTrusts(history: String) throws {
    let office = try HeadOffice(.embedded, inMemory: true)
    let isLost = ["lost sheet", "another name"].contains(history)
    if history != "never met" { try office.trust(world) }
    if isLost { try office.trip(world) }
    try replaceKeys(by: isLost ? world.depot.sheets.make().code : World.recoveryCode)
    if history == "lost sheet" {
      #expect(try office.take(office.ship(world)).outcomes == ["refused UNKNOWN_DEPOT"])
    }
    if history != "not yet shipped" {
      try office.trust(world, as: history == "another name" ? "Other" : "Hill")
    }
    try office.trip(world)
    try office.expectLevel(with: world)
    #expect(try office.archive.overview.status().depots.map(\.depot.id) == [world.depot.id])
  }

  @Test func aPackageVerifiesByTheNewFingerprintAndAgainstAnOldOne() throws {
    _ = try world.depot.amend(report, patch: json(#"{"flow": 1}"#), by: "clerk")
    let older = try world.depot.evidence.write(of: nil, to: world.scratch.path / "older").path
    let oldFingerprint = world.depot.signingKey.fingerprint
    try replaceKeys()
    _ = try world.depot.amend(report, patch: json(#"{"flow": 2}"#), by: "clerk")
    let newer = try world.depot.evidence.write(of: nil, to: world.scratch.path / "newer").path
    let fingerprint = world.depot.signingKey.fingerprint
    let result = try Verification(of: newer, depotFingerprint: fingerprint, against: older)
    #expect(result.status == .verified && result.grewFrom != nil)
    #expect(try Verification(of: newer, depotFingerprint: oldFingerprint).status == .failed)
    #expect(
      try world.scratch.shell("cd newer; sh verify.txt \(fingerprint) ../older").hasSuffix(
        "VERIFIED.\n"))
    let forged = try thief.evidence.write(of: nil, to: world.unique("forged")).path
    #expect(try Verification(of: forged, depotFingerprint: fingerprint).status == .failed)
  }

  @Test func theNextBackupIsForTheNewKeysOnlyAndSavesWhatOnlyTheOldOneHad() throws {
    let backup = try Scratch()
    _ = try world.depot.backups.backUp(to: backup.path)
    let photo = try #require(world.depot.reports.show(report).photos[0].path)
    let bytes = try photo.bytes
    try disk.remove(photo)
    try replaceKeys()
    #expect(try world.depot.overview.status().warnings.contains { $0.code == .notBackedUp })
    #expect(try world.depot.backups.backUp(to: backup.path).warnings == [])
    #expect(try photo.bytes == bytes)
    #expect(try world.depot.overview.status().warnings == [])
    for file in try (backup.path / "encrypted").files() {
      #expect(throws: AgeFailure.noMatchingKey) {
        try AgeReader(disk.open(file), keys: [.identities(thief.identity.keys.identities)])
      }
    }
    _ = try device.add()
    world.depot = try DepotCreator(in: world.unique("new"), environment: world.depotEnvironment)
      .restore(from: backup.path).depot
    #expect(try world.trip().tally.accepted == 1)
  }

  @Test func theDepotHasOneWholePairOfKeysWhereverThePowerIsCut() throws {
    let (depotFolder, oldKey) = (world.depot.folder, world.depot.signingKey)
    _ = try device.add()
    var outcomes = Set<Bool>()
    for step in 0... {
      let (folder, faulty) = (try world.snapshot(depotFolder), FaultyDisk(.powerCut, atStep: step))
      _ = try? world.open(depot: folder) { $0.files = faulty }.replaceKeys(by: World.recoveryCode)
      try faulty.dropUnflushed()
      world.depot = try world.open(depot: folder)
      outcomes.insert(world.depot.signingKey == oldKey)
      let copy = try world.open(device: world.snapshot(device.folder))
      #expect(try world.trip(copy).tally.accepted == 1, "step \(step)")
      try replaceKeys()
      try world.trip(copy)
      #expect(try world.depot.checker.check().faults == [], "step \(step)")
      guard faulty.hasFailed else { break }
    }
    #expect(outcomes == [true, false])
  }
}
