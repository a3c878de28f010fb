import SatchelCore
import SatchelDepot
import SatchelDevice
import SatchelPlatform
import SatchelTables
import Testing

@testable import TestSupport

/// Histories that a soak of the simulation once came upon.
@Suite(.failsOnHang) struct RareHistoryTests {
  private let world: World

  init() throws { world = try World() }

  /// The depot as it sees `world.stick` with this much room.
  private func depot(_ folder: Path, stickBytes: Int) throws -> DepotEngine {
    try world.open(depot: folder) {
      $0.files = SmallStick(folder: world.stick, capacity: stickBytes)
    }
  }

  @Test(.rule("W4")) func aClearedReportThatComesBackIsStillVoid() throws {
    let id = try world.device.add()
    let late = try world.newStick()
    _ = try world.device.exporter.export(to: late)
    try world.trip()
    try world.depot.mark(id, as: .void)
    try world.trip()
    _ = try world.device.cleanup.removeAllSynced(isConfirmed: true)

    _ = try world.depot.importer.importBundles(under: [late])
    try world.trip()
    #expect(try world.device.summary(id).voided != nil)
  }

  @Test(.rule("R8")) func aRefreshThatIsShortenedLeavesTheFormsInUse() throws {
    let large = World.form.replacing("Name plate", with: String(repeating: "plate ", count: 20_000))
    _ = try world.depot.forms.add(Bytes(large.replacing(#""version": 1"#, with: #""version": 2"#)))
    _ = try world.device
    let backup = try world.snapshot(world.depot.folder)
    try world.trip()

    _ = try world.device.exporter.export(to: world.stick)
    _ = try depot(backup, stickBytes: 120_000).importer.importBundles(under: [world.stick])
    let warnings = try world.device.receiver.receive(from: [world.stick]).warnings
    #expect(warnings.map(\.code) == [.depotRestored, .mediumFull])
    #expect(try world.device.forms.catalog().newest("pump")?.version == 2)
    try world.device.add()
  }

  @Test(.rule("R1")) func aReceiptThatARestoredDepotHasForgottenCanFillAStickAndCostsNothing()
    throws
  {
    try world.trip()
    let backup = try world.snapshot(world.depot.folder)
    let plan = (0..<1000).map { Assignment(id: "P\($0)", account: "north", formID: "pump") }
    _ = try world.depot.assignments.save(Rows(plan))
    let id = try world.device.add()
    _ = try world.device.exporter.export(to: world.stick)
    _ = try world.depot.importer.importBundles(under: [world.stick])

    let usedBytes = try world.stick.files().reduce(0) { try $0 + $1.bytes.count }
    world.depot = try depot(backup, stickBytes: usedBytes)
    let result = try world.depot.importer.importBundles(under: [world.stick])
    #expect(result.tally.accepted == 1)
    #expect(result.warnings.map(\.code) == [.receiptNotWritten])
    try world.trip()
    try world.expectLevel(id)
  }

  @Test(.rule("H3")) func anArchiveKeepsAPhotoThatLaterRotsAtTheDepot() throws {
    let office = try HeadOffice(.embedded)
    try office.trust(world)
    try world.device.add(photos: [world.photo()])
    try world.trip()
    try office.trip(world)
    try (world.depot.folder / "photos").files()[0].zero(0..<100)
    #expect(try world.depot.checker.check().faults.count == 1)

    try office.trip(world)
    #expect(try office.archive.checker.check().faults == [])
    #expect(try (office.archive.folder / "photos").files().map { try $0.bytes.count } == [1000])
  }

  @Test(.rule("P4")) func aPhotoThatOnlyTheSecondLaptopDeliversIsInTheTable() throws {
    let world = try World.forPhones()
    let south = try world.enrol("south")
    let filled = Filled("1", "<front>a.jpg</front>", files: [("a.jpg", world.random.bytes(900))])
    try world.device.take(filled)
    try (world.device.folder / "photos").files().filter { try $0.bytes.count == 900 }[0].zero(0..<9)
    try world.trip()
    try south.take(filled)
    try world.trip(south)

    let path = world.unique("t.jsonl")
    let photos = world.unique("photos")
    _ = try world.depot.tables.export(
      of: "pump", as: ExportFormat.jsonl, to: path, photosTo: photos)
    #expect(try photos.files().map { try $0.bytes } == [filled.files[0].content])
  }
}
