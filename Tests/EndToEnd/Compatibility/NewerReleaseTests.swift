import SatchelCore
import SatchelDepot
import SatchelDevice
import SatchelPlatform
import Testing

@testable import TestSupport

/// What a later release has written is refused as such, and never taken for damage.
@Suite(.failsOnHang) struct NewerReleaseTests {
  @Test func aRunningProgramStopsWritingOnceItsStoreIsMigrated() throws {
    let world = try World()
    try world.scratch.shell("sqlite3 depot/depot.sqlite 'PRAGMA user_version = 99'")
    #expect(failure { try world.assign("A") }?.code == .formatTooNew)
  }

  @Test func aNewerLockOrBackupAsksForAnUpdate() throws {
    let world = try World()
    let lock = try PassphraseLock("a few words")
    let folder = try world.enrol("north", keyStorage: lock).folder
    _ = try world.depot.backups.backUp(to: world.stick)
    for file in [folder / "keys/sealed.json", world.stick / "backup.json"] {
      try file.edit { $0 = try JSONValue(parsing: $0).merging(["v": 3]).line }
    }
    #expect(failure { try DeviceEngine(opening: folder) { lock } }?.code == .formatTooNew)
    #expect(
      failure { try DepotCreator(in: world.unique("new")).restore(from: world.stick) }?.code
        == .formatTooNew)
  }
}
