import SatchelCore
import SatchelDepot
import SatchelDevice
import SatchelPlatform
import Testing

@testable import TestSupport

/// One evaluation serves drafts, amendments and the depot's flags.
@Suite(.failsOnHang) struct FillingTests {
  private static let survey = """
    type|name|label|required|relevant|constraint|constraint_message|calculation|default|choice_filter
    start|start
    date|day|Day|yes||. <= today()|Not in the future||today()
    select_one district|district|District|yes
    select_one village|village|Village|||||||district = ${district}
    integer|litres|Litres|||. < 100
    text|why|Why none?|yes|${litres} = 0
    calculate|double||||||${litres} * 2
    calculate|lot||||||once(random())
    image|front|Front|yes
    """
  private static let choices =
    "list_name|name|label|district\ndistrict|e|East\ndistrict|w|West\nvillage|e1|Ford|e\nvillage|w1|Hill|w"

  private func world(
    _ survey: String = survey, media: [String: String] = [:], more: [String: String] = [:]
  ) throws -> World {
    try World(
      publishing: { try $0.xlsform(survey, choices: Self.choices, more: more) },
      media: media.mapValues { Bytes($0) })
  }

  private func front(_ world: World) throws -> [NewPhoto] {
    var photo = try world.photo(named: "front.bin")
    photo.field = "front"
    return [photo]
  }

