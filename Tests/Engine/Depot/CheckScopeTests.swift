import Dispatch
import SatchelCore
import SatchelDepot
import SatchelDevice
import SatchelPlatform
import Synchronization
import Testing

@testable import TestSupport

@Suite(.failsOnHang) struct CheckScopeTests {
  private let world: World

  /// A depot with more than one block of operations, all checked.
  init() throws {
    world = try World()
    let reports = try (0..<600).map { _ in
      NewReport(.form("pump"), edits: [.patch(try json(#"{"condition": "good"}"#))], photos: [])
    }
    _ = try world.device.adder.add(reports)
    try world.device.add(photos: [world.photo(), world.photo(), world.photo()])
    try world.trip()
    #expect(try world.depot.checker.check(.whatIsNew).operations == 601)
  }

  @Test func checkingWhatIsNewSkipsTheRestAndCheckingEverythingDoesNot() throws {
    try world.device.add(photos: [world.photo()])
    try world.trip()
    let new = try world.scratch.satchel("depot check --new")
    // The last block, from operation 512 on, has changed.
    #expect([new["operations"], new["photos"]] == [91, 1])
    let all = try world.scratch.satchel("depot check")
    #expect([all["operations"], all["photos"]] == [602, 4])
  }

  @Test(arguments: [
    "signature = zeroblob(length(signature))", "line = line || ' '", "hash = zeroblob(32)",
    "entries = '[1]'",
  ])
  func anOldRecordThatChangesIsVerifiedAgain(change: String) throws {
    let backup = world.unique("backup")
    _ = try world.depot.backups.backUp(to: backup)
    try world.scratch.shell(
      "sqlite3 depot/depot.sqlite \"UPDATE operations SET \(change) WHERE number = 3\"")
    // Twice, since a block with a fault must not come to count as verified.
    for _ in 0..<2 {
      #expect(try world.depot.checker.check(.whatIsNew).faults.count == 1)
      #expect(failure { try world.depot.backups.backUp(to: backup) }?.code == .storeDamaged)
    }
  }

  @Test func backupsReadTheirOwnPhotosAgainInTurn() throws {
    let backup = world.unique("backup")
    var backups = world.depot.backups
    backups.photosReadAgain = 1
    _ = try backups.backUp(to: backup)
    let photos = try backup.backedUp("photos")
    for photo in photos { try photo.edit { $0[0] ^= 1 } }
    #expect(try (0..<4).map { _ in try backups.backUp(to: backup).photosCopied } == [1, 1, 1, 0])

    backups.photosReadAgain = 0
    try photos[0].edit { $0.removeLast() }
    try disk.remove(photos[1])
    #expect(try backups.backUp(to: backup).photosCopied == 2)
  }

  @Test func anImportGoesThroughInTheMiddleOfACheck() throws {
    try world.device.add(photos: [world.photo()])
    _ = try world.device.exporter.export(to: world.stick)
    let imported = Mutex<JSONValue?>(nil)
    let depot = try world.open(depot: world.depot.folder) { [scratch = world.scratch] in
      $0.progress = { _ in
        imported.withLock { $0 = $0 ?? (try? scratch.satchel("depot import stick")) }
      }
    }
    #expect(try depot.checker.check().faults.isEmpty)
    #expect(imported.withLock { $0 }?["accepted"] == 1)
  }

  @Test func aListLongerThanOneWriteIsWhole() throws {
    let ids = try world.depot.reports.all().map(\.id)
    #expect(
      try world.scratch.satchel("depot reports").column("reports", "reportId")
        == ids.map(\.description))
    let lines = try world.scratch.start("depot reports").finish().output.split(separator: "\n")
    #expect(lines.map { String($0.prefix(8)) } == ["REPORT  "] + ids.map(\.short) + ["601 repo"])
  }
}
