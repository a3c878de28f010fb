import SatchelCore
import SatchelDepot
import SatchelDevice
import SatchelPlatform
import SatchelTables
import Testing

@testable import TestSupport

@Suite(.failsOnHang) struct TableExportTests {
  private static let form = """
    {"id": "pump", "version": 1, "location": "place", "schema": {"properties": {"note": {}, "day": {"format": "date"}, "old": {},
     "place": {"properties": {"lat": {}, "lon": {}}}, "taps": {"items": {"properties": {"flow": {}}}}}}}
    """
  private static let texts = [
    "a,b \"c\"\r\nd\ne", "007", " a ", "ภาษาไทย عربي 🌳 <&>", "=1+1", "+1", "-1+1", "@a", "\ta",
    "\ra",
    "_x0041_", "-99", "-1.5E-5",
  ]

  private let world: World

  init() throws { world = try World(form: Self.form) }

  @discardableResult
  private func export(_ name: String, _ more: String = "", status: Int = 0) throws -> JSONValue {
    try world.scratch.satchel(
      "depot export --form pump --format \(Path(name).fileExtension) --out \(name) \(more)",
      status: status)
  }

  private func csv(_ more: String = "") throws -> [JSONValue] {
    try export("t.csv", more)
    return try [JSONValue](
      json: world.scratch.runPython(
        "import csv, json; print(json.dumps(list(csv.DictReader(open('t.csv', encoding='utf-8-sig', newline='')))))"
      ))
  }

  /// Each sheet's rows, with each cell as its type and value.
  private func workbook(_ more: String = "") throws -> JSONValue {
    try export("t.xlsx", more)
    return try world.scratch.runPython(
      """
      import json, openpyxl
      from openpyxl.utils.escape import unescape
      def show(c): return c.data_type + ':' + unescape(str(c.value)) + (' -> ' + c.hyperlink.target if c.hyperlink else '')
      book = openpyxl.load_workbook('t.xlsx')
      assert all(sheet.freeze_panes == 'A2' and all(c.data_type == 's' for c in sheet[1]) for sheet in book)
      print(json.dumps({s.title: [{h.value: show(c) for h, c in zip(s[1], row)} for row in s.iter_rows(min_row=2)] for s in book}))
      """)
  }

  private func add(_ answers: String, photos: [NewPhoto] = []) throws -> ReportID {
    world.deviceClock.advance(days: 1)
    return try world.device.add(answers, photos: photos)
  }

