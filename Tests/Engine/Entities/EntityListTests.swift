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

/// Who gets a list's rows, and what the office does with whole lists.
@Suite(.failsOnHang) struct EntityListTests {
  private let world: World

  init() throws { world = try World.withWells() }

  private var depot: DepotEngine { world.depot }

  private func export(as fileExtension: String) throws -> Path {
    let path = world.unique("wells.\(fileExtension)")
    _ = try depot.export(depot.entities.list(named: "wells"), to: path)
    return path
  }

  @Test(.rule("L7")) func aRowGoesOnlyToItsMakerAndToThoseWhoMustVisitIt() throws {
    let (north, south) = try (world.device, world.enrol("south"))
    let well = try north.register("Zuberi's yard").name
    try depot.load("label\nOffice well\n")
    func labels(on device: DeviceEngine) throws -> [String] {
      try world.trip(device)
      return try device.wells().showing()
    }
    #expect(try labels(on: north) == ["Zuberi's yard"])
    #expect(try labels(on: south) == [])
    #expect(try world.enrol("north").wells().showing() == ["Zuberi's yard"])

    _ = try depot.assignments.save(
      Table.assignments(saved: Bytes("id,account,form,entity\nV1,south,well-visit,\(well)\n")).rows)
    #expect(try labels(on: south) == ["Zuberi's yard"])
    let visit = try south.drafts.start(.assignment("V1"))
    #expect(try south.reports.show(visit).content.payload["well"] == .string(well))
    _ = try depot.assignments.assign("V1", to: nil)
    #expect(try labels(on: south) == [])

    _ = try depot.entities.share("wells", withAll: true)
    #expect(try labels(on: south) == ["Office well", "Zuberi's yard"])
    _ = try depot.entities.share("wells", withAll: false)
    #expect(try labels(on: south) == [])
    #expect(try labels(on: north) == ["Zuberi's yard"])
    #expect(try world.scratch.files(in: south.folder, holding: ["Zuberi", "Office well"]) == [])
  }

  @Test(.rule("L7")) func aLockedDeviceSealsItsLists() throws {
    try depot.load("label\nZuberi's yard\n")
    _ = try depot.entities.share("wells", withAll: true)
    let device = try world.enrol("north", keyStorage: PassphraseLock("a long passphrase"))
    try device.register("Zawadi's yard")
    #expect(try device.wells().count == 2)
    #expect(try world.scratch.files(in: device.folder, holding: ["Zuberi", "Zawadi"]) == [])
  }

  @Test func onlyChangedRowsTravel() throws {
    try depot.load(
      "name,label,keeper\n"
        + (0..<3000).map { "w\($0),Well \($0),\(Digest(of: Bytes("\($0)")))\n" }.joined())
    _ = try depot.entities.share("wells", withAll: true)
    func receiptSize() throws -> Int {
      let stick = try world.newStick()
      _ = try world.device.exporter.export(to: stick)
      _ = try depot.importer.importBundles(under: [stick])
      let size = try stick.files("receipt")[0].bytes.count
      _ = try world.device.receiver.receive(from: [stick])
      return size
    }
    _ = try receiptSize()
    let quiet = try receiptSize()
    try depot.correct(well: "w7", "keeper", to: "Baraka")
    // That is the least that the container takes for a page.
    #expect(try receiptSize() - quiet == 1024)
    #expect(try world.device.wells() == depot.wells())
  }

