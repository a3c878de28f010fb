import SatchelCore
import SatchelCrypto
import SatchelTables
import Testing

@testable import TestSupport

@Suite(.failsOnHang) struct XLSFormTests {
  private let scratch: Scratch

  init() throws { scratch = try Scratch() }

  private func workbook(_ survey: String) throws -> Bytes {
    try scratch.workbook(
      """
      sheet.title = 'survey'
      for line in '''type|name|label::English (en)|label::Kiswahili (sw)|hint|required|relevant|constraint|appearance
      \(survey)'''.split('\\n'): sheet.append([cell or None for cell in line.split('|')])
      choices = book.create_sheet('choices')
      for row in [['list name', 'name', 'label', 'label::Kiswahili (sw)'], ['yn', 'yes', 'Yes', 'Ndiyo'], ['yn', 'no', 'No', 'Hapana'],
                  ['parts', 'rod', 'Rod'], ['parts', 'seal', 'Seal'], ['score', 1, 'Low'], ['score', 2, 'High']]: choices.append(row)
      settings = book.create_sheet('settings')
      for row in [['form_title', 'form_id', 'version'], ['Well visit', 'well', 2027030401]]: settings.append(row)
      """)
  }

  private func form(_ survey: String) throws -> Form {
    let text = try XLSForm(workbook(survey), fileName: "book").json.compact
    let form = try Form(text: text, hash: Digest(of: text))
    try form.reviewForPublishing()
    return form
  }

  private func faults(_ form: Form, _ answers: String...) throws -> [[String]] {
    try answers.map { form.schema.faults(in: try json($0)).map(\.field) }
  }

  @Test func everySupportedTypeBecomesAFieldThatChecksItsAnswers() throws {
    let form = try form(
      """
      text|who|Name|Jina|As on the card|yes
      integer|count
      decimal|depth
      date|day
      time|at
      dateTime|seen
      select_one yn|works|Does it work?
      select_multiple parts|parts
      geopoint|place
      image|front|From the front
      note||Thank you
      """)
    let good =
      #"{"who": "a", "count": 1, "depth": 1.5, "day": "2027-03-04", "at": "10:00:00Z", "seen": "2027-03-04T10:00:00Z", "works": "yes", "parts": ["rod"], "place": {"lat": 1, "lon": 2}}"#
    let bad =
      #"{"who": "", "count": 1.5, "depth": "x", "day": "4 Mar", "at": "noon", "seen": "2027", "works": "maybe", "parts": ["lid"], "place": {"lat": 91, "lon": 2}}"#
    #expect(
      try faults(form, good, bad) == [
        [], ["who", "count", "depth", "day", "at", "seen", "works", "parts.0", "place.lat"],
      ])
    #expect(form.name == "well version 2027030401")
    #expect(form.location == "place")
    #expect(form.photos.slots.map(\.title) == ["From the front"])
    #expect(form.root.field(at: "who")?.schema["description"] == .string("As on the card"))
    #expect(form.root.field(at: "who")?.title == "Name")
    #expect(
      try form.json["labels"]?["sw"]
        == json(#"{"who": "Jina", "works.yes": "Ndiyo", "works.no": "Hapana"}"#))
  }

  @Test func aRequiredFieldIsDemandedOnlyWhileItIsRelevant() throws {
    let form = try form(
      """
      select_one yn|works||||yes
      begin group|repair|||||${works} = 'no'
      select_multiple parts|parts||||yes
      text|why||||yes|selected(${parts}, 'rod') and not(${works} = 'yes')
      end group
      begin_repeat|taps
      integer|flow||||||. >= 0 and . < 100
      text|cause||||yes|${flow} = 0 and ${works} != 'no'
      end_repeat
      """)
    #expect(
      try faults(
        form, #"{"works": "yes"}"#, #"{"works": "no"}"#,
        #"{"works": "no", "repair": {"parts": ["seal"]}}"#) == [[], ["repair"], []])
    #expect(
      try faults(
        form, #"{"works": "no", "repair": {"parts": ["seal", "rod"]}, "taps": [{"flow": 0}]}"#) == [
          ["repair.why"]
        ])
    #expect(
      try faults(
        form,
        #"{"works": "yes", "taps": [{}, {"flow": 100}, {"flow": 0}, {"flow": 0, "cause": "dry"}]}"#)
        == [["taps.1.flow", "taps.2.cause"]])
    #expect(form.json["showIf"]?.object?.keys == ["repair", "repair.why", "taps.cause"])
    #expect(form.steps.map(\.fields) == [["works"], ["repair"], ["taps"]])
  }

  @Test(arguments: [
    ("integer", ". = 1 or 5 < .", "6", "5"), ("decimal", "not(. > .5)", "0.5", "0.6"),
    ("text", ". != ‘none’", #""a""#, #""none""#),
    ("text", "string-length(.) <= 2 and regex(., \"^a.*\")", #""ab""#, #""abc""#),
    ("select_one score", ". >= 2", #""2""#, #""1""#),
    (
      "select_multiple parts", "not(selected(., \"rod\") and selected(., \"seal\"))", #"["rod"]"#,
      #"["rod", "seal"]"#
    ),
  ])
  func aConstraintHoldsOnlyForAnAnswerAndNamesItsField(
    type: String, constraint: String, good: String, bad: String
  ) throws {
    #expect(
      try faults(
        form("\(type)|a||||||\(constraint)"), "{}", #"{"a": \#(good)}"#, #"{"a": \#(bad)}"#) == [
          [], [], ["a"],
        ])
  }

  @Test func whateverElseItMeetsIsNamedBySheetAndRow() throws {
    _ = try workbook(
      "start|start\nbarcode|code\ndate|day||||||. <= today()\ntext|a|||||||multiline\nselect_one yn|b|||||'yse' = ${b}"
    )
    try scratch.satchel("depot init --name Test")
    let refusal = try #require(
      scratch.satchel(
        "depot form add book.xlsx", status: 1, variables: ["SATCHEL_PYXFORM": "nowhere"])["error"])
    #expect(
      try refusal.column("faults", "field") == [
        "sheet survey, row 3", "sheet survey, row 4", "sheet survey, row 6",
      ])
    let dry = try scratch.satchel("depot form add book.xlsx --skip-unsupported --dry-run")
    #expect(
      try dry.column("warnings", "message").map { $0.prefix(19).suffix(1) } == [
        "3", "4", "6", "2", "5",
      ])
    #expect(try scratch.satchel("depot form list").list("forms").isEmpty)
    try scratch.shell(
      "satchel depot --store depot form add book.xlsx --skip-unsupported --dry-run > form.json")
    #expect(try scratch.satchel("depot form add form.json")["hash"] == dry["hash"])
    #expect(
      failure { try form("begin group|g\nselect_one nowhere|a\ntext|a\nend repeat") }?.faults.count
        == 3)
  }
}