  @Test func independentReadersGetBackExactlyWhatWasAnswered() throws {
    let answers =
      Self.texts.map(\.json.description) + ["-5", "2.50", "12345678901234567890", "true"]
    for answer in answers { _ = try add(#"{"note": \#(answer), "=formula": 1}"#) }
    try world.trip()
    let defused = Self.texts.enumerated().map { (4...9).contains($0) ? "'" + $1 : $1 }
    let rows = try csv()
    #expect(
      rows.map { $0["note"] }
        == (defused + ["-5", "2.50", "12345678901234567890", "true"]).map(\.json))
    #expect(rows[0]["'=formula"] == .string("1"))
    #expect(try (world.scratch.path / "t.csv").bytes.starts(with: [0xef, 0xbb, 0xbf]))
    #expect(
      try workbook().column("Reports", "note") == Self.texts.map { "s:" + $0 } + [
        "n:-5", "n:2.5", "s:12345678901234567890", "b:True",
      ])
    try export("t.jsonl")
    #expect(
      try (world.scratch.path / "t.jsonl").bytes.lines().map {
        try JSONValue(parsing: $0)["payload"]?["note"]?.description
      } == answers)
  }

  @Test func nestedAnswersListsDatesAndPlacesHaveTheirOwnShapes() throws {
    _ = try add(
      #"{"day": "2027-03-04", "place": {"lat": -3.5, "lon": 36.25}, "taps": [{"flow": 1}, {"flow": 2, "leak": {"size": "small"}}], "account": "own"}"#
    )
    _ = try add(
      JSONValue.record(["note": String(repeating: "é", count: 40_000) + "\u{1}"]).description)
    try world.trip()
    let row = try csv()[0]
    #expect(
      ["place.lat", "account", "answers.account", "revision"].map { row[$0]?.string } == [
        "-3.5", "north", "own", "1",
      ])
    #expect(try json(row.get("taps")).array?.count == 2)
    let book = try workbook()
    #expect(try book.column("Reports", "day")[0] == "d:2027-03-04 00:00:00")
    #expect(try book.column("Reports", "received")[0] == "d:2027-01-15 08:00:00")
    #expect(try book.column("taps", "flow") == ["n:1", "n:2"])
    #expect(try book.column("taps", "leak.size")[1] == "s:small")
    #expect(
      try book.column("Long text", "text").map { $0.dropFirst(2) }.joined() == String(
        repeating: "é", count: 40_000) + "\u{1}")
    #expect(try export("t.geojson").list("warnings").count == 1)
    let map = try JSONValue(parsing: (world.scratch.path / "t.geojson").bytes)
    #expect(
      try map.column("features", "geometry") == [
        #"{"type":"Point","coordinates":[36.25,-3.5]}"#, "null",
      ])
  }

  @Test func rowsAreOnTheNewestVersionAndADroppedFieldKeepsItsColumn() throws {
    _ = try add(#"{"note": "kept", "old": "still here"}"#)
    try world.trip()
    _ = try world.depot.forms.add(
      Bytes(
        #"{"id": "pump", "version": 2, "schema": {"properties": {"remark": {}}}, "migrations": [{"from": 1, "rename": {"note": "remark"}, "drop": ["old"]}]}"#
      ))
    let row = try csv()[0]
    #expect(
      ["schemaVersion", "remark", "old", "day", "note"].map { row[$0]?.string } == [
        "2", "kept", "still here", "", nil,
      ])
  }

  @Test func photosGetDistinctSafeNamesThatTheRowsPointTo() throws {
    let photos = try ["a.jpg", "a.jpg", "A.JPG", "CON", "café.jpg", "..\\x"].map {
      try world.photo(named: $0)
    }
    _ = try add("{}", photos: photos)
    try world.trip()
    let files = try (csv("--photos out/pictures")[0].get("photos") as String).split(separator: "; ")
      .map(String.init)
    #expect(
      try files.map { try (world.scratch.path / $0).bytes } == photos.map { try $0.path.bytes })
    #expect(Set(files.map { $0.lowercased() }).count == 6)
    #expect(
      files.allSatisfy {
        $0.wholeMatch(of: /out\/pictures\/[0-9a-f-]+\/[A-Za-z0-9_-]+\.bin/) != nil
      })
    let book = try workbook("--photos out/pictures")
    #expect(try book.column("Photos", "file") == files.map { "s:\($0) -> \($0)" })
    #expect(try book.column("Photos", "name")[4] == "s:café.jpg")
  }

  @Test func sinceGivesWhatChangedAndRefusesACursorThatTheLedgerLacks() throws {
    let first = try add("{}")
    let _ = try add("{}")
    try world.trip()
    let copy = try world.snapshot(world.depot.folder)
    let cursor: String = try export("t.csv").get("cursor")
    #expect(try csv("--since \(cursor)").isEmpty)
    _ = try world.depot.amend(first, patch: json(#"{"note": 1}"#), by: "clerk")
    let third = try add("{}")
    try world.trip()
    #expect(try csv("--since \(cursor)").map { $0["reportId"] } == [first.json, third.json])
    let later: String = try export("t.csv").get("cursor")
    let before: Bytes = try (world.scratch.path / "t.csv").bytes
    for more in ["--since \(later) --store \(copy)", "--since 3-abc"] {
      #expect(try export("t.csv", more, status: 1).errorCode == "CURSOR_UNKNOWN")
    }
    #expect(try (world.scratch.path / "t.csv").bytes == before)
  }

  @Test(arguments: [ExportFormat.csv, .xlsx, .geojson])
  func oneVeryWideReportIsNamedAndTakesNoOthersColumns(format: ExportFormat) throws {
    let world = try World(inMemory: true)
    let keys = (0...16_000).map { #""k\#($0)": 1"# }.joined(separator: ",")
    let wide = try world.device.add(#"{"condition": "good", \#(keys)}"#)
    try world.device.add(#"{"condition": "good", "extra": "kept for the later report"}"#)
    try world.trip()
    let path = world.unique("t")
    let result = try world.depot.tables.export(of: "pump", as: format, to: path)
    #expect(result.rowCount == 2)
    let named = result.warnings.filter { $0.code == .limitExceeded }
    #expect(named.map { $0.message.contains("\(wide) leaves out 7 answers") } == [true])
    if format != .xlsx { #expect(try path.bytes.text.contains("kept for the later report")) }
  }
}
