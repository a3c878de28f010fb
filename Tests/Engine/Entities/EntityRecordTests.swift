import Foundation
import Testing

@testable import SatchelApp
@testable import SatchelArchive
@testable import SatchelCore
@testable import SatchelCrypto
@testable import SatchelDepot
@testable import SatchelDevice
@testable import SatchelFormat
@testable import SatchelPlatform
@testable import SatchelTables
@testable import TestSupport

/// A list follows the record, whatever comes late, clashes, or is taken back.
@Suite(.failsOnHang) struct EntityRecordTests {
  private let world: World
  private let north: DeviceEngine
  private let south: DeviceEngine
  private let well: String
  private let registration: ReportID

  init() throws {
    world = try World.withWells()
    (north, south, well, registration) = try world.twoLaptopsWithAWell()
  }

  private var depot: DepotEngine { world.depot }

  private func expectEverywhere(_ rows: [String], at source: SourceLocation = #_sourceLocation)
    throws
  {
    for device in [north, south, north] { try world.trip(device) }
    #expect(try depot.wells().showing("condition", "keeper") == rows, sourceLocation: source)
    for device in [north, south] {
      #expect(try device.wells() == depot.wells(), sourceLocation: source)
    }
  }

  @Test(.rule("L4")) func changesToDifferentPropertiesMerge() throws {
    try depot.correct(well: well, "keeper", to: "Baraka")
    try south.visit(well, "dry")
    try expectEverywhere(["Market|dry|Baraka"])
    #expect(try depot.disputes(on: well).isEmpty)
  }

  @Test(.rule("L4"), .rule("L5"), arguments: [true, false])
  func twoChangesToOnePropertyKeepTheFirstUntilAPersonDecides(accepting: Bool) throws {
    try north.visit(well, "dry")
    try south.visit(well, "broken", repair: "Rope")
    try world.trip(north)
    #expect(try world.trip(south).tally.counts == [1, 0, 0, 0])
    try expectEverywhere(["Market|dry|Asha"])
    #expect(try depot.wells().map { [$0["repair"], "\($0.hasConflict)"] } == [["Rope", "true"]])
    #expect(try depot.overview.status().awaitingDecision == 1)

    let shown = try depot.disputes(on: well)[0].id
    try depot.settle(well: well, accepting: accepting)
    try expectEverywhere(["Market|\(accepting ? "broken" : "dry")|Asha"])
    #expect(try depot.overview.status().awaitingDecision == 0)
    #expect(
      failure {
        try depot.entities.settle(
          shown, on: well, in: "wells", accepting: true, by: "other", reason: "Late")
      }?.code == .wrongState)
    try south.visit(well, "working")
    try expectEverywhere(["Market|working|Asha"])
    #expect(try depot.disputes(on: well).isEmpty)
  }

  @Test(.rule("L4")) func aValueThatAVisitOnlyRepeatsIsNoChange() throws {
    try north.visit(well, "dry")
    try south.visit(well, "working")
    try expectEverywhere(["Market|dry|Asha"])
    #expect(try depot.disputes(on: well).isEmpty)
  }

  @Test(.rule("L3")) func anUpdateWaitsForItsBaseForAsLongAsItTakes() throws {
    var phone = PhoneList(named: "one")
    let (name, made) = phone.register("School")
    let (first, second) = try (phone.visit(name, "broken"), phone.visit(name, "dry"))
    try south.take(second)
    try world.trip(south)
    world.depotClock.advance(days: 400)
    try north.take(made)
    try expectEverywhere(["Market|working|Asha", "School|working|"])
    #expect(try depot.disputes(on: name).map(\.cause) == [.baseLate])
    #expect(try depot.overview.status().awaitingDecision == 0)
    try north.take(first)
    try expectEverywhere(["Market|working|Asha", "School|dry|"])
    #expect(try depot.disputes(on: name).isEmpty)
  }

  @Test(.rule("L3")) func aPhoneThatHasNotFetchedAgainIsARival() throws {
    var phone = PhoneList(named: "one")
    try phone.fetch("wells", from: north)
    try north.visit(well, "dry")
    try north.take(phone.visit(well, "broken"))
    try expectEverywhere(["Market|dry|Asha"])
    #expect(try depot.disputes(on: well).map(\.property) == ["condition"])
  }

