import SatchelCore
import SatchelDepot
import SatchelDevice
import SatchelPlatform
import SatchelStorage
import Testing

@testable import TestSupport

@Suite(.failsOnHang) struct StoreTests {
  private let first = Store.Kind(
    name: "test", migrations: [Migration("notes", "CREATE TABLE notes (text)")])
  private let second = Store.Kind(
    name: "test",
    migrations: [
      Migration("notes", "CREATE TABLE notes (text)"),
      Migration("authors", "ALTER TABLE notes ADD author"),
    ])

  @Test func migrationsRunOnceAndANewerStoreIsRefused() throws {
    let scratch = try Scratch()
    let folder = scratch.path / "store"
    try Store.create(
      in: folder, as: first, Environment(),
      fill: { store in
        try store.database.write { _ = try $0.run("INSERT INTO notes VALUES ('kept')") }
      })
    for _ in 0..<2 {
      #expect(
        try Store(opening: folder, as: second, Environment()).database.read {
          try $0.count("SELECT count(*) FROM notes WHERE author IS NULL")
        } == 1)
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
    _ = try world.device.exporter.export(to: world.stick)
    #expect(
      failure { try disk.open(world.depot.folder / "depot.sqlite-shm") }?.code == .inputInvalid)
    // The search passes through the store itself, and then another process comes and goes.
    #expect(try world.depot.importer.importBundles(under: [world.scratch.path]).files.count == 1)
    try world.scratch.satchel("depot status")
    try world.assign("A")
    #expect(try world.scratch.satchel("depot status")["openAssignments"] == 1.json)
  }

  @Test func aReaderDoesNotWaitForAWriterNorSeeItsWork() throws {
    let scratch = try Scratch()
    try Store.create(in: scratch.path, as: first, Environment(), fill: { _ in })
    let writer = try Store(opening: scratch.path, as: first, Environment())
    try writer.database.write { sql in
      try sql.run("INSERT INTO notes VALUES ('new')")
      let reader = try Store(opening: scratch.path, as: first, Environment())
      let seen = try reader.database.read { try $0.count("SELECT count(*) FROM notes") }
      #expect(seen == 0)
    }
  }

  @Test func aPowerCutWhileAStoreIsMadeLeavesAWholeOneOrRoomForAnother() throws {
    let scratch = try Scratch(inMemory: true)
    for step in 0... {
      let folder = scratch.path / "\(step)"
      let faulty = FaultyDisk(.powerCut, atStep: step)
      var environment = Environment()
      environment.files = faulty
      _ = try? DepotCreator(in: folder, environment: environment).create(name: "First")
      let again = failure { try DepotCreator(in: folder).create(name: "Second") }
      #expect([nil, .alreadyExists].contains(again?.code), "step \(step)")
      #expect(try DepotEngine(opening: folder).checker.check().faults == [], "step \(step)")
      guard faulty.hasFailed else { return #expect(step > 10) }
    }
  }

  /// The restore fails or is killed, and somebody then copies the real store into its folder.
  @Test(arguments: FaultyDisk.Fault.allCases)
  func initDeletesNothingThatWasPutWhereARestoreFailed(fault: FaultyDisk.Fault) throws {
    let world = try World(inMemory: true)
    try world.device.add(photos: [world.photo()])
    try world.trip()
    _ = try world.depot.backups.backUp(to: world.stick)
    var environment = world.depotEnvironment
    environment.files = FaultyDisk(fault, atStep: 30)
    let folder = world.scratch.path / "new"
    #expect(
      failure { try DepotCreator(in: folder, environment: environment).restore(from: world.stick) }
        != nil)
    try world.scratch.shell("cp -a depot/. new")
    #expect(
      try world.scratch.satchel("depot init --name T --store new", status: 1).errorCode
        == "ALREADY_EXISTS")
    #expect(try world.scratch.satchel("depot check --store new").get("photos") == 1)
  }

  @Test func aStoreBesideTheMarkerOfTheFirstReleaseIsNeitherOpenedNorDeleted() throws {
    let world = try World()
    try world.scratch.shell("cp -a depot new; touch new/UNFINISHED")
    let error = try world.scratch.satchel("depot status --store new", status: 1)["error"]
    #expect(error?["hint"]?.string?.contains("init") == false)
    try world.scratch.satchel("depot init --name T --store new", status: 1)
    try world.scratch.shell("rm new/UNFINISHED; satchel depot check --store new")
  }
}
