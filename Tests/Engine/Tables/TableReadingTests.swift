import SatchelCore
import SatchelDepot
import SatchelDevice
import SatchelPlatform
import SatchelTables
import Testing

@testable import TestSupport

@Suite(.failsOnHang) struct TableReadingTests {
  private static let clean =
    "id,account,form,title,due,village\n007,north,pump,\"East, \"\"old\"\"\",2027-03-04,Forêt\n1E5,south,pump,,,€ Wells\n"
  private static let expected = [
    #"{"id":"007","account":"north","form":"pump","title":"East, \"old\"","due":"2027-03-04","details":{"village":"Forêt"}}"#,
    #"{"id":"1E5","account":"south","form":"pump","title":null,"due":null,"details":{"village":"€ Wells"}}"#,
  ]

  private func read(_ bytes: Bytes, order: DateOrder? = nil) throws -> [Assignment] {
    let rows = try Table.assignments(saved: bytes, ReadingOptions(dateOrder: order)).rows
    try rows.refuseIfFaulty()
    return rows.items.map(\.value)
  }

  private func days(_ dates: String..., order: DateOrder? = nil) throws -> [String?] {
    try read(Bytes("id;account;form;due\n" + dates.map { "1;a;f;\($0)\n" }.joined()), order: order)
      .map { $0.due?.description }
  }

  @Test func aTableGivesTheSameRowsHoweverItWasSaved() throws {
    let text = Self.clean
    func separated(by separator: String) -> String {
      text.replacing(",", with: separator).replacing("East\(separator)", with: "East,")
    }
    let texts = [
      text, "\u{feff}" + text, text.replacing("\n", with: "\r\n"), text.replacing("\n", with: "\r"),
      separated(by: ";"), separated(by: "\t"),
      "sep=;\r\n" + separated(by: ";"), "Pumps; March, 5\" pipes\n\n" + separated(by: ";"),
      text.replacing("\n", with: ",,\n,,,\n\n"),
      text.split(separator: "\n").map { ",\($0)\n" }.joined(),
      text.replacing("id,account", with: " ID , Account").replacing("village", with: "VILLAGE "),
      text.replacing("007", with: "=\"007\""), String(text.dropLast()),
    ]
    for bytes in texts.map(Bytes.init) {
      #expect(try read(bytes).map(\.json.description) == Self.expected, "\(bytes.text)")
    }
  }

  @Test func textThatIsNotUTF8IsReadOnlyInTheEncodingThatIsNamed() throws {
    let utf16 = Self.clean.utf16.flatMap { [UInt8($0 & 255), UInt8($0 >> 8)] }
    let windows = Self.clean.unicodeScalars.map { $0 == "€" ? 0x80 : UInt8($0.value) }
    let cases = [
      (windows, "windows-1252", 2), ([0xff, 0xfe] + utf16, "utf-16", 1), (utf16, "utf-16le", 1),
    ]
    for (bytes, encoding, firstBadLine) in cases {
      let refusal = failure { try Table.assignments(saved: bytes) }
      #expect(refusal?.message.hasPrefix("line \(firstBadLine) is not UTF-8") == true)
      #expect(refusal?.hint.contains("Name the encoding") == true)
      let table = try Table.assignments(saved: bytes, ReadingOptions(encoding: encoding))
      #expect(table.rows.items.map(\.value.json.description) == Self.expected)
      #expect(table.assumptions == ["\(encoding) text with commas", "the header in row 1"])
    }
  }

  @Test(arguments: [
    "2027-03-04", "4 Mar 2027", "2027/03/04", "04.03.2027", "4.3.27", "March 4, 2027",
    "Thu 4th March 2027", "04-Mar-27", "2027-03-04T00:00:00", "20270304",
  ])
  func aDateThatCanMeanOnlyOneDayIsRead(text: String) throws {
    #expect(try days(text) == ["2027-03-04"])
  }

