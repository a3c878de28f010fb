import SatchelApp
import SatchelCore
import SatchelDepot
import SatchelDevice
import SatchelPlatform
import Testing

@testable import TestSupport

@Suite(.failsOnHang) struct CorrectionTableTests {
  private static let traps = [
    "007", "+255700000001", "12345678901234567890", "1-2", "3/4", "MAR1", "1e5", "TRUE", "true",
    "50%", "=1+1", "-x", "@a", "10:30",
    "2027-03-04", "1,200", " padded ", "a\nb", "'quoted", "Việt", "0.10", "1.5.27",
  ]
  private let world: World
  private var scratch: Scratch { world.scratch }

  init() throws {
    let typed = """
      <day>2027-03-04</day><at>2027-03-04T23:59:59.700+03:00</at><clock>14:30:05.500+03:00</clock><depth>3.14159265358979</depth>\
      <spot>-3.3712345678 36.6854 1400.5 4.0</spot><source>1</source><uses>drink wash</uses>
      """
    let traps = Self.traps.enumerated().map {
      Survey.filled("T\($0)", more: "<day>2027-03-25</day><note>\($1)</note>")
    }
    world = try World.surveying(
      [
        Survey.filled("H1", people: [("f", 30), ("m", 4)], more: typed),
        Survey.filled("H2", version: 2, more: typed),
      ] + traps, versions: 2)
    try world.scratch.satchel(
      "depot form rename pump village=place.village litres=water people.age=people.years")
  }

  private func correct(_ file: String, status: Int = 0) throws -> JSONValue {
    try scratch.satchel("depot correct \(file) --form pump --reason Checked", status: status)
  }

  private func changes(_ result: JSONValue) throws -> [String] {
    try (result.get("changes") as [JSONValue]).map {
      "\($0["field"]?.plainText ?? "")=\($0["to"]?.plainText ?? "")"
    }.sorted()
  }

  private func id(_ name: String) throws -> ReportID {
    try #require(world.depot.reports.all().first { $0.name == name }).id
  }

  @Test(.rule("C8")) func whatASpreadsheetDoesToUntouchedCellsIsNoCorrection() throws {
    try scratch.satchel("depot export --form pump --out t.csv")
    try scratch.satchel("depot export --form pump --out t.xlsx")
    try scratch.satchel(
      "depot export --form pump --out l.xlsx --labels default --split-choices --plan --photos photos"
    )
    try scratch.resave(["t.csv"], as: "csv", in: "a")
    try scratch.resave(["t.csv"], as: "xlsx", in: "a")
    try scratch.resave(["t.csv"], as: "csv", in: "german", reading: "1031")
    try scratch.resave(["t.xlsx", "l.xlsx"], as: "xlsx", in: "b")
    try scratch.resave(["t.xlsx", "l.xlsx"], as: "csv", in: "b")
    #expect(try !(scratch.path / "a/t.csv").bytes.text.contains(",007,"))
    for file in [
      "t.csv", "t.xlsx", "l.xlsx", "a/t.csv", "a/t.xlsx", "german/t.csv", "b/t.xlsx", "b/l.xlsx",
      "b/t.csv", "b/l.csv",
    ] {
      let result = try correct("\(file) --dry-run")
      #expect(result["changes"] == [], "\(file)")
      let warnings = result["warnings"]?.array?.map(\.description) ?? []
      #expect(warnings.allSatisfy { $0.contains("drop the zeros") }, "\(file)")
      #expect(warnings.isEmpty || file.hasPrefix("a/") || file.hasPrefix("german/"), "\(file)")
    }
  }