  @Test(.rule("L8")) func aTableIsLoadedAsPeopleSaveItAndLoadingItAgainChangesNothing() throws {
    let table = Bytes(
      "Wells of 2027;;\r\n;;\r\nLabel;Keeper;Depth m\r\nTotal station;Asha;007\r\nSchool;;12,5\r\n")
    #expect(try depot.load(table, isDryRun: true).added == ["Total station", "School"])
    #expect(try depot.wells() == [])
    #expect(try depot.load(table).newProperties == ["Depth_m"])
    #expect(
      try depot.wells().showing("keeper", "Depth_m") == ["Total station|Asha|007", "School||12.5"])
    // Nor does it undo what has been found since.
    try depot.correct(well: depot.wells()[0].name, "condition", to: "dry")
    #expect(try depot.load(table).unchangedCount == 2)
    #expect(try depot.wells().count == 2)
  }

  @Test(.rule("L8")) func aWorkbooksDatesAndNumbersAreAsFormsWriteThem() throws {
    let book = try world.scratch.workbook(
      """
      import datetime
      sheet.append(['label', 'dug', 'cost', 'code'])
      sheet.append(['School', datetime.date(2027, 3, 4), 1234.5, 7])
      for cell, style in [('B2', 'dd/mm/yy'), ('C2', '#,##0.00'), ('D2', '000')]: sheet[cell].number_format = style
      """)
    try depot.load(book)
    #expect(try depot.wells().showing("dug", "cost", "code") == ["School|2027-03-04|1234.5|007"])
  }

  @Test(.rule("L8")) func aColumnOfDatesOrNumbersIsRespeltOrElseDoubted() throws {
    try depot.load("label;dug;cost;plot\nOne;04/03/2027;1.200;3/4/12\nTwo;23/11/2026;7,5;1,2,x\n")
    #expect(
      try depot.wells().showing("dug", "cost", "plot") == [
        "One|2027-03-04|1200|3/4/12", "Two|2026-11-23|7.5|1,2,x",
      ])
    let refusal = failure { try depot.load("label;dug;cost\nThree;04/03/2027;1,200\n") }
    #expect(refusal?.faults.map(\.field) == ["row 2, column dug", "row 2, column cost"])
  }

  @Test(.rule("L8")) func everyFaultIsNamedAndNothingIsChanged() throws {
    let long = String(repeating: "x", count: 20_001)
    let refusal = failure {
      try depot.load(
        "name,label,2nd,keeper\na b,One,,\nc,,,\nd,Two,,\nd,Three,,\ne,Four,,\(long)\n")
    }
    #expect(
      refusal?.faults.map(\.field) == [
        "row 1, column C", "row 2, column name", "row 3, column label", "row 5, column name",
        "row 6, column keeper",
      ])
    #expect(try depot.wells() == [])
    #expect(failure { try depot.load("label\nOne\n", into: "wels") }?.code == .confirmationNeeded)
    let wide = (["label"] + (0...250).map { "p\($0)" }).joined(separator: ",")
    #expect(
      failure { try depot.load("\(wide)\nOne\n") }?.message.contains("properties in an entity list")
        == true)
  }

  @Test(.rule("L8"), arguments: ["csv", "xlsx"])
  func anExportComesBackWithOnlyWhatAPersonChanged(fileExtension: String) throws {
    try depot.load(
      "name,label,keeper,phone,dug\nw1,=One,Asha,+255 7,2027-03-04\nw2,Two,Juma,0071,\nw3,Three,,,\n"
    )
    let path = try export(as: fileExtension)
    try world.scratch.resave(["\(path)"], as: fileExtension, in: "saved")
    let saved = try (world.scratch.path / "saved" / path.name).bytes
    #expect(try depot.load(saved).unchangedCount == 3)

    // The field has moved on meanwhile, which the untouched row must not undo.
    try depot.correct(well: "w3", "keeper", to: "Baraka")
    let text = try export(as: "csv").bytes.text
    try depot.correct(well: "w3", "keeper", to: "Chausiku")
    #expect(try depot.load(text.replacing("Juma", with: "Daudi")).replaced.map(\.new) == ["Daudi"])
    #expect(
      try depot.wells().showing("keeper", "phone") == [
        "=One|Asha|+255 7", "Two|Daudi|0071", "Three|Chausiku|",
      ])
    #expect(
      failure { try depot.load(text.replacing("Baraka", with: "Eli")) }?.faults.map(\.field) == [
        "row 4, column name"
      ])
  }

  @Test func anExportThatExcelHasRespeltChangesNothing() throws {
    try depot.load("name,label,dug,phone,keeper\nw1,One,2027-03-04,0071,Asha\n")
    let text = try export(as: "csv").bytes.text.replacing("0071", with: "71")
    let respelt = text.replacing("2027-03-04", with: "04/03/2027")
    #expect(try depot.load(respelt).unchangedCount == 1)
    let doubtful = text.replacing("2027-03-04", with: "05/06/2027")
    #expect(failure { try depot.load(doubtful) }?.faults.map(\.field) == ["row 2, column dug"])
    try depot.correct(well: "w1", "keeper", to: "Juma")
    #expect(try depot.load(respelt).unchangedCount == 1)
    #expect(try depot.wells().showing("dug", "phone", "keeper") == ["One|2027-03-04|0071|Juma"])
  }

  @Test func aHiddenOrLostNameDoublesNoRow() throws {
    try depot.load("name,label\nw1,One\n")
    let path = try export(as: "xlsx")
    let hidden = try world.scratch.workbook(
      """
      book = openpyxl.load_workbook('\(path)')
      for cell in book.active[1]:
          book.active.column_dimensions[cell.column_letter].hidden = cell.value != 'label'
      """)
    #expect(try depot.load(hidden).unchangedCount == 1)
    let nameless = try export(as: "csv").bytes.text.replacing("w1,", with: ",")
    #expect(failure { try depot.load(nameless) }?.faults.map(\.field) == ["row 2, column name"])
  }

  @Test func anExportDestroysNobodysWork() throws {
    let path = try export(as: "csv")
    let list = try depot.entities.list(named: "wells")
    #expect(try depot.export(list, to: path) == 0)
    try path.edit { $0 += Bytes("mine") }
    #expect(failure { try depot.export(list, to: path) }?.code == .confirmationNeeded)
  }

  @Test func aPlanIsMadeFromTheRowsThatFit() throws {
    let device = try world.device
    try device.fill(
      "new-well",
      json(#"{"place": "École", "condition": "broken", "position": {"lat": -3.5, "lon": 37.25}}"#))
    try device.register("Market")
    try world.trip()
    var round = Entities.Round(named: "Q2 2027", on: "well-visit")
    round.words = "ecole BROKEN"
    #expect(try depot.assignments.save(depot.entities.plan(round, from: "wells")).added.count == 1)
    let job = try depot.assignments.all().list[0].assignment
    #expect([job.title, job.account, job.details["lat"]?.string] == ["École", "north", "-3.5"])
    #expect(try depot.assignments.save(depot.entities.plan(round, from: "wells")).unchanged == 1)
  }

  @Test(.rule("L2")) func aBatchSeesWhatItsEarlierReportsHaveChanged() throws {
    let device = try world.device
    let well = try device.register("Market").name
    let visits = ["dry", "broken", "working"].map {
      NewReport(.form("well-visit"), edits: [.patch(.record(["well": well, "condition": $0]))])
    }
    let added = try device.adder.add(visits).added
    #expect(
      try added.map { try device.reports.show($0.reportID).content.payload["before"] } == [
        "working", "dry", "broken",
      ])
    try world.trip()
    #expect(try depot.wells().showing("condition") == ["Market|working"])
    #expect(try depot.disputes(on: well).isEmpty)
  }
}
