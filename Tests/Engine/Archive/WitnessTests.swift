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

/// Second histories, and erasures.
@Suite(.failsOnHang) struct WitnessTests {
  private let world: World

  init() throws { world = try World() }

  private func office(_ engines: HeadOffice.Engines) throws -> HeadOffice {
    let office = try HeadOffice(engines)
    try office.trust(world)
    return office
  }

  private func backUp() throws -> Path {
    try world.depot.backups.backUp(to: world.unique("backup")).path
  }

  private func restore(_ backup: Path) throws {
    world.depot = try DepotCreator(in: world.unique("depot"), environment: world.depotEnvironment)
      .restore(from: backup).depot.equipped(with: .all)
  }

  private func accept(_ history: Int, at office: HeadOffice) throws -> Int {
    try office.archive.depots.accept(
      history: history, of: "Hill", by: "manager", reason: "Restored", mayDrop: true
    ).reportsLeftOut
  }

  @Test(.rule("H7"), arguments: HeadOffice.Engines.allCases)
  func aSecondHistoryIsKeptApartUntilAPersonAcceptsIt(engines: HeadOffice.Engines) throws {
    let office = try office(engines)
    // Enough entries for the tree's edges to be kept, and copied.
    for number in 0..<300 { try world.assign("A\(number)") }
    let first = try world.device.add(photos: [world.photo()])
    try world.trip()
    let backup = try backUp()
    try world.device.add(#"{"condition": "worn"}"#)
    try world.trip()
    try office.trip(world)
    let before = try office.rows()

    try restore(backup)
    _ = try world.depot.amend(first, patch: json(#"{"note": "rewritten"}"#), by: "clerk")
    let stick = try office.ship(world)
    #expect(try office.take(stick).outcomes == ["refused LEDGER_FORKED"])
    #expect(
      try world.depot.importer.importBundles(under: [stick]).warnings.map(\.code) == [
        .ledgerForked, .refillWaiting,
      ]
    )
    #expect(try office.rows().rows == before.rows)
    #expect(try office.archive.overview.status().warnings.map(\.code) == [.ledgerForked])
    #expect(try office.standing().histories.map { $0.restored != nil } == [false, true])
    #expect(try office.archive.checker.check().faults == [])

    #expect(try accept(2, at: office) == 1)
    let changes = try office.rows(since: before.result.cursor).rows
    #expect(Set(changes.map { $0["payload"]?["note"] ?? $0["review"] }) == ["rewritten", "void"])
    #expect(try office.rows(only: ("Hill", 1)).rows == before.rows)
    // Its device sends the lost report again.
    for _ in 0..<2 { try world.trip() }
    #expect(try office.trip(world).outcomes == ["imported"])
    #expect(try office.rows().rows.count == 2)
    #expect(try world.depot.overview.status().warnings.allSatisfy { $0.code != .ledgerForked })
    try office.expectLevel(with: world)
  }

  @Test(.rule("H7")) func aSecondHistoryIsRaisedEvenIfItsBeginningIsLost() throws {
    let office = try office(.embedded)
    let backup = try backUp()
    for number in 0..<40 { try world.assign("A\(number)") }
    try office.trip(world)
    try restore(backup)
    for number in 0..<30 {
      try world.assign("B\(number)", details: #"{"a": "\#(String(repeating: "x", count: 5000))"}"#)
    }
    let cap = ExportOptions(maxBytes: 60_000, parityPercent: 0)
    _ = try office.ship(world, options: cap)
    let second = try office.take(office.ship(world, options: cap))
    #expect(second.outcomes.contains("refused LEDGER_FORKED"))
    #expect(try office.standing().depot.stray != nil)

    try office.trip(world)
    #expect(try office.standing().depot.stray == nil)
    _ = try accept(2, at: office)
    try office.expectLevel(with: world)
  }

  @Test(.rule("H8"), arguments: HeadOffice.Engines.allCases)
  func anErasureIsCarriedOutAndNoOldStickUndoesIt(engines: HeadOffice.Engines) throws {
    let office = try office(engines)
    let own = try world.photo()
    let shared = try world.photo()
    let id = try world.device.add(
      #"{"condition": "good", "note": "Private words"}"#, photos: [own, shared])
    try world.device.add(photos: [shared])
    try world.trip()
    try world.depot.mark(id, as: .returned, reason: "Private reason")
    let old = try office.ship(world)
    try office.trip(world)

    #expect(try world.depot.erase(id).outOfReach.contains { $0.kind == .archive })
    func isPending() throws -> Bool {
      try world.depot.overview.status().warnings.contains { $0.code == .erasurePending }
    }
    #expect(try isPending())
    #expect(try office.trip(world).tally.erasures == 1)
    #expect(try !isPending())
    #expect(try office.take(old).outcomes == ["imported"])
    try office.expectLevel(with: world)
    #expect(
      try [own, shared].map { try office.photos(of: world).contains(Digest(of: $0.path.bytes)) }
        == [false, true])
    #expect(try office.scratch.files(in: office.archive.folder, holding: ["Private"]) == [])
    guard let url = office.archive.settings.database else { return }
    let dump = try office.scratch.run(["pg_dump", "\(url)"], variables: SharedServers.secrets)
      .output
    #expect(dump.contains("Asked to"))
    #expect(!dump.contains("Private") && !dump.contains(Hex.encode(Bytes("Private"))))
  }

  @Test(.rule("H8")) func aReportThatWasErasedBeforeItWasShippedIsNotMissed() throws {
    let office = try office(.embedded)
    let id = try world.device.add(photos: [world.photo()])
    try world.trip()
    _ = try office.ship(world, to: world.stick)
    try world.depot.erase(id)
    let result = try office.take(office.ship(world, to: world.stick))
    #expect([result.tally.operations, result.tally.photos] == [0, 0])
    _ = try world.depot.importer.importBundles(under: [world.stick])
    try office.expectLevel(with: world)
  }

  @Test(.rule("H7"), arguments: HeadOffice.Engines.allCases)
  func aSecondHistoryChangesNothingThatTheViewsShow(engines: HeadOffice.Engines) throws {
    let office = try office(engines)
    try world.trip()
    let backup = try backUp()
    try world.device.add(#"{"condition": "good", "flow": 2}"#)
    try world.trip()
    let renaming = #""version": 2, "migrations": [{"from": 1, "rename": {"flow": "litres"}}]"#
    _ = try world.depot.forms.add(
      Bytes(
        World.form.replacing(#""flow""#, with: #""litres""#).replacing(
          #""version": 1"#, with: renaming)))
    try office.trip(world)
    try restore(backup)
    for _ in 0..<2 { try world.trip() }
    #expect(try office.trip(world).tally.operations == 1)
    #expect(try office.archive.checker.check().faults == [])
  }

  @Test(.rule("H7"), .rule("H8"), arguments: HeadOffice.Engines.allCases)
  func onlyTheHistoryThatCountsCanEraseAndARestoreUndoesNothing(engines: HeadOffice.Engines) throws
  {
    let office = try office(engines)
    let photo = try world.photo()
    let erasedFirst = try world.device.add(
      #"{"condition": "good", "note": "Private"}"#, photos: [photo])
    let erasedLater = try world.device.add()
    try world.trip()
    let backup = try backUp()
    try world.depot.erase(erasedFirst)
    try office.trip(world)

    try restore(backup)
    try world.depot.erase(erasedLater)
    try office.trip(world)
    #expect(try world.depot.erasures.includes(erasedFirst))
    #expect(try office.rows().rows.count == 1)
    #expect(try !office.photos(of: world).contains(Digest(of: photo.path.bytes)))
    #expect(try office.scratch.files(in: office.archive.folder, holding: ["Private"]) == [])

    _ = try accept(2, at: office)
    #expect(try office.rows().rows == [])
    try office.trip(world)
    try office.expectLevel(with: world)
  }
}
