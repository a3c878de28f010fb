import SatchelApp
import SatchelCore
import SatchelDepot
import SatchelDevice
import SatchelPlatform
import Testing

@testable import TestSupport

@Suite(.failsOnHang) struct AnswerFilterTests {
  private let world: World

  init() throws {
    world = try World.surveying([
      Survey.filled(
        "007", litres: 9, people: [("f", 70), ("m", 5)],
        more: "<day>2027-03-04</day><source>1</source><uses>drink wash</uses>"),
      Survey.filled(
        "7", village: "moshi ", litres: 10, people: [("f", 3), ("m", 80)],
        more: "<day>2027-03-05</day><source>3</source>"),
      Survey.filled(
        "C", village: "Same", litres: 101, people: [("m", nil)],
        more: "<source>1</source><uses>wash</uses>"),
      Survey.filled("D", village: "", litres: nil),
    ])
  }

  @Test func eachConditionFindsItsReportsAtTheDepotAndAtAnArchive() throws {
    let office = try HeadOffice(.embedded)
    try office.trust(world)
    try office.trip(world)
    let cases: KeyValuePairs<[String], [String]> = [
      ["litres>9"]: ["7", "C"], ["litres>=9", "litres<101"]: ["007", "7"], ["litres=10.0"]: ["7"],
      ["litres="]: ["D"],
      ["litres!="]: ["007", "7", "C"], ["litres!=10"]: ["007", "C", "D"],
      ["village=MOSHI"]: ["007", "7"], ["code=7"]: ["7"],
      ["source=Well"]: ["007", "C"], ["source=1"]: ["007", "C"], ["uses=wash"]: ["007", "C"],
      ["uses=Drinking, cooking"]: ["007"],
      ["day<=4 March 2027"]: ["007"], ["people>1"]: ["007", "7"], ["age>60"]: ["007", "7"],
      ["people.age>60", "people/sex=f"]: ["007"],
      ["age>10", "age<60"]: [], ["age="]: ["C"],
    ]
    for (conditions, names) in cases {
      var filter = ReportFilter()
      filter.answers = try conditions.map(AnswerCondition.init(parsing:))
      let found = try world.depot.reports.all(world.depot.narrowed(filter))
      #expect(found.compactMap(\.name).sorted() == names, "\(conditions)")
      let archived = try office.rows(filter: filter).rows.map { try $0.get("reportId") as ReportID }
      #expect(Set(archived) == Set(found.map(\.id)), "\(conditions)")
    }
  }

  @Test(arguments: [
    "litres>many", "litres>", "litres>1,200", "day>03/04/2027", "litre=1", "litres", "=1",
    "source=Wel", "source!=Wel", "uses=wahs",
  ])
  func aConditionThatIsInDoubtIsRefused(condition: String) throws {
    let result = try world.scratch.start("depot reports --json --answer", [condition]).finish()
    #expect(result.status != 0)
    #expect(try ["INPUT_INVALID", "NOT_FOUND"].contains(result.json["error"]?["code"]))
  }

  @Test func aValueThatIsNoChoiceIsTakenOnlyIfAReportHasIt() throws {
    var filter = ReportFilter()
    filter.answers = [try AnswerCondition(parsing: "uses=wasch")]
    #expect(
      failure { try world.depot.narrowed(filter) }?.message
        == "wasch is not among the choices of uses. Did you mean `wash`?")
    let office = try HeadOffice(.embedded)
    try office.trust(world)
    try office.trip(world)
    let warnings = try office.rows(filter: filter).result.warnings
    #expect(warnings.contains { $0.message.hasPrefix("wasch is not among") })

