import SatchelCore
import SatchelDepot
import SatchelDevice
import SatchelPlatform
import Synchronization
import Testing

@testable import TestSupport

@Suite(.failsOnHang) struct BackupTests {
  private let world: World
  private let backup: Path
  private let id: ReportID

  init() throws {
    world = try World()
    backup = world.scratch.path / "backup"
    id = try world.device.add(photos: [world.photo()])
    try world.trip()
  }

  private func restore(despiteFaults: Bool = false) throws -> DepotEngine {
    try DepotCreator(in: world.unique("restored"), environment: world.depotEnvironment).restore(
      from: backup, despiteFaults: despiteFaults, code: World.recoveryCode
    ).depot
  }

  @Test func aRestoredDepotPassesCheckAndGoesOnWithTheSameDevices() throws {
    #expect(
      try world.scratch.start("depot backup backup").finish().output.contains("It is encrypted"))
    let late = try world.device.add(photos: [world.photo()])
    try world.trip()
    #expect(
      try world.scratch.satchel("depot restore backup", status: 1).errorCode == "ALREADY_EXISTS")
    #expect(
      try world.scratch.satchel("depot status --store backup", status: 1).errorCode
        == "STORE_MISSING")
    try world.scratch.satchel("depot restore backup --store new")
    try world.scratch.satchel("depot check --store new")
    #expect(
      try world.scratch.shell(
        "sqlite3 new/depot.sqlite 'SELECT line FROM ledger ORDER BY position DESC LIMIT 1'"
      ).contains(#""kind":"restore""#))
    world.depot = try world.open(depot: world.scratch.path / "new")
    #expect(try world.trip().warnings.map(\.code) == [.depotRestored, .questionOpen])
    #expect(try world.trip().tally.accepted == 1)
    for report in [id, late] { try world.expectLevel(report) }
  }

  @Test func laterRunsCopyOnlyNewPhotosAndShareNoFile() throws {
    #expect(try world.depot.backups.backUp(to: backup).photosCopied == 1)
    try world.device.add(photos: [world.photo(), world.photo()])
    try world.trip()
    #expect(try world.depot.backups.backUp(to: backup).photosCopied == 2)
    #expect(try world.depot.backups.backUp(to: backup).photosCopied == 0)
    #expect(
      try world.scratch.shell("find backup -type l -o -type f -links +1; stat -c %a backup")
        == "700\n")
    #expect(try restore().checker.check().photos == 3)
  }

  @Test func anErasedPhotoLeavesTheBackupThoughItsNameIsHidden() throws {
    _ = try world.depot.backups.backUp(to: backup)
    try world.depot.erase(id)
    _ = try world.depot.backups.backUp(to: backup)
    #expect(try backup.backedUp("photos") == [])
  }

  @Test func aBackupIsOneStateWhileAnImportCommitsInTheMiddleOfIt() throws {
    try world.device.add(photos: [world.photo()])
    _ = try world.device.exporter.export(to: world.stick)
    let scratch = world.scratch
    let imported = Mutex<JSONValue?>(nil)
    let depot = try world.open(depot: world.depot.folder) {
      $0.progress = { _ in
        imported.withLock { $0 = $0 ?? (try? scratch.satchel("depot import stick")) }
      }
    }
    _ = try depot.backups.backUp(to: backup)
    #expect(imported.withLock { $0 }?["accepted"] == 1.json)
    #expect(try restore().reports.all().map(\.id) == [id])
  }

  @Test func aPowerCutAtAnyStepLeavesABackupThatRestores() throws {
    _ = try world.depot.backups.backUp(to: backup)
    try world.device.add(photos: [world.photo()])
    try world.trip()
    for step in 0... {
      let copy = try world.snapshot(backup)
      let faulty = FaultyDisk(.powerCut, atStep: step)
      _ = try? world.open(depot: world.depot.folder) { $0.files = faulty }.backups.backUp(to: copy)
      try faulty.dropUnflushed()
      let count = try DepotCreator(in: world.unique("restored")).restore(from: copy).depot.reports
        .all()
        .count
      guard faulty.hasFailed else { return #expect(count == 2 && step > 10) }
    }
  }

  @Test func aDamagedBackupIsRestoredOnlyOnRequest() throws {
    _ = try world.depot.backups.backUp(to: backup)
    try backup.backedUp("photos")[0].edit { $0[400] ^= 1 }
    #expect(failure { try restore() }?.faults.count == 1)
    #expect(try restore(despiteFaults: true).reports.all().map(\.missingPhotoCount) == [1])
  }

  @Test func rotInABackupIsMendedAndRotInTheDepotNeverReplacesAGoodBackup() throws {
    _ = try world.depot.backups.backUp(to: backup)
    try backup.backedUp("photos")[0].edit { $0[400] ^= 1 }
    #expect(try world.depot.backups.backUp(to: backup).photosCopied == 1)
    try world.scratch.shell(
      "sqlite3 depot/depot.sqlite \"UPDATE operations SET line = CAST(replace(line, 'good', 'worn') AS BLOB)\""
    )
    #expect(failure { try world.depot.backups.backUp(to: backup) }?.code == .storeDamaged)
    #expect(try restore().reports.all().count == 1)
    #expect(
      try world.depot.backups.backUp(to: world.unique("other")).warnings.map(\.code) == [
        .storeDamaged, .sameDisk,
      ])
  }

  @Test func aBackupNeverOverwritesWhatTheDepotLacks() throws {
    let older = try world.open(depot: world.snapshot(world.depot.folder))
    try world.assign("A")
    _ = try world.depot.backups.backUp(to: backup)
    let stranger = try World(seed: 2)
    for depot in [older, stranger.depot] {
      #expect(failure { try depot.backups.backUp(to: backup) }?.code == .alreadyExists)
    }
    #expect(
      failure { try world.depot.backups.backUp(to: world.device.folder) }?.code == .alreadyExists)
    #expect(
      failure { try world.depot.backups.backUp(to: world.depot.folder / "photos/backup") }?.code
        == .inputInvalid)
  }

  @Test(.rule("D9")) func aDeviceWaitsForABackupThatHoldsTheReport() throws {
    try world.backUpElsewhere()
    let late = try world.device.add()
    try world.trip()
    #expect(try world.depot.overview.status().warnings == [])
    for clock in [world.depotClock, world.deviceClock] { clock.advance(days: 31) }
    try world.trip()
    #expect(try world.device.reports.all().map(\.id) == [late])
    #expect(try world.depot.overview.status().warnings.map(\.code) == [.notBackedUp])
    try world.backUpElsewhere()
    try world.trip()
    #expect(try world.device.reports.all().isEmpty)
  }

  @Test(.rule("D9")) func aPhotoThatWasCorruptedBeforeTheBackupStaysOnTheDevice() throws {
    try #require(world.depot.reports.show(id).photos[0].path).edit { $0[0] ^= 1 }
    let other = try Scratch(inMemory: true)
    #expect(
      try world.depot.backups.backUp(to: other.path).warnings.map(\.code) == [.photoUnreadable])
    for clock in [world.depotClock, world.deviceClock] { clock.advance(days: 31) }
    try world.trip()
    #expect(try world.device.states() == [.pending])
    #expect(try world.trip().tally.photosStored == 1)
  }

  @Test(.rule("D9")) func aBackupThatMissesItsDiskReleasesNothingThatWaitedForThatDisk() throws {
    let other = try Scratch(inMemory: true)
    let disks = try [other.path, backup.folder].map { try disk.status(of: $0)?.identity.device }
    try #require(disks[0] != disks[1])
    #expect(try world.depot.backups.backUp(to: other.path).warnings == [])
    let late = try world.device.add()
    try world.trip()
    #expect(
      try world.scratch.satchel("depot backup backup", status: 3).column("warnings", "code") == [
        "SAME_DISK"
      ])
    #expect(try world.depot.overview.status().warnings.map(\.code) == [.sameDisk])
    for clock in [world.depotClock, world.deviceClock] { clock.advance(days: 31) }
    try world.trip()
    #expect(try world.device.reports.all().map(\.id) == [late])
    _ = try world.depot.backups.backUp(to: other.path)
    #expect(try world.depot.overview.status().warnings == [])
  }

  @Test func aWaitingBundleThatCannotBeCopiedIsNamedAndTheOthersAreKept() throws {
    for account in ["south", "east"] {
      let stranger = try world.enrol(account)
      _ = try world.depot.invites.cancel(account)
      _ = try stranger.exporter.export(to: world.stick)
    }
    _ = try world.depot.importer.importBundles(under: [world.stick])
    let waiting = try (world.depot.folder / "waiting").files()
    try waiting[0].zero(500..<600)
    let result = try world.scratch.satchel("depot backup backup", status: 3)
    #expect(try result.column("warnings", "message")[0].contains(waiting[0].name))
    #expect(try backup.backedUp("waiting").map(\.name) == [waiting[1].name])
    let restored = try world.scratch.satchel("depot restore backup --store new", status: 3)
    #expect(try restored.column("faults", "subject") == ["waiting bundle \(waiting[0].name)"])
    #expect(try (world.scratch.path / "new/waiting").files().count == 1)
  }

  @Test(.rule("D9")) func devicesDoNotCountOnADamagedBackupThatWasRestored() throws {
    let world = try World()
    try world.device.add()
    try world.trip()
    _ = try world.depot.backups.backUp(to: world.stick, isEncrypted: false)
    try world.scratch.shell("sqlite3 stick/backup.sqlite \"UPDATE operations SET line = x'00'\"")
    let restored = try DepotCreator(in: world.unique("new")).restore(
      from: world.stick, despiteFaults: true)
    #expect(!restored.check.faults.isEmpty)
    #expect(try restored.depot.overview.status().lastBackup == nil)
  }
}
