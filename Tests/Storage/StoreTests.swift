import SatchelCore
import SatchelDepot
import SatchelDevice
import SatchelStorage
import Testing

struct StoreTests {
  private let first = Store.Kind(name: "test", migrations: ["CREATE TABLE notes (text)"])
  private let second = Store.Kind(
    name: "test", migrations: ["CREATE TABLE notes (text)", "ALTER TABLE notes ADD author"])

  @Test func migrationsRunOnceAndANewerStoreIsRefused() throws {
    let scratch = try Scratch()
    let folder = scratch.path / "store"
    try Store.create(
      in: folder, as: first, Environment(),
      fill: { store in
        try store.write { _ = try store.database.run("INSERT INTO notes VALUES ('kept')") }
      })
    for _ in 0..<2 {
      #expect(
        try Store(opening: folder, as: second, Environment()).database.count(
          "SELECT count(*) FROM notes WHERE author IS NULL") == 1)
    }
    #expect(failure { try Store(opening: folder, as: first, Environment()) }?.code == .formatTooNew)
    #expect(
      try scratch.shell("stat -c %a store; sqlite3 store/test.sqlite 'PRAGMA journal_mode'")
        == "700\nwal\n")
  }

  @Test func aStoreIsNeverMadeOverOtherFilesButHalfAStoreIsReplaced() throws {
    let scratch = try Scratch()
    try scratch.file("occupied/keys/signing.key", "precious")
    #expect(
      failure {
        try Store.create(in: scratch.path / "occupied", as: first, Environment(), fill: { _ in })
      }?.code == .alreadyExists)
    #expect(try (scratch.path / "occupied").files().map { try $0.bytes.text } == ["precious"])
    let folder = scratch.path / "store"
    #expect(
      failure {
        try Store.create(
          in: folder, as: first, Environment(), fill: { _ in throw SatchelError.cancelled })
      } == .cancelled)
    #expect(failure { try Store(opening: folder, as: first, Environment()) }?.code == .storeMissing)
    try Store.create(in: folder, as: first, Environment(), fill: { _ in })
    #expect(failure { try Store(opening: folder, as: first, Environment()) } == nil)
  }

  @Test func anOpenDatabasesFilesCannotBeOpenedAgainWhichWouldDropItsLocks() throws {
    let world = try World()
    _ = try world.device.export(to: world.stick)
    #expect(
      failure { try disk.open(world.depot.folder / "depot.sqlite-shm") }?.code == .inputInvalid)
    // The search passes through the store itself, and then another process comes and goes.
    #expect(try world.depot.importBundles(under: [world.scratch.path]).files.count == 1)
    try world.scratch.satchel("depot status")
    try world.assign("A")
    #expect(try world.scratch.satchel("depot status")["openAssignments"] == 1.json)
  }

  @Test func aReaderDoesNotWaitForAWriterNorSeeItsWork() throws {
    let scratch = try Scratch()
    try Store.create(in: scratch.path, as: first, Environment(), fill: { _ in })
    let writer = try Store(opening: scratch.path, as: first, Environment())
    try writer.write {
      try writer.database.run("INSERT INTO notes VALUES ('new')")
      let reader = try Store(opening: scratch.path, as: first, Environment())
      let seen = try reader.read { try reader.database.count("SELECT count(*) FROM notes") }
      #expect(seen == 0)
    }
  }
}
