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

/// One table across depots, and PostgreSQL's views.
@Suite(.failsOnHang) struct ArchiveTableTests {
  private static let survey = """
    {"id": "pump", "version": 1, "location": "place", "schema": {"type": "object", "properties": {
      "flow": {"type": "number"}, "users": {"type": "integer"}, "fenced": {"type": "boolean"},
      "seen": {"type": "string", "format": "date"}, "at": {"type": "string", "format": "date-time"},
      "faults": {"type": "array", "items": {"type": "string"}}, "depot": {"type": "string"},
      "place": {"type": "object", "properties": {"lat": {"type": "number"}, "lon": {"type": "number"}}},
      "taps": {"type": "array", "items": {"type": "object", "properties": {"size": {"type": "integer"},
        "parts": {"type": "array", "items": {"type": "object", "properties": {"name": {"type": "string"}}}}}}}}}}
    """
  private static let answers = """
    {"flow": 2.5, "users": 40, "fenced": true, "seen": "2027-03-04", "at": "2027-03-04T10:00:00+03:00",
     "faults": ["leak", "rust"], "depot": "mine", "place": {"lat": -3.5, "lon": 36.25},
     "taps": [{"size": 1}, {"size": 2, "parts": [{"name": "rod"}]}]}
    """

  private func filled(_ office: HeadOffice, as name: String, seed: Int) throws -> World {
    let world = try World(seed: seed, form: Self.survey)
    try office.trust(world, as: name)
    try world.assign("A", details: #"{"District": "\#(name)s"}"#)
    try world.assign("B")
    let id = try world.device.add(Self.answers, assignment: "A", photos: [world.photo()])
    let void = try world.device.add(#"{"place": {"lat": -0.0, "lon": 0}}"#)
    try world.trip()
    try world.depot.mark(id, as: .approved)
    try world.depot.mark(void, as: .void)
    try office.trip(world)
    return world
  }

  @Test(arguments: HeadOffice.Engines.allCases)
  func theTableIsEachDepotsOwnWithADepotColumn(engines: HeadOffice.Engines) throws {
    let office = try HeadOffice(engines)
    let worlds = try [filled(office, as: "Hill", seed: 1), filled(office, as: "=Vale", seed: 2)]
    var options = TableOptions()
    (options.includesPlan, options.splitsChoices, options.splitsRepeats) = (true, true, true)
    func lines(_ folder: Path, _ export: (TableRequest) throws -> TableExport) throws -> [String] {
      _ = try export(
        TableRequest(
          ExportFormat.csv, to: folder / "t.csv", photosTo: folder / "p", options: options))
      return try (folder / "t.csv").bytes.dropFirst(3).split(separator: .lineFeed).map {
        Bytes($0).text
      }
    }
    let all = try lines(office.scratch.path) { try office.archive.tables.export(of: "PUMP", $0) }
    let own = try worlds.map { world in
      try lines(world.stick) { try world.depot.tables.export(of: "pump", $0) }
    }
    #expect(all[0] == "depot," + own[0][0].replacing(",depot,", with: ",answers.depot,"))
    #expect(
      all.dropFirst() == [
        "'=Vale,\(own[1][1])", "Hill,\(own[0][1])", "'=Vale,\(own[1][2])", "Hill,\(own[0][2])",
      ])
    #expect(try (office.scratch.path / "p").files().count == 2)

    func count(_ change: (inout ReportFilter) -> Void) throws -> Int {
      var filter = ReportFilter()
      change(&filter)
      return try office.rows(filter: filter).rows.count
    }
    #expect(try [count { $0.review = .void }, count { $0.review = .returned }] == [2, 0])
    #expect(try [count { $0.account = "NORTH" }, count { $0.account = "south" }] == [2, 0])
    #expect(try [count { $0.text = "RUS hills" }, count { $0.text = "ust" }] == [1, 0])
    #expect(
      try [count { $0.plan = [("district", "hills")] }, count { $0.assignmentID = "B" }] == [1, 0])
    #expect(
      try [
        count { $0.from = TestClock.start.day },
        count { $0.until = TestClock.start.adding(days: -1).day },
      ] == [2, 0])