  @Test(.rule("L6")) func aCorrectedReportKeepsItsPlace() throws {
    try south.visit(well, "dry")
    try world.trip(south)
    _ = try depot.amend(
      registration, patch: json(#"{"condition": "broken", "place": "Old market"}"#), by: "clerk")
    try expectEverywhere(["Old market|dry|Asha"])
    try north.change(registration, #"{"keeper": "Chausiku"}"#)
    #expect(try north.wells().showing("condition", "keeper") == ["Old market|dry|Chausiku"])
    try expectEverywhere(["Old market|dry|Chausiku"])
    #expect(try depot.disputes(on: well).isEmpty)
  }

  @Test(.rule("L5")) func aVoidReportLeavesTheListAndWhatWasBuiltOnItWaits() throws {
    let first = try south.visit(well, "dry")
    try south.visit(well, "broken")
    try world.trip(south)
    try depot.mark(first, as: .void)
    try expectEverywhere(["Market|working|Asha"])
    #expect(try depot.disputes(on: well).map(\.cause) == [.baseGone])
    try depot.settle(well: well, accepting: true)
    try expectEverywhere(["Market|broken|Asha"])

    try depot.mark(registration, as: .void)
    try expectEverywhere([])
    #expect(try south.entities.areDeleted([well, "unknown"], in: "wells") == [true, false])
    try depot.mark(registration, first, as: .received)
    try expectEverywhere(["Market|broken|Asha"])
  }

  @Test(.rule("E7"), arguments: HeadOffice.Engines.allCases)
  func anErasureLeavesNoByteOfTheRow(engines: HeadOffice.Engines) throws {
    let office = try HeadOffice(engines)
    try office.trust(world)
    let (report, name) = try north.register("Zuberi's yard", keeper: "Zawadi")
    try world.trip(north)
    try depot.correct(well: name, "keeper", to: "Zainabu")
    var round = Entities.Round(named: "q2", on: "well-visit")
    round.account = "south"
    _ = try depot.assignments.save(depot.entities.plan(round, from: "wells"))
    try world.trip(south)
    let visit = try south.visit(name, "dry")
    try expectEverywhere(["Market|working|Asha", "Zuberi's yard|dry|Zainabu"])
    try office.trip(world)
    #expect(try office.wells() == depot.wells())
    let cursor = try office.rows(of: "well-visit").result.cursor

    let result = try depot.erase(report)
    #expect(result.entitiesErased == ["Zuberi's yard"])
    #expect(result.outOfReach.compactMap(\.reportID) == [visit])
    try expectEverywhere(["Market|working|Asha"])
    try office.trip(world)
    #expect(try office.wells() == depot.wells())
    let secrets = ["Zuberi", "zuberi", "Zawadi", "Zainabu", "zainabu"]
    #expect(
      try world.scratch.files(
        in: depot.folder, north.folder, south.folder, office.archive.folder, holding: secrets) == []
    )
    #expect(try office.rows(of: "well-visit", since: cursor).rows == [])
    let again = Assignment(
      id: "new", account: "south", formID: "well-visit", title: "Zuberi",
      details: ["entity": name.json])
    #expect(try depot.assignments.save(Rows([again])).added == [])
    #expect(try depot.checker.check().faults + office.archive.checker.check().faults == [])
    #expect(try depot.overview.status().awaitingDecision == 0)
  }

  @Test(.rule("E7")) func anErasedVisitLeavesTheRowAsItWas() throws {
    let visit = try south.visit(well, "broken", repair: "Zuberi must pay")
    try expectEverywhere(["Market|broken|Asha"])
    try depot.erase(visit)
    try expectEverywhere(["Market|working|Asha"])
    #expect(
      try world.scratch.files(
        in: depot.folder, north.folder, south.folder, holding: ["Zuberi", "zuberi"]) == [])
  }

  @Test func aReportThatWasSignedWithoutARowMakesNoneWhenItIsCorrected() throws {
    let xml = """
      <data id="new-well" version="1"><place>Old</place><condition>dry</condition>\
      <meta><instanceID>uuid:1</instanceID><entity><label>Old</label></entity></meta></data>
      """
    let report = try north.take(Filled(xml: Bytes(xml))).record.reportID
    try world.trip(north)
    let amendment = try depot.amend(report, patch: ["condition": "broken"], by: "clerk")
    #expect(amendment.changes.map(\.field) == ["condition"])
    #expect(try depot.wells().map(\.label) == ["Market"])
  }

  @Test func anArchiveKeepsARowThatTheErasedReportOnlyUpdated() throws {
    let world = try World.withWells()
    let name = Digest(of: []).bytes.asRandomUUID
    try world.depot.load("name,label,keeper\n\(name),Market,Asha\n")
    _ = try world.depot.entities.share("wells", withAll: true)
    let entity = #"<entity dataset="wells" id="\#(name)" create="1"><label>Market</label></entity>"#
    let xml = """
      <data id="new-well" version="1"><place>Market</place><keeper>Asha</keeper><condition>dry</condition>\
      <meta><instanceID>uuid:1</instanceID>\(entity)</meta></data>
      """
    let report = try world.device.take(Filled(xml: Bytes(xml))).record.reportID
    try world.trip()
    let office = try HeadOffice(.embedded)
    try office.trust(world)
    try office.trip(world)
    #expect(try office.wells().showing("condition") == ["Market|dry"])
    _ = try office.archive.depots.revoke("Hill")
    _ = try office.archive.erasures.erase(
      "\(report)", of: "Hill", by: "manager", reason: "Asked", isConfirmed: true)
    #expect(try office.wells().showing("keeper", "condition") == ["Market|Asha|"])
  }

  @Test(.rule("E7")) func aLoadedRowIsErasedAndNeitherItsTableNorARestoreBringsItBack() throws {
    let table = "name,label\nw9,Zuberi's yard\n"
    try depot.load(table)
    try world.trip(south)
    let copy = try world.snapshot(depot.folder)
    func erase(isConfirmed: Bool) throws {
      _ = try depot.erasures.erase(
        entity: "w9", in: "wells", by: "clerk", reason: "Asked", isConfirmed: isConfirmed)
    }
    #expect(failure { try erase(isConfirmed: false) }?.code == .confirmationNeeded)
    try erase(isConfirmed: true)
    #expect(try depot.load(table).warnings.map(\.code) == [.reportErased])
    try expectEverywhere(["Market|working|Asha"])

    world.depot = try world.open(depot: copy)
    for device in [south, south] { try world.trip(device) }
    try expectEverywhere(["Market|working|Asha"])
    #expect(
      try world.scratch.files(
        in: depot.folder, north.folder, south.folder, holding: ["Zuberi", "zuberi"]) == [])
  }

