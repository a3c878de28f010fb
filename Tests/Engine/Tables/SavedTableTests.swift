import SatchelCore
import SatchelDepot
import SatchelPlatform
import SatchelTables
import Testing

@testable import TestSupport

/// Plans as spreadsheets really save them, into a depot that may have their rows already.
@Suite(.failsOnHang) struct SavedTableTests {
  @discardableResult
  private func load(_ text: String, into world: World, isDryRun: Bool = false) throws
    -> AssignmentChanges
  {
    try world.depot.assignments.save(Table.assignments(saved: Bytes(text)).rows, isDryRun: isDryRun)
  }

  private func plan(of world: World) throws -> [Assignment] {
    try world.depot.assignments.all().list.map(\.assignment)
  }

  @Test(.rule("A4")) func anAbsentColumnIsKeptAndWhatIsClearedOrReplacedIsNamed() throws {
    let world = try World()
    try load(
      "id,account,form,title,due,serial number,ward\nP-1,north,pump,Market,2027-03-04,007-A,East",
      into: world)
    var expected = try plan(of: world)
    let move = try load("id,account,form,more\nP-1,south,pump,", into: world)
    expected[0].account = "south"
    #expect(try plan(of: world) == expected)
    #expect(move.replaced.isEmpty && move.changed.isEmpty)
    for isDryRun in [true, false] {
      let changes = try load(
        "id,account,form,title,Serial  Number,ward\nP-1,north,pump,,,West", into: world,
        isDryRun: isDryRun)
      #expect(changes.changed == ["P-1"])
      #expect(
        changes.replaced.map(\.description) == [
          #"title cleared; it was "Market""#, #"serial number cleared; it was "007-A""#,
          #"ward changed from "East" to "West""#,
        ])
    }
    #expect(try plan(of: world).map { [$0.title, $0.due?.description] } == [[nil, "2027-03-04"]])
  }

  @Test func invisibleMarksMakeNoNewAccountOrAssignmentAndStayInFreeText() throws {
    let world = try World()
    try load("id,account,form\nP-1,north,pump", into: world)
    let changes = try load(
      "\u{200e}id,account\u{200b},form,title,due\nP-1\u{200b},North\u{200b},\u{2060}pump,a\u{200c}b,٢٠٢٧-٠٣-٠٤\n\u{feff}P-2,north,pump,,\u{200f}",
      into: world)
    #expect(changes.added == ["P-2"] && changes.newAccounts == [])
    #expect(
      try plan(of: world)[0]
        == Assignment(
          id: "P-1", account: "north", formID: "pump", title: "a\u{200c}b",
          due: CalendarDay("2027-03-04")))
    #expect(
      failure { try load("id,account,form\nP-3,north,pump\nP-3\u{200b},north,pump", into: world) }?
        .faults.map(\.field) == ["row 3, column id"])
    #expect(
      try world.device.summary(world.device.add(assignment: "P-2\u{200f}")).assignmentID == "P-2")
  }

  @Test(
    arguments: [
      ("windows-1251", [0xca, 0xee, 0xeb], "Кол"), ("CP1256", [0xc8, 0xc6, 0xd1], "بئر"),
      ("macintosh", [0x46, 0x8e, 0x65], "Fée"), ("cp1255", [0xe0], "א"),
    ] as [(String, Bytes, String)])
  func anotherEncodingIsReadOnceItIsNamed(name: String, title: Bytes, right: String) throws {
    let file = Bytes("id,account,form,title\r\n1,north,pump,") + title
    let named = try Table.assignments(saved: file, ReadingOptions(encoding: name))
    #expect(named.rows.items.map(\.value.title) == [right] && named.warnings == [])
    #expect(failure { try Table.assignments(saved: file) }?.remedy == .nameEncoding)
    #expect(
      failure { try Table.assignments(saved: file, ReadingOptions(encoding: "utf-8")) }?.message
        .contains("line 2")
        == true)
    #expect(
      failure { try Table.assignments(saved: file, ReadingOptions(encoding: "ascii//IGNORE")) }?
        .code
        == .inputInvalid)
  }

  @Test func spoiltCellsAreRefusedOrWarnedOfByRowAndColumn() throws {
    let world = try World()
    let faults = try #require(
      failure {
        try load(
          "id,account,form,title,due\n1,#N/A,pump,#¡REF!,#VALUE!\n2,north,pump,A\0,46450\n3,north,pump,#1 pump,",
          into: world)
      }
    ).faults
    #expect(
      faults.map(\.field) == [
        "row 2, column account", "row 2, column title", "row 2, column due", "row 3, column title",
        "row 3, column due",
      ])
    #expect(faults[3].reason.contains("NUL") && faults[4].reason.contains("2027-03-04"))
    let table = try Table.assignments(
      saved: Bytes("id;account;form;due\n2;north;pump;2570-03-14\n1E5;north;pump;2027-03-14")
    )
    let warnings = try table.warnings + world.depot.assignments.save(table.rows).warnings
    #expect(
      warnings.map { $0.message.prefix { $0 != ":" } } == ["row 2, column due"])
    #expect(try Table.team(saved: Bytes("account\n")).warnings.count == 1)
  }

  @Test func aTeamsTableNamesItsFaultyCellAndWhatItReplaces() throws {
    let world = try World()
    func invite(_ rows: String) throws -> [String] {
      try world.depot.invites.write(
        Table.team(saved: Bytes("account,name,role\n" + rows)).rows, into: world.stick
      ).flatMap(\.warnings).map(\.message)
    }
    #expect(failure { try invite("north,-") }?.faults.map(\.field) == ["row 2, column name"])
    #expect(try invite("north,First name") + invite("north\u{200b}") == [])
    #expect(
      try invite("north,Second name,supervisor").map {
        $0.contains("First name") || $0.contains("inspector")
      } == [true, true])
  }

  @Test(arguments: [false, true]) func aPrefillCellIsReadAsTypedInputOrNamed(isXForm: Bool) throws {
    let plain = #"""
      {"id": "pump", "version": 1, "prefill": {"flow": "flow", "at": "at", "kind": "kind"}, "schema": {"properties": {"flow": {"type": "number"},
       "kind": {"oneOf": [{"const": "hand", "title": "Hand pump"}]}, "at": {"type": "object", "properties": {"lat": {}, "lon": {}}}}}}
      """#
    let world =
      try isXForm
      ? World(publishing: {
        try $0.xlsform(
          "type|name|label|default\ndecimal|flow|Flow\nselect_one k|kind|Kind\ngeopoint|at|At\ntext|t|T|x",
          choices: "list_name|name|label\nk|hand|Hand pump")
      }) : World(form: plain)
    let changes = try load(
      "id;account;form;flow;kind;at\n1;north;pump;12,5;Hand pump;3.37 S 036.68 E\n2;north;pump;much;solar;",
      into: world)
    #expect(
      changes.warnings.map { $0.message.prefix { $0 != ":" } } == [
        "row 3, column flow", "row 3, column kind",
      ])
    let draft = try world.device.reports.show(world.device.drafts.start(.assignment("1"))).payload
    #expect(
      try [draft["flow"], draft["kind"], draft["at"]] == [
        json("12.5"), "hand", json(#"{"lat": -3.37, "lon": 36.68}"#),
      ])
  }

  private static let formats: [(value: String, code: String, shown: String)] = [
    ("41", #""2028-"000"#, "2028-041"), ("3", #""Site "General"#, "Site 3"),
    ("4", "[$-409]0000", "0004"),
    ("5", #"000"/"00"#, "000/05"), ("6", "\"WP\"#", "WP6"), ("7", "0000;-0000", "0007"),
    ("-7", "[Red]000;(000)", "(007)"),
    ("-7", "000", "-007"), ("0", #"0;-0;"none""#, "none"), ("12345", #"\P\-00"#, "P-12345"),
    ("2.5", #"0.00" m""#, "2.50 m"),
    ("1234.5", "#,##0.00 [$€-40C]", "1234.50 €"),
    ("5551234", "[<=9999999]###-####;(###) ###-####", "555-1234"),
    ("0.125", "0.0%", "12.5%"), ("2000", #"0,"k""#, "2k"),
    ("219000000000", "0.00E+00", "219000000000"),
    ("'7a'", #""P-"@"#, "P-7a"), ("'7a'", "000", "7a"), ("7", "@", "7"),
    ("46450", "mmm-yy", "Mar-27"),
    ("46450", #""V-"yyyymmdd"#, "V-20270304"), ("46450", "dd/mm/yyyy", "2027-03-04"),
    ("0.5", "h:mm AM/PM", "12:00:00"),
  ]

  @Test func aCellGivesWhatItsFormatShowsOrIsAFault() throws {
    let scratch = try Scratch()
    let rows = Self.formats.map { "(\($0.value), \($0.code.json))" } + ["(1.5, '# ?/?')"]
    let table = try Table.assignments(
      saved: scratch.workbook(
        """
        sheet.append(['id', 'account', 'form', 'due'])
        for value, code in [\(rows.joined(separator: ", "))]:
            sheet.append([value, 'a', 'f', 46450])
            sheet.cell(sheet.max_row, 1).number_format = code; sheet.cell(sheet.max_row, 4).number_format = 'd-mmm'
        sheet.row_dimensions[3].hidden = True
        """))
    #expect(table.rows.items.map(\.value.id).dropLast() == Self.formats.map(\.shown))
    #expect(table.rows.items.allSatisfy { $0.value.due == CalendarDay("2027-03-04") })
    #expect(
      failure { try table.rows.refuseIfFaulty() }?.faults.map(\.field) == [
        "row \(rows.count + 1), column id"
      ])
    #expect(
      table.warnings.map(\.problem) == [
        "These rows are hidden or filtered out, and were read too: 3."

      ])
  }

  @Test func aWorkbooksPartsAreFoundByTheirRelationships() throws {
    let scratch = try Scratch()
    _ = try scratch.workbook(
      "sheet.append(['id', 'account', 'form']); sheet.append([7, 'a', 'f']); sheet['A2'].number_format = '000'"
    )
    _ = try scratch.runPython(
      """
      import re, zipfile
      def moved(text): return re.sub(r'(workbook|styles|sharedStrings)\\.xml', r'\\g<1>2.xml', text).replace('xl/', 'book/')
      with zipfile.ZipFile('book.xlsx') as old, zipfile.ZipFile('new.xlsx', 'w') as new:
          for name in old.namelist(): new.writestr(moved(name), moved(old.read(name).decode()))
      print(0)
      """)
    #expect(
      try Table.assignments(saved: (scratch.path / "new.xlsx").bytes).rows.items.map(\.value.id)
        == ["007"])
  }
}