    let cursor = try office.rows().result.cursor
    try worlds[1].device.add("{}")
    try worlds[1].trip()
    for world in worlds { try office.trip(world) }
    #expect(try office.rows(since: cursor).rows.map { $0["depot"] } == ["=Vale"])
    #expect(failure { try office.rows(since: cursor + "9") }?.code == .cursorUnknown)
    #expect(try office.archive.checker.check().faults == [])
  }

  @Test(arguments: HeadOffice.Engines.allCases)
  func anXFormGivesItsFlagsAndADuplicateCountsOnce(engines: HeadOffice.Engines) throws {
    let world = try World.forPhones()
    let office = try HeadOffice(engines)
    try office.trust(world)
    for device in try [world.device, world.enrol("south")] {
      try device.take(Filled("one", "<flow>700</flow>"))
      try world.trip(device)
    }
    try world.device.take(Filled("two"))
    try world.trip()
    try office.trip(world)
    try office.expectLevel(with: world)
    var filter = ReportFilter()
    filter.onlyFlagged = true
    #expect(
      try [office.standing().current.reports, office.rows(filter: filter).rows.count] == [2, 1])
  }

  @Test func eachFormAndRepeatHasATypedView() throws {
    let office = try HeadOffice(.servers)
    _ = try filled(office, as: "Hill", seed: 1)
    let columns = "flow, users, fenced, seen, at, faults, answers_depot, place_lat"
    #expect(
      try office.psql("SELECT \(columns) FROM forms.pump") == [
        "2.5|40|t|2027-03-04|2027-03-04 07:00:00+00|{leak,rust}|mine|-3.5"
      ])
    #expect(
      try office.psql("SELECT \(columns.replacing(/\w+/) { "pg_typeof(\($0.0))" }) FROM forms.pump")
        == [
          "double precision|bigint|boolean|date|timestamp with time zone|text[]|text|double precision"
        ])
    let common = "depot, plan_district, review, reviewed_by, latitude, longitude"
    #expect(
      try office.psql("SELECT \(common), entry, size FROM forms.pump_taps ORDER BY entry") == [
        "Hill|Hills|approved|clerk|-3.5|36.25|1|1", "Hill|Hills|approved|clerk|-3.5|36.25|2|2",
      ])
    #expect(try office.psql("SELECT entry, name FROM forms.pump_taps_parts") == ["2.1|rod"])
  }

  @Test func aNewVersionMigratesTheViewAndKeepsWhatIsBuiltOnIt() throws {
    let office = try HeadOffice(.servers)
    let world = try filled(office, as: "Hill", seed: 1)
    try office.psql("CREATE VIEW public.analysts AS SELECT users FROM forms.pump")
    let next = Self.survey.replacing(#""flow""#, with: #""litres""#)
      .replacing(#""users": {"type": "integer"}"#, with: #""users": {}"#)
      .replacing(
        #""version": 1"#,
        with: #""version": 2, "migrations": [{"from": 1, "rename": {"flow": "litres"}}]"#)
    _ = try world.depot.forms.add(Bytes(next))
    try world.assign("A", details: #"{"District": "Moved"}"#)
    try office.trip(world)
    #expect(
      try office.psql("SELECT form_version, litres, users_2, plan_district FROM forms.pump") == [
        "2|2.5|40|Moved"
      ])
    #expect(try office.psql("SELECT * FROM analysts") == ["40"])
    try office.expectLevel(with: world)
  }

  @Test func noNameOrAnswerBecomesSQLOrBreaksAView() throws {
    let long = String(repeating: "é", count: 80)
    let names = [
      #"a"; DROP VIEW x; --"#, #"it's \ $1 ?1 … $$"#, long + "1", long + "2", "!", "select",
      "nul\0",
    ]
    let fields = JSONObject(
      unique: names.map { ($0, ["type": "string"]) } + [("big", ["type": "number"])])
    let form = JSONValue.record([
      "id": "pump", "version": 1,
      "schema": JSONValue.record(["type": "object", "properties": fields]),
    ])
    let world = try World(form: form.description)
    let office = try HeadOffice(.servers)
    try office.trust(world, as: "O'Hill\"; --")
    try world.assign("A", details: #"{"x'); DROP TABLE satchel.depots; --": "1"}"#)
    let answers = JSONObject(unique: zip(names, 1...).map { ($0, "'\0\($1)".json) })
    try world.device.add(
      String(answers.json.description.dropLast()) + #", "big": 1e999999}"#, assignment: "A")
    try world.trip()
    #expect(try office.trip(world).warnings == [])
    let shown =
      #"a_drop_view_x, it_s_1_1, "\#(long.prefix(28))", "\#(long.prefix(28))_2", unnamed, "select", nul"#
    #expect(
      try office.psql("SELECT \(shown), big, plan_x_drop_table_satchel_depots FROM forms.pump") == [
        (1...7).map { "'\u{fffd}\($0)|" }.joined() + "|1"
      ])
    try office.expectLevel(with: world, named: "O'Hill\"; --")
  }

  @Test func theManualsGrantsLetAnAnalystReadViewsThatComeLater() throws {
    let world = try World()
    let office = try HeadOffice(.servers)
    try office.trust(world)
    let manual = try (projectFolder / "docs/archive-servers.md").bytes.text
    let grants = manual.split(separator: "\n").filter { $0.hasSuffix("TO analyst;") }.joined()
    try office.psql("CREATE ROLE analyst; CREATE ROLE administrator SUPERUSER")
    try office.psql(
      "SET ROLE administrator;" + grants.replacing("ROLE satchel", with: "ROLE office"))
    try world.device.add()
    try world.trip()
    try office.trip(world)
    #expect(try office.psql("SET ROLE analyst; SELECT condition FROM forms.pump") == ["good"])
  }
}
