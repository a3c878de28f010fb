import SatchelApp
import SatchelCore
import SatchelCrypto
import SatchelPlatform
import Testing

@testable import SatchelArchive
@testable import SatchelDepot
@testable import SatchelDevice
@testable import TestSupport

/// An erasure covers a person's visit, and no other.
@Suite(.failsOnHang) struct ErasedVisitTests {
  private static let secret = "<note>secret</note>"

  private func holdingSecret(_ world: World, _ folders: Path...) throws -> [String] {
    try folders.flatMap { try world.scratch.files(in: $0, holding: ["secret"]) }.map { "\($0)" }
  }

  private func first(_ world: World) throws -> ReportID { try world.depot.reports.all()[0].id }

  @Test(.rule("E2")) func anEditThatCameBeforeItsLinkGoesWhenTheLinkComes() throws {
    let world = try World.forPhones()
    let south = try world.enrol("south")
    try world.device.take(Filled("1", Self.secret))
    try world.trip()
    try world.depot.erase(first(world))
    try south.take(Filled("3", Self.secret, editing: "2"))
    try world.trip(south)
    try south.take(Filled("2", Self.secret, editing: "1"))
    try world.trip(south)
    #expect(try holdingSecret(world, world.depot.folder, south.folder) == [])
  }

  @Test(.rule("E5")) func aCopyThatARestoredDepotTookGoesWhenTheNoticeComesBack() throws {
    let world = try World.forPhones()
    let south = try world.enrol("south")
    try world.trip(world.device)
    let copy = try world.snapshot(world.depot.folder)
    try world.device.take(Filled("1", Self.secret))
    try world.trip()
    try world.depot.erase(first(world))
    try world.trip()
    world.depot = try world.open(depot: copy)
    try south.take(Filled("1", Self.secret))
    for device in try [south, world.device, south] { try world.trip(device) }
    #expect(try holdingSecret(world, world.depot.folder, south.folder) == [])
  }

  @Test(.rule("E2"), arguments: [false, true], [false, true])
  func anotherVisitWithTheSameIDWaitsForAPerson(isSameLaptop: Bool, comesFirst: Bool) throws {
    let world = try World.forPhones()
    let device = try isSameLaptop ? world.device : world.enrol("south")
    try world.device.take(Filled("1", Self.secret))
    try world.trip()
    let other = Filled("1", "<flow>15</flow>")
    if comesFirst {
      try device.take(other)
      try world.trip(device)
    }
    #expect(try world.depot.erase(first(world)).namesakes.count == (comesFirst ? 1 : 0))
    try world.trip()
    try device.take(other)
    try world.trip(device)
    #expect(try world.depot.decisions.waiting().list.map(\.operation.payload["flow"]) == [15])
    #expect(failure { try world.device.take(Filled("1", Self.secret)) }?.code == .reportErased)
    #expect(try holdingSecret(world, world.depot.folder, world.device.folder) == [])
  }