  @Test(.rule("C8")) func aWorkbookWithLabelsCorrectsEachVersionByItsOwnNames() throws {
    try scratch.satchel("depot export --form pump --out t.xlsx --labels default")
    try scratch.change(
      "t.xlsx",
      [
        ("Reports", "H1", "water", 50), ("Reports", "H1", "source", "1"),
        ("Reports", "H1", "uses", "Drinking, cooking"),
        ("Reports", "H2", "place.village", "Same"), ("Reports", "H2", "depth", .null),
        ("Reports", "H2", "at", "2027-03-05 08:00"),
        ("Reports", "H2", "spot.altitude", 7), ("people", "/people[2]", "years", 14),
      ])
    try scratch.resave(["t.xlsx"], as: "xlsx", in: "saved")
    let expected = [
      "at=2027-03-05T08:00:00.000+03:00", "depth=null", "litres=50", "people.1.age=14",
      "place.village=Same", "source=3",
      #"spot={"lat":-3.3712345678,"lon":36.6854,"altitude":7,"accuracy":4.0}"#, #"uses=["drink"]"#,
      "weekly=350",
    ]
    let preview = try changes(correct("saved/t.xlsx --dry-run"))
    #expect(preview == expected)
    #expect(try world.depot.reports.all().allSatisfy { $0.revision == 1 })
    let result = try correct("saved/t.xlsx")
    #expect(try changes(result) == expected)
    #expect(result["corrected"] == 2)
    #expect(
      try world.depot.reports.all().filter { $0.revision == 2 }.compactMap(\.name).sorted() == [
        "H1", "H2",
      ])
    #expect(try world.depot.reports.show(id("H1")).history.last?.reason == "Checked")
    #expect(try correct("saved/t.xlsx", status: 1)["error"]?["faults"]?.array?.count == 2)
  }

  @Test(
    .rule("C8"),
    arguments: [
      "water|10000|water", "water|many|water", "weekly|1|weekly", "why|because|why",
      "source|Lake|source", "day|03/04/2028|day",
      "note|#N/A|note", "people|[]x|people",
    ])
  func oneFaultChangesNothing(line: String) throws {
    let parts = line.split(separator: "|")
    let rows = try [
      "reportId,revision,place.village,\(parts[0])", "\(id("H1")),1,Same,\(parts[1])",
    ]
    try scratch.file("t.csv", rows.joined(separator: "\n"))
    let faults = try correct("t.csv", status: 1)["error"]?["faults"]?.array
    #expect(faults?.map { $0["field"] } == [.string("row 2, column \(parts[2])")])
    #expect(try world.depot.reports.all().allSatisfy { $0.revision == 1 })
  }

  @Test(.rule("C8")) func aFaultInALaterRowUndoesTheEarlierOnes() throws {
    try scratch.file("t.csv", "reportId,revision,water\n\(id("H1")),1,5\n\(id("H2")),1,10000\n")
    _ = try correct("t.csv", status: 1)
    #expect(try world.depot.reports.all().allSatisfy { $0.revision == 1 })
  }

  @Test(.rule("C7")) func anotherAnswerToTheQuestionAssignmentMovesTheReport() throws {
    let world = try World.forPhones()
    for id in ["A-1", "A-2"] { try world.assign(id) }
    try world.trip()
    let id = try world.device.take(Filled("1", "<assignment>A-1</assignment>")).record.reportID
    try world.trip()
    try world.scratch.file("t.csv", "reportId,revision,assignment\n\(id),1,A-2\n")
    try world.scratch.satchel("depot correct t.csv --form pump --reason Mistaken")
    #expect(try world.depot.reports.all().map(\.assignmentID) == ["A-2"])
  }

  @Test func aFormInJSONIsCorrectedInItsEntriesToo() throws {
    let world = try World(
      form: """
        {"id": "pump", "version": 1, "schema": {"type": "object", "properties": {"open": {"type": "boolean"},
         "taps": {"type": "array", "items": {"type": "object", "properties": {"flow": {"type": "number"}}}}}}}
        """)
    let id = try world.device.add(#"{"open": true, "taps": [{"flow": 1}, {"flow": 2}]}"#)
    try world.trip()
    try world.scratch.satchel("depot export --form pump --out t.xlsx")
    try world.scratch.change(
      "t.xlsx", [("Reports", "\(id)", "open", false), ("taps", "/taps[2]", "flow", 7)])
    try world.scratch.satchel("depot correct t.xlsx --form pump --reason Measured")
    #expect(
      try world.depot.payload(id) == json(#"{"open": false, "taps": [{"flow": 1}, {"flow": 7}]}"#))
  }

  @Test func aColumnIsTheOneThatMigrationsLeadTo() throws {
    func form(_ version: Int, _ more: String = "") -> String {
      #"{"id": "pump", "version": \#(version), \#(more) "schema": {"type": "object", "properties": {"a": {"type": "number"}, "b": {"type": "number"}}}}"#
    }
    let world = try World(form: form(1))
    let id = try world.device.add(#"{"a": 1, "b": 2}"#)
    try world.trip()
    _ = try world.depot.forms.add(
      Bytes(form(2, #""migrations": [{"from": 1, "rename": {"a": "b", "b": "a"}}],"#)))
    try world.scratch.file("t.csv", "reportId,revision,a,b\n\(id),1.0,9,1\n")
    try world.scratch.satchel("depot correct t.csv --form pump --reason Measured")
    let shown = try world.depot.reports.show(id).answers?.payload
    #expect([shown?["a"], shown?["b"]] == [9, 1])
  }

  @Test func zerosThatAPersonMayHaveMeantToDropAreNamed() throws {
    try scratch.file("t.csv", "reportId,revision,note\n\(id("T0")),1,7\n")
    let result = try correct("t.csv")
    #expect(result["changes"] == [])
    #expect(result["warnings"]?.description.contains("kept in these columns: note.") == true)
  }

  @Test func aSwappedDayAndMonthIsNeverPutOnAnotherReport() throws {
    func table(_ first: String, _ second: String) throws {
      try scratch.file(
        "t.csv", "reportId,revision,day\n\(id("H1")),1,\(first)\n\(id("H2")),1,\(second)\n")
    }
    try table("03/04/2027", "04/03/2027")
    #expect(try correct("t.csv", status: 1).errorCode == "INPUT_INVALID")
    #expect(try changes(correct("t.csv --dry-run --date-order dmy")) == ["day=2027-04-03"])
    try table("03/04/2027", "03/04/2027")
    let assumed = try correct("t.csv")
    #expect(
      try assumed.column("warnings", "code") == ["INPUT_DOUBTFUL"] && assumed["changes"] == [])
  }

  @Test(.rule("C8")) func aRepeatsSheetThatHasLostAKeyIsRefused() throws {
    try scratch.satchel("depot export --form pump --out t.xlsx")
    try scratch.change("t.xlsx", [("people", "parentKey", "parentKey", "other")])
    #expect(try correct("t.xlsx", status: 1).description.contains("no column named: parentKey"))
  }

  @Test func asExcelSavesItOnlyWhatAPersonChangedCounts() throws {
    let rows = try [
      "reportId;revision;Day;note;depth;vilage", "\(id("H1"));1;03/04/2027;;3,141592654;x",
      "\(id("H2"));1;04/03/2027;;3,14;",
      "\(id("T0"));1;25/03/2027;7;;", "\(id("T1"));1;25/03/27;2,557E+11;;",
      "\(id("T2"));1;25-Mar-27;1,23457E+19;;",
      "\(id("T3"));1;25/03/2027;01-Feb;;", "\(id("T7"));1;25/03/2027;VRAI;;",
      "\(id("T10"));1;25/03/2027;'=1+2;;",
      "\(id("T19"));1;25/03/2027;Vi?t;;",
    ]
    try scratch.file("t.csv", rows.joined(separator: "\r\n"))
    let result = try correct("t.csv")
    #expect(try changes(result) == ["day=2027-04-03", "depth=3.14", "note==1+2"])
    #expect(result["warnings"]?.description.contains("vilage") == true)

    try scratch.file("t.csv", "reportId,revision,note\n\(id("T0")),1,8\n")
    #expect(try correct("t.csv", status: 1).description.contains("may have lost its first signs"))
  }
}

@Suite(.failsOnHang, PublicData.isNeeded) struct RealCorrectionTableTests {
  @Test func noPublishedFormsTableChangesByBeingOpenedAndSaved() throws {
    let world = try World()
    let forms = try PublicData.publishAll(in: world).filter { !$0.submissions.isEmpty }
    for filled in forms.flatMap(\.submissions) { try world.device.take(filled) }
    try world.trip()
    for (index, form) in forms.enumerated() {
      try world.scratch.satchel("depot export --out \(index).csv --form", form.id)
      try world.scratch.satchel("depot export --out \(index).xlsx --labels default --form", form.id)
    }
    for kind in ["csv", "xlsx"] {
      try world.scratch.resave(forms.indices.map { "\($0).\(kind)" }, as: kind, in: "saved")
      for (index, form) in forms.enumerated() {
        let result = try world.scratch.start(
          "depot correct saved/\(index).\(kind) --json --reason Test --form", [form.id]
        ).finish()
        #expect(
          try result.json["changes"] == [], "\(form.id).\(kind): \(result.output.prefix(600))")
      }
    }
  }
}