  @Test(.rule("D2")) func aDraftIsHeldToTheRulesInItsAuthorsWords() throws {
    let world = try world()
    let refusal = failure {
      try world.device.add(#"{"day": "2999-01-01", "district": "e", "village": "w1", "litres": 0}"#)
    }
    #expect(
      refusal?.faults.map(\.description) == [
        "day: Not in the future", "village: is not among the choices that are offered",
        "why: is required",
      ])
    #expect(
      failure {
        try world.device.drafts.answer(
          world.device.drafts.start(.form("pump")), edits: [.set(field: "double", text: "7")])
      }?.faults.map(\.description) == ["double: is read-only, and is empty by its calculation"])
  }

  @Test(.rule("V17")) func aMissingPhotoNeverBlocksAndIsFlagged() throws {
    let world = try world()
    let (added, warnings) = try world.device.adder.add([
      NewReport(.form("pump"), edits: [.set(field: "district", text: "e")])
    ])
    #expect(warnings.map(\.code) == [.reportFlagged])
    #expect(try world.trip().tally.accepted == 1)
    #expect(
      try world.depot.reports.detail(of: added[0].reportID).flags.map(\.description) == [
        "front: is required"
      ])
  }

  @Test(.rule("V17")) func eachKindOfFlagIsRaisedAndRejectsNothing() throws {
    let world = try world()
    // An app with no engine signs whatever the schema allows.
    _ = try world.device
    let plain = try DeviceEngine(
      opening: world.scratch.path / "device", environment: world.deviceEnvironment)
    let id = try world.device.drafts.start(.form("pump"))
    let answers =
      #"{"day": null, "district": "e", "village": "w1", "litres": 100, "why": "dry", "double": "7", "lot": "9", "front": "f.jpg"}"#
    try plain.drafts.answer(id, edits: [.patch(json(answers))])
    #expect(try plain.drafts.complete(id).warnings.map(\.code) == [.reportFlagged])
    #expect(failure { try plain.drafts.start(.form("pump")) }?.code == .schemaUnsupported)
    #expect(try world.trip().tally.accepted == 1)
    #expect(
      try world.depot.reports.detail(of: id).flags.map(\.description) == [
        "day: is required", "village: is not among the choices that are offered",
        "litres: is not allowed by the form's rule",
        "why: has an answer, but should not have been asked",
        "double: should be 200 by its calculation",
      ])

    // The office can mend one flag without knowing the answers to the rest, and cannot add one.
    #expect(
      failure { try world.depot.amend(id, patch: json(#"{"district": null}"#), by: "clerk") }?
        .faults.map(\.field) == ["district"])
    _ = try world.depot.amend(id, patch: json(#"{"litres": 4}"#), by: "clerk")
    let detail = try world.depot.reports.detail(of: id)
    #expect(detail.flags.map(\.field) == ["day", "village"])
    #expect(
      [detail.payload?["double"], detail.payload?["lot"], detail.payload?["why"]] == [
        "8", "9", nil,
      ])
  }

  @Test func todayStaysTheDayOfFillingInAndALotIsDrawnOnce() throws {
    let world = try world(
      Self.survey + "\ncalculate|age||||||today() - ${day}\ndate|next|Next|||. > today()")
    let tomorrow = world.deviceClock.now().adding(days: 2).day
    let id = try world.device.add(
      #"{"district": "e", "next": "\#(tomorrow)"}"#, photos: front(world))
    let first = try world.device.reports.detail(of: id).payload
    try world.trip()
    for clock in [world.deviceClock, world.depotClock] { clock.advance(days: 40) }
    try world.device.change(id, #"{"litres": 1}"#)
    try world.trip()
    _ = try world.depot.amend(id, patch: json(#"{"litres": 2}"#), by: "clerk")
    let detail = try world.depot.reports.detail(of: id)
    #expect(detail.flags == [])
    #expect(try detail.payload == first.merging(json(#"{"litres": 2, "double": "4"}"#)))
    #expect(first["age"] == "0")
    #expect(first["start"]?.string?.hasSuffix("+03:00") == true)
  }

  @Test func anAssignmentsColumnPrefillsTheQuestionOfItsName() throws {
    let world = try world()
    try world.assign(
      "A", details: #"{"District": "w", "village": "e1", "litres": "12", "double": "1"}"#)
    let id = try world.device.drafts.start(.assignment("A"))
    let payload = try world.device.reports.detail(of: id).payload
    #expect(
      ["district", "village", "litres", "double"].map { payload[$0] } == ["w", nil, 12, "24"])
  }

  @Test func triggersCountsAndTheLastReportWork() throws {
    let world = try world(
      """
      type|name|label|calculation|trigger|repeat_count|default
      text|team|Team||||${last-saved#team}
      integer|n|Pumps
      integer|guess|Guess|${n} * 10|${n}
      begin_repeat|pumps|Pump|||${n}
      calculate|number||position(..)
      integer|depth|Depth||||${n} + 1
      end_repeat
      calculate|total||sum(${depth})
      """)
    let device = try world.device
    let id = try device.drafts.start(.form("pump"))
    func payload(after settings: KeyValuePairs<String, String>) throws -> JSONValue {
      try device.drafts.answer(id, edits: settings.map { .set(field: $0, text: $1) })
      return try device.reports.detail(of: id).payload
    }
    #expect(
      try payload(after: ["team": "Blue", "n": "2", "pumps.1.depth": "9"])
        == json(
          #"{"team": "Blue", "n": 2, "guess": 20, "pumps": [{"number": "1", "depth": 3}, {"number": "2", "depth": 9}], "total": "12"}"#
        ))
    // A slip in the count loses no entry.
    #expect(try payload(after: ["n": "1"])["total"] == "3")
    #expect(try payload(after: ["n": "2", "guess": "5"])["total"] == "12")
    #expect(failure { try payload(after: ["n": "5000"]) } == nil)
    #expect(try device.reports.detail(of: id).faults.map(\.field) == ["pumps"])
    _ = try payload(after: ["n": "1"])
    #expect(try device.drafts.complete(id).warnings.map(\.code) == [.answersLeftBehind])
    #expect(try device.reports.detail(of: id).payload["pumps"]?.array?.count == 1)
    #expect(
      try device.reports.detail(of: device.drafts.start(.form("pump"))).payload == [
        "team": "Blue", "total": "0",
      ])
  }

  @Test(arguments: [
    "name,label,depth\nw1,Ford,12\n", "\u{feff}name;label;depth\r\n\r\nw1;\"Ford\";12\r\n",
    "name\tlabel\tDepth \n w1\tFord\t12",
  ])
  func listsOfEveryKindGiveChoicesAndData(table: String) throws {
    let world = try world(
      """
      type|name|label|calculation|choice_filter
      select_one_from_file wells.csv|well|Well
      select_one_from_file parts.xml|part|Part
      select_one_from_file sites.geojson|site|Site
      select_one_external towns|town|Town||well = ${well}
      calculate|depth||pulldata('wells', 'depth', 'name', ${well})
      calculate|where||instance('sites')/root/item[id = ${site}]/geometry
      """,
      media: [
        "WELLS.CSV": table,
        "parts.xml": "<root><item><name>rod</name><label>Rod</label></item></root>",
        "sites.geojson":
          #"{"type": "FeatureCollection", "features": [{"id": "s1", "geometry": {"type": "Point", "coordinates": [36.8, -1.3]}, "properties": {"title": "Site"}}]}"#,
      ], more: ["external_choices": "list_name|name|label|well\ntowns|t1|One|w1\ntowns|t2|Two|w2"])
    let id = try world.device.add(#"{"well": "w1", "part": "rod", "site": "s1", "town": "t1"}"#)
    let payload = try world.device.reports.detail(of: id).payload
    #expect([payload["depth"], payload["where"]] == ["12", "-1.3 36.8 0 0"])
    let refusal = failure {
      try world.device.add(#"{"well": "w2", "part": "x", "site": "x", "town": "t1"}"#)
    }
    #expect(refusal?.faults.map(\.field) == ["well", "part", "site", "town"])
  }

  @Test func aCalculationThatReadsItselfLetsAPersonAnswer() throws {
    let world = try world(
      "type|name|label|calculation\ninteger|born|Born\ninteger|age|Age|if(${born} > 0, 2027 - ${born}, .)"
    )
    for (answers, age) in [
      (#"{"age": 30}"#, 30), (#"{"born": 2000}"#, 27), (#"{"born": 2000, "age": 30}"#, 30),
    ] {
      #expect(
        try world.device.reports.detail(of: world.device.add(answers)).payload["age"] == age.json)
    }
  }

  @Test func answersKeepTheirShapes() throws {
    let world = try world(
      "type|name|label\nbegin_group|g|G\nselect_multiple district|many|M\ngeopoint|at|A\nend_group\nrange|score|S\ngeotrace|way|W\ntime|clock|C\nacknowledge|ok|K"
    )
    let settings = [
      "g.many": "e,w", "g.at": "-1.29 36.82 1795 4.5", "score": "3", "way": "1 2;3 4",
      "clock": "14:30", "ok": "OK",
    ]
    let id = try world.device.adder.add([
      NewReport(.form("pump"), edits: settings.map { .set(field: $0, text: $1) })
    ]).added[0].reportID
    #expect(try world.trip().tally.accepted == 1)
    let expected = """
      {"g": {"many": ["e", "w"], "at": {"lat": -1.29, "lon": 36.82, "altitude": 1795, "accuracy": 4.5}}, "score": 3,
       "way": [{"lat": 1, "lon": 2}, {"lat": 3, "lon": 4}], "clock": "14:30:00.000+03:00", "ok": "OK"}
      """
    #expect(try world.depot.payload(id) == json(expected))
  }
}