  @Test(.rule("R7")) func aPhoneRefillsARestoredDepotThroughALaptopThatHadCleared() throws {
    let world = try World.forPhones()
    try world.device.take(Filled("kept"))
    try world.trip()
    let copy = try world.snapshot(world.depot.folder)
    try world.device.take(Filled("lost"))
    try world.trip()
    _ = try world.device.cleanup.removeAllSynced(isConfirmed: true)
    world.depot = try world.open(depot: copy)
    try world.trip()
    #expect(
      try ["kept", "lost"].map { try world.device.take(Filled($0)).change } == [.nothing, .signed])
    try world.trip()
    #expect(try world.depot.reports.all().count == 2)
  }

  @Test(.rule("E6"), arguments: HeadOffice.Engines.allCases)
  func everyVersionOfItsRowGoesFromEveryoneWhoHadItAndStaysGone(engines: HeadOffice.Engines) throws
  {
    let world = try World()
    let (office, south) = try (HeadOffice(engines), world.enrol("south"))
    try office.trust(world)
    try world.assign("A", to: "south", details: #"{"owner": "secret one"}"#)
    try world.trip(south)
    try world.assign("A", details: #"{"owner": "secret two"}"#)
    try world.trip()
    let id = try world.device.add(assignment: "A")
    try world.trip()
    try office.trip(world)
    _ = try world.depot.office()
    let copy = try world.snapshot(world.depot.folder)

    #expect(try world.depot.erase(id).rowsErased == ["A"])
    try world.trip()
    try world.trip(south)
    #expect(try office.trip(world).warnings.map(\.code) == [.reportErased])
    try world.assign("A", details: #"{"owner": "secret two"}"#)
    #expect(failure { try world.depot.assignments.assign("A", to: "north") }?.code == .reportErased)
    #expect(try world.device.assignments.all().isEmpty)
    #expect(
      try holdingSecret(
        world, world.depot.folder, world.device.folder, south.folder, office.archive.folder) == [])
    try office.expectLevel(with: world)
    if engines == .servers {
      #expect(try office.psql("SELECT count(*) FROM satchel.assignments") == ["0"])
    }
    _ = try world.depot.shipper.forget("Head office")
    let late = try HeadOffice(.embedded)
    try late.trust(world)
    try late.trip(world)
    try late.expectLevel(with: world)

    world.depot = try world.open(depot: copy)
    try world.trip()
    #expect(try holdingSecret(world, world.depot.folder, world.device.folder) == [])
  }

  @Test(.rule("E6")) func whoeverARestoredDepotGaveAnErasedRowToIsToldToo() throws {
    let world = try World()
    let south = try world.enrol("south")
    try world.assign("A", details: #"{"owner": "secret"}"#)
    try world.trip()
    let id = try world.device.add(assignment: "A")
    let copy = try world.snapshot(world.depot.folder)
    try world.trip()
    try world.depot.erase(id)
    try world.trip()
    world.depot = try world.open(depot: copy)
    _ = try world.depot.assignments.assign("A", to: "south")
    try world.trip(south)
    #expect(try holdingSecret(world, south.folder) != [])
    for device in try [world.device, world.device, south] { try world.trip(device) }
    #expect(try holdingSecret(world, world.depot.folder, south.folder) == [])
    #expect(try south.store.read { try $0.erasureNotices() }.count == 1)
  }

  @Test(.rule("E6")) func aRowThatAnotherReportNeedsGoesOnlyIfAPersonSaysSo() throws {
    let world = try World()
    try world.assign("A", details: #"{"owner": "secret"}"#)
    let devices = try [world.device, world.enrol("north")]
    let ids = try devices.map { try $0.add(assignment: "A") }
    for device in devices { try world.trip(device) }
    _ = try world.depot.office()
    #expect(try world.depot.erasures.preview(ids[0], withNeededRows: true).rowsErased == ["A"])
    #expect(try world.depot.erase(ids[0]).rowsKept == ["A"])
    #expect(
      try world.depot.erasures.erase(row: "A", by: "clerk", reason: "Asked", isConfirmed: true).id
        == "A")
    #expect(try holdingSecret(world, world.depot.folder) == [])
    #expect(try world.depot.office().rows(ReportFilter(), limit: 5).map(\.id) == [ids[1]])
    #expect(try world.depot.evidence.write(of: nil, to: world.unique("bag")).reports == 1)
    #expect(try world.depot.checker.check().faults == [])
  }

  @Test(.rule("H8"), arguments: [false, true])
  func theHeadOfficeErasesWhatOnlyAnOldHistoryHas(isCollectedAgain: Bool) throws {
    let world = try World.forPhones()
    let office = try HeadOffice(.embedded)
    try office.trust(world)
    let copy = try world.snapshot(world.depot.folder)
    let old = try world.device.take(Filled("1", Self.secret)).record.reportID
    try world.trip()
    try office.trip(world)
    func eraseAtArchive() throws {
      _ = try office.archive.erasures.erase(
        "\(old)", of: "Hill", by: "manager", reason: "Asked", isConfirmed: true)
    }
    #expect(failure(of: eraseAtArchive)?.code == .wrongState)

    world.depot = try world.open(depot: copy)
    let south = try world.enrol("south")
    if isCollectedAgain { try south.take(Filled("1", Self.secret)) }
    try world.trip(south)
    try office.trip(world)
    try office.accept(2, mayDrop: true)
    if isCollectedAgain { try world.depot.erase(first(world)) } else { try eraseAtArchive() }
    try office.trip(world)
    #expect(try holdingSecret(world, office.archive.folder) == [])
    #expect(try office.archive.checker.check().faults == [])
  }

  @Test(.rule("H8")) func postgreSQLConfirmsOnlyOnceItsFilesAreClear() throws {
    let world = try World()
    let office = try HeadOffice(.servers)
    try office.trust(world)
    let id = try world.device.add(#"{"condition": "good", "note": "secret"}"#)
    try world.trip()
    try office.trip(world)
    try office.psql("ANALYZE")
    let folder = try office.psql(
      "SELECT current_setting('data_directory') || '/base/' || oid FROM pg_database WHERE datname = current_database()"
    )[0]
    func holders() throws -> [String] {
      try office.psql("CHECKPOINT")
      return try holdingSecret(world, Path(folder))
    }
    #expect(try holders() != [])
    try world.depot.erase(id)

    var impatient = Environment()
    impatient.sleep = { _ in }
    let reader = office.archive
    office.archive = try ArchiveEngine(opening: reader.folder, environment: impatient).equipped(
      with: .all)
    try reader.store.read { db in
      _ = try db.depots()
      #expect(try office.trip(world).warnings.map(\.code) == [.erasureUnfinished])
    }
    #expect(
      try office.archive.overview.status().warnings.contains { $0.code == .erasureUnfinished })
    #expect(try world.depot.overview.status().warnings.contains { $0.code == .erasurePending })

    #expect(try office.trip(world).warnings.map(\.code) == [.reportErased])
    #expect(try holders() == [])
    #expect(try !world.depot.overview.status().warnings.contains { $0.code == .erasurePending })
  }

  @Test func aSearchThatIsOpenGoesOnAfterAnErasure() throws {
    let world = try World()
    let ids = try [#"{"condition": "good", "note": "secret"}"#, #"{"condition": "good"}"#].map {
      try world.device.add($0)
    }
    try world.trip()
    let search = try world.open(depot: world.depot.folder).office()
    try world.depot.erase(ids[0])
    #expect(try search.rows(ReportFilter(), limit: 5).map(\.id) == [ids[1]])
    #expect(try holdingSecret(world, world.depot.folder) == [])
  }
}