    try world.device.take(Survey.filled("E", more: "<uses>wasch</uses>"))
    try world.trip()
    #expect(try world.depot.reports.all(world.depot.narrowed(filter)).map(\.name) == ["E"])
  }

  @Test func aLabelThatTwoChoicesShareFindsBoth() throws {
    let world = try World(publishing: {
      try $0.xlsform(
        "type|name|label\nselect_one places|place|Place",
        choices: "list_name|name|label\nplaces|1|Mlimani\nplaces|2|Mlimani\nplaces|3|Pwani")
    })
    for place in 1...3 { try world.device.add(#"{"place": "\#(place)"}"#) }
    try world.trip()
    let counts = ["place=Mlimani": 2, "place=mlimani": 2, "place!=Mlimani": 1, "place=2": 1]
    for (condition, count) in counts {
      var filter = ReportFilter()
      filter.answers = [try AnswerCondition(parsing: condition)]
      #expect(try world.depot.office().rows(filter, limit: 9).count == count, "\(condition)")
    }
  }

  @Test func aSummaryHasFiguresOrCounts() throws {
    let fields: [JSONValue] = try world.scratch.satchel(
      "depot summary --form pump --field litres --field source --field age --field uses --by filledBy"
    ).get("fields")
    #expect(
      ["answered", "unanswered", "min", "median", "mean", "max"].map { fields[0][$0] } == [
        3, 1, 9, 10, 40, 101,
      ])
    #expect(try fields[1]["counts"] == json(#"{"1": 2, "3": 1}"#))
    #expect(["answered", "unanswered", "max"].map { fields[2][$0] } == [4, 1, 80])
    #expect(fields[2]["median"]?.description == "37.5")
    #expect(try fields[3]["counts"] == json(#"{"drink": 1, "wash": 2}"#))
    #expect(fields[0]["people"]?.array?.map { $0["answered"] } == [3])
    let narrowed = try world.scratch.satchel(
      "depot summary --form pump --field litres --answer source=1")
    #expect(narrowed["fields"]?.array?.first?["mean"] == 55)
  }

  @Test func everyBarOfAHistogramLeadsToItsReportsAndACodeThatRepeatsIsNamed() throws {
    let depths = ["0.1", "0.3", "0.6", "0.7", "1.1", "-0.2"]
    for (index, depth) in depths.enumerated() {
      try world.device.take(
        Survey.filled("E\(index)", more: "<depth>\(depth)</depth><note>N\(min(index, 4))</note>"))
    }
    try world.trip()
    let office = try world.depot.office()
    let columns = try ["depth", "note", "village"].map(office.columns(of: "pump").column(named:))
    let summaries = try office.summaries(of: columns, ReportFilter(formID: "pump"))
    let bins = try #require(summaries[0].all.spread).bins
    #expect(bins.reduce(0) { $0 + $1.count } == depths.count)
    for bin in bins {
      var filter = ReportFilter()
      filter.answers = [
        AnswerCondition("depth", .atLeast, bin.from.plain),
        AnswerCondition("depth", .below, bin.below.plain),
      ]
      #expect(try office.rows(filter, limit: 99).count == bin.count)
    }
    #expect(summaries.dropFirst().map { $0.all.repeated.map(\.value) } == [["N4"], []])
  }

  @Test func theTableAndItsCorrectionsTakeLabelsInAnyLanguageOfTheForm() throws {
    let world = try World(publishing: {
      try $0.xlsform(
        "type|name|label::English (en)|label::Français (fr)\nselect_one kinds|kind|Kind|Genre",
        choices:
          "list_name|name|label::English (en)|label::Français (fr)\nkinds|w|Well|Puits\nkinds|r|River|Rivière"
      )
    })
    let ids = try [world.device.add(#"{"kind": "w"}"#), world.device.add(#"{"kind": "r"}"#)]
    try world.trip()
    let office = try world.depot.office()
    let column = try office.columns(of: "pump", in: "fr")[0]
    #expect(column.label == "Genre")
    #expect(
      try office.rows(ReportFilter(), limit: 9).map { $0.answer(in: column) }.sorted() == [
        "Puits", "Rivière",
      ])

    try world.scratch.satchel("depot export --form pump --out t.xlsx --labels fr")
    try world.scratch.change("t.xlsx", [("Reports", "\(ids[0])", "kind", "rivière")])
    #expect(
      try world.scratch.satchel("depot correct t.xlsx --form pump --reason Seen")["corrected"] == 1)
    #expect(try world.depot.payload(ids[0])?["kind"] == "r")
  }

  @Test func progressCreditsWhoDidTheWork() throws {
    let world = try World()
    try world.assign("W-1")
    try world.assign("W-2", to: "south")
    try world.device.add(assignment: "W-1")
    try world.trip()
    try world.scratch.satchel("depot assign W-1 --to south")
    let rows = try world.depot.office().progress(by: "account")
    #expect(rows.map { "\($0.value) \($0.done)/\($0.planned)" } == ["north 1/1", "south 0/1"])

    let office = try HeadOffice(.embedded)
    try office.trust(world)
    try office.trip(world)
    #expect(try [office.standing().plan.done, office.standing().plan.planned] == [1, 2])
  }
}