  @Test func anAmbiguousDateIsSettledByItsColumnOrByThePersonOrRefused() throws {
    #expect(try days("03/04/2027", "25/04/2027") == ["2027-04-03", "2027-04-25"])
    #expect(try days("03/04/2027", "4/25/2027 0:00") == ["2027-03-04", "2027-04-25"])
    #expect(
      try days("03/04/2027", order: .monthFirst) + days("03/04/2027", order: .dayFirst)
        + days("05/05/2027") == ["2027-03-04", "2027-04-03", "2027-05-05"])
    let fault = try #require(failure { try days("2027-01-13", "03/04/2027") }?.faults.first)
    #expect(fault.field == "row 3, column due")
    #expect(fault.reason.contains("the day or the month comes first"))
    #expect(failure { try days("25/04/2027", "04/25/2027") }?.faults.count == 2)
    #expect(failure { try days("25/04/2027", order: .monthFirst) } != nil)
    #expect(
      failure { try days("2027-02-30", "46450", "27/03/04", "March 2027") }?.faults.count == 4)
  }

  @Test(arguments: [
    ("id,account,form\n1,a,f,stray\n", "row 2, column D"),
    ("id,account,form,ID\n", "row 1, column D"),
    ("id,account,form\n1,\"a,f\n2,\"b\",f\n", "row 2, column B"),
    ("id,acount,form\n", "no column named: account"), ("", "empty"),
  ])
  func whatCouldBeMisreadIsRefusedWithItsPlace(text: String, place: String) {
    #expect(failure { try read(Bytes(text)) }?.description.contains(place) == true)
  }

  @Test(arguments: [false, true]) func aWorkbookGivesWhatItsCellsShow(countsFrom1904: Bool) throws {
    let scratch = try Scratch()
    let bytes = try scratch.workbook(
      """
      if \(countsFrom1904 ? "True" : "False"): book.epoch = openpyxl.utils.datetime.CALENDAR_MAC_1904
      sheet.append(['Read me'])
      sheet = book.create_sheet('Jobs')
      for row in [['March'], [], [None, 'ID', 'Account', 'Form', 'Due', 'Depth'], [None, 7, 'north', 'pump', datetime.date(2027, 3, 4), 0.1 + 0.2],
                  [None, '1E5', None, 'pump', '4 Mar 2027', 12345678901.0]]: sheet.append(row)
      sheet['B4'].number_format = '000'
      sheet.merge_cells('C4:C5')
      """)
    #expect(
      try read(bytes).map {
        "\($0.id) \($0.account) \($0.due?.description ?? "") \($0.details.json)"
      }
        == [
          #"007 north 2027-03-04 {"depth":"0.3"}"#,
          #"1E5 north 2027-03-04 {"depth":"12345678901"}"#,
        ])
    #expect(
      try Table.assignments(saved: bytes).assumptions == [
        "the sheet Jobs of a workbook", "the header in row 3",
      ])
  }

  @Test func aNumbersFormatIsPartOfWhatItsCellShows() throws {
    let scratch = try Scratch()
    let bytes = try scratch.workbook(
      """
      sheet.append(['id', 'account', 'form', 'Due date'])
      for value, code in [(1.1, '0.00'), (1.125, '0.0'), (17, '"P-"0'), (1.5, '[h]:mm'), (1234, '000-000'), (0.25, '0%')]:
        sheet.append([value, 'a', 'f']); sheet.cell(sheet.max_row, 1).number_format = code
      """)
    #expect(try read(bytes).map(\.id) == ["1.10", "1.125", "P-17", "36:00:00", "001-234", "25%"])
    #expect(
      try Table.assignments(saved: bytes).warnings.first?.message.contains("due date") == true)
  }

  @Test func aShortYearOrAStatedOrderIsNeverOverruled() throws {
    #expect(failure { try days("27-03-21") } != nil)
    #expect(try days("27/03/27", order: .dayFirst) == ["2027-03-27"])
    #expect(try days("03.04.2027", order: .monthFirst) == ["2027-03-04"])
  }

  @Test func aFormulaWithNoResultIsAFaultAndNotAnEmptyCell() throws {
    let scratch = try Scratch()
    let bytes = try scratch.workbook(
      "sheet.append(['id', 'account', 'form', 'due']); sheet.append(['1', 'a', 'f', '=TODAY()'])")
    #expect(failure { try read(bytes) }?.faults.map(\.field) == ["row 2, column due"])
  }

  @Test func aWorkbookCanNeitherReadOtherFilesNorExpandWithoutBound() throws {
    let scratch = try Scratch()
    let entity =
      "b'<!DOCTYPE w [<!ENTITY e SYSTEM \"file://\(try scratch.file("private", "account"))\">]><w><t>&e;</t></w>'"
    for (content, code) in [
      (entity, ErrorCode.inputInvalid), ("bytes(101_000_000)", .limitExceeded),
    ] {
      _ = try scratch.runPython(
        "import zipfile\nwith zipfile.ZipFile('a.xlsx', 'w', 8) as z: z.writestr('xl/workbook.xml', \(content))\nprint(0)"
      )
      let error = failure { try read((scratch.path / "a.xlsx").bytes) }
      #expect(error?.code == code)
      #expect(error?.message.contains("empty") == false)
    }
  }
}
