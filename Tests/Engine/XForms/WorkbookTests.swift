import SatchelApp
import SatchelCore
import SatchelDepot
import SatchelDevice
import SatchelForms
import SatchelPlatform
import Testing

@testable import TestSupport

/// XLSForm workbooks as people make them.
@Suite(.failsOnHang) struct WorkbookTests {
  private let world: World
  private let yesNo = "list_name|name|label\nyn|yes|Yes\nyn|no|No"

  init() throws { world = try World(form: World.form.replacing(#""pump""#, with: #""other""#)) }

  private func publish(_ survey: String) throws {
    try world.depot.publish(world.scratch.xlsform(survey, choices: yesNo))
  }

  /// The answers as they are signed, or the fields that are faulty.
  private func outcome(_ answers: String) throws -> String {
    do {
      return try world.device.reports.detail(of: world.device.add(answers)).payload.description
    } catch let error as SatchelError where error.code == .reportRejected {
      return error.faults.map(\.field).joined(separator: " ")
    }
  }

  /// `=` stands for the answers as they were given.
  @Test(
    arguments: [
      (
        "type|name|label|constraint\ninteger|a|A|string-length(.) = 4\ninteger|b|B|regex(., '[0-9]{4}')\ntext|c|C|regex(., '0[0-9]{3}')",
        [#"{"a":1234,"b":1234,"c":"0123"}"#: "=", #"{"a":123,"b":12,"c":"x0123"}"#: "a b c"]
      ),
      (
        "type|name|label|relevance|required\nselect_one yn|a|A\nselect_one yn|b|B|${a} = 'yes'\ntext|c|C|${b} = 'yes'|yes",
        [#"{"a":"no","b":"yes"}"#: #"{"a":"no"}"#, #"{"a":"yes","b":"yes"}"#: "c"]
      ),
      (
        "type|name|label|relevant|required\ntext|n|N\ntext|why|Why|${n} = 1|yes\ninteger|age|Age\nnote|stop|Stop|${age} < 18|yes",
        [#"{"n":"01","age":17}"#: "why stop", #"{"n":"2","age":18}"#: "="]
      ),
      (
        "type|name|label|bind::required|bind::constraint|calculate|disabled\ninteger|a|A|true()|. < 10\ncalculate|b||||${a} * 2\ntext|c|C|true()|||yes",
        ["{}": "a", #"{"a":10}"#: "a", #"{"a":4}"#: #"{"a":4,"b":"8"}"#]
      ),
      (
        "type|name|label|default\nselect_one yn|a|A|yes\nselect_one yn or_other|b|B",
        [#"{"b":"other","b_other":"x"}"#: #"{"a":"yes","b":"other","b_other":"x"}"#]
      ),
    ] as [(String, [String: String])])
  func itIsFilledInAsODKWouldHaveIt(survey: String, cases: [String: String]) throws {
    try publish(survey)
    for (answers, expected) in cases {
      #expect(try outcome(answers) == (expected == "=" ? answers : expected))
    }
    #expect(try world.trip().tally.accepted == 1)
    #expect(try world.depot.reports.detail(of: world.depot.reports.all()[0].id).flags == [])
  }

  @Test func titlesGapsAndStraySpacesChangeNothing() throws {
    func xform(_ sheets: [String: String]) throws -> Bytes {
      let book = try world.scratch.xlsform(sheets["survey"] ?? "", more: sheets)
      let other = try World()
      defer { withExtendedLifetime(other) {} }
      let added = try other.depot.publish(book)
      return try #require(added.form.source?.xform.sha256.bytes)
    }
    let settings = "form_title|form_id|version\nCheck|check|7"
    let clean = try xform([
      "survey": "type|name|label|required\nselect_one yn|a|A|yes\ntext|late|Late|yes",
      "choices": yesNo, "settings": settings,
    ])
    let emptyRows = String(repeating: "\n", count: 70)
    let emptyColumns = String(repeating: "|", count: 30)
    let untidy = try xform([
      "survey":
        "Pump check\n\ntype|name|label\(emptyColumns)required\nselect_one yn|a|A\(emptyColumns)yes\(emptyRows)text|late|Late\(emptyColumns)yes",
      "Choices ": "The lists\n" + yesNo, "settings": "Settings\n" + settings,
    ])
    #expect(untidy == clean)
  }

  @Test(arguments: [
    ("A title\ntype|name|label\ntext|a|A\ntxet|b|B", "sheet survey, row 4"),
    ("type|name|label\ntext|a|#N/A", "sheet survey, row 2, column C"),
    ("type|name|label|relevant\ntext|a|A|=1>2", "sheet survey, row 2, column D"),
    ("type|name|label|label\ntext|a|A|B", "sheet survey"),
  ])
  func whatCannotBeReadRightlyIsRefusedByItsPlace(survey: String, place: String) throws {
    #expect(failure { try publish(survey) }?.faults.map(\.field) == [place])
  }

  @Test func aWorkbookThatUnpacksPastTheLimitNeverReachesPyxform() throws {
    _ = try world.scratch.xlsform("type|name|label\ntext|a|A")
    try world.scratch.shell("head -c 101000000 /dev/zero > big.xml; zip -q book.xlsx big.xml")
    let book = try (world.scratch.path / "book.xlsx").bytes
    #expect(failure { try world.depot.publish(book) }?.code == .limitExceeded)
  }

  @Test func aSearchedListOffersItsRowsAndNotItsHeadings() throws {
    let book = try world.scratch.xlsform(
      "type|name|label|appearance\nselect_one sites|site|Site|search('sites')",
      choices: "list_name|name|label\nsites|site_key|site_name")
    try world.depot.publish(book, media: ["sites.csv": Bytes("site_key,site_name\ns1,Ford\n")])
    #expect(try outcome(#"{"site":"s1"}"#) == #"{"site":"s1"}"#)
    #expect(try outcome(#"{"site":"site_key"}"#) == "site")
  }

  @Test func twoLanguagesWithOneCodeStayApart() throws {
    try publish("type|name|label::Rohingya (bn)|label::Bangla (bn)\ntext|a|ROH|BAN")
    let id = try world.device.drafts.start(.form("pump"))
    let labels = try ["Rohingya (bn)", "Bangla (bn)"].map {
      let open = try world.device.drafts.open(id, on: ScreenState(language: $0))
      return open.rules.wording(of: open.draft.content).label(at: ["a"])
    }
    #expect(labels == ["ROH", "BAN"])
  }

  @Test func aPhotoBelongsToItsEntry() throws {
    try publish(
      "type|name|label\nbegin_repeat|pumps|Pumps\ntext|id|ID\nimage|photo|Photo\nend_repeat")
    let device = try world.device
    let id = try device.drafts.start(.form("pump"))
    try device.drafts.answer(
      id, edits: (0..<3).map { .set(field: "pumps.\($0).id", text: "P\($0)") })
    for index in 0..<3 {
      var photo = try world.photo(named: "\(index).bin")
      photo.field = "pumps.\(index).photo"
      _ = try device.attachments.attach([photo], to: id)
    }
    try device.drafts.answer(id, edits: [.put(nil, at: ["pumps", "1"])])
    _ = try device.attachments.detach("0.bin", from: id)
    _ = try device.drafts.complete(id)
    try world.trip()
    let detail = try world.depot.reports.detail(of: id)
    #expect(
      try detail.payload == json(#"{"pumps": [{"id": "P0"}, {"id": "P2", "photo": "2.bin"}]}"#))
    #expect(detail.photos.map(\.photo.field) == ["pumps.1.photo"])
  }

  @Test func aPhotoThatDoesNotApplyIsLeftOutWithAWord() throws {
    try publish(
      "type|name|label|relevant\nselect_one yn|consent|Consent\nbegin_group|g|G|${consent} = 'yes'\nimage|portrait|Portrait\nend_group"
    )
    var photo = try world.photo()
    photo.field = "g.portrait"
    let report = NewReport(
      .form("pump"), edits: [.set(field: "consent", text: "no")], photos: [photo])
    let (added, warnings) = try world.device.adder.add([report])
    #expect(try world.device.reports.detail(of: added[0].reportID).photos == [])
    #expect(
      warnings.map(\.message) == [
        "These questions do not apply, so their answers are left out: g.portrait."
      ])
  }
}