  @Test(.rule("H11"), arguments: HeadOffice.Engines.allCases)
  func aRefillBringsBackRowsCorrectionsAndSettlements(engines: HeadOffice.Engines) throws {
    let office = try HeadOffice(engines)
    try office.trust(world)
    let backup = world.unique("backup")
    _ = try depot.backups.backUp(to: backup)
    try north.visit(well, "dry")
    try south.visit(well, "broken")
    try expectEverywhere(["Market|dry|Asha"])
    try office.trip(world)
    #expect(try office.wells() == depot.wells())
    try depot.settle(well: well, accepting: true)
    try depot.load("label,Depth\nSchool,12\n")
    try depot.correct(well: well, "keeper", to: "Baraka")
    try office.trip(world)
    let before = try depot.wells()
    #expect(try office.wells() == before)
    if engines == .servers {
      #expect(
        try office.psql(
          "SELECT concat_ws(' ', depot, label, condition, depth, conflict) FROM forms.list_wells ORDER BY 1"
        )
          == ["Hill Market broken f", "Hill School 12 f"])
    }

    world.depot = try DepotCreator(in: world.unique("new"), environment: world.depotEnvironment)
      .restore(from: backup).depot.equipped(with: .all)
    #expect(try depot.wells().showing("condition") == ["Market|working"])
    for options in [ImportOptions(), .refilling, .refilling] { try office.trip(world, options) }
    #expect(try depot.wells() == before)
    try office.accept(2)
    try expectEverywhere(["Market|broken|Baraka", "School||"])
    try office.trip(world)
    #expect(try office.wells() == before)
  }

  @Test func aDepotAndAnArchiveThatWereUpdatedLateCatchUp() throws {
    let office = try HeadOffice(.embedded)
    try office.trust(world)
    try south.visit(well, "dry")
    try world.trip(south)
    // As an earlier release leaves them: with the signed lines, and nothing worked out.
    try depot.store.write { db in
      for table in ["entities", "entity_reports", "entity_viewers"] {
        try db.writer.run("DELETE FROM \(table)")
      }
      try db.writer.set("owesEntities", to: true)
    }
    world.depot = try world.open(depot: depot.folder)
    try depot.correct(well: well, "keeper", to: "Baraka")
    try expectEverywhere(["Market|dry|Baraka"])

    try office.trip(world)
    for table in ["entity_records", "entity_progress"] { try office.tamper("DELETE FROM \(table)") }
    for _ in 0..<2 { try office.trip(world) }
    #expect(try office.wells() == depot.wells())
  }
}
