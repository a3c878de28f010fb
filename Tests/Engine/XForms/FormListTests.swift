import SatchelCore
import SatchelDepot
import SatchelForms
import SatchelPlatform
import Testing

@testable import SatchelApp
@testable import TestSupport

/// A phone and a laptop see the same form.
@Suite(.failsOnHang) struct FormListTests {
  private func form(
    _ control: String = "select1", filter: String = "", model: String = "", more: String = ""
  ) -> Bytes {
    xform(
      "<well/><depth/><meta><instanceID/></meta>",
      model: """
        <instance id="wells" src="jr://file-csv/wells.csv"/><bind nodeset="/data/meta/instanceID" jr:preload="uid"/>
        <bind nodeset="/data/depth" calculate="pulldata('wells', 'depth', 'name', /data/well)"/>\(model)
        """,
      body: """
        <\(control) ref="/data/well"><label>Well</label><itemset nodeset="instance('wells')/root/item\(filter)">
        <value ref="name"/><label ref="label"/></itemset></\(control)>\(more)
        """)
  }

  private func served(_ name: String, by world: World) throws -> String? {
    let offers = try world.device.formOffers
    return try offers.all().first.map { try offers.media(named: name, of: $0).text }
  }

  @Test(arguments: [
    "name;label;depth\r\nW1;Forêt, est;24\r\n", "\u{feff}name\tlabel\tdepth\nW1\tForêt, est\t24",
    "Wells of 2027\n\nName, Label, depth\nW1, \"Forêt, est\", 24\n,,\n",
    "sep=;\nname;label;depth\nW1;Forêt, est;24\n",
  ])
  func aListAsPeopleSaveItIsTheSameOnBoth(list: String) throws {
    let world = try World(publishing: { _ in form() }, media: ["wells.csv": Bytes(list)])
    #expect(try served("wells.csv", by: world) == "name,label,depth\nW1,\"Forêt, est\",24\n")
    #expect(
      try world.device.reports.detail(of: world.device.add(#"{"well": "W1"}"#)).payload["depth"]
        == "24")
  }

  @Test func aListCanBeAWorkbook() throws {
    let scratch = try Scratch()
    let book = try scratch.workbook(
      "sheet.append(['name', 'label', 'depth']); sheet.append(['W1', 'School', 24])")
    let world = try World(publishing: { _ in form() }, media: ["Wells.xlsx": book])
    #expect(try served("wells.csv", by: world) == "name,label,depth\nW1,School,24\n")
  }

  @Test(arguments: [
    ("select1", "name,title,depth_m\nW1,a,1", "has no column depth|has no column label"),
    ("select1", "name,label,depth\nW1,School, east,24", "row 2, column D"),
    ("select1", "name,label,depth\nW1,a,1\n\nW1,b,2", "row 4, column name"),
    ("select", "name,label,depth\nsweet potato,a,1", "two choices"),
    ("select1", "name,label,depth\n", "has no rows"), ("select1", "", "It is empty"),
  ])
  func whatIsWrongWithAListIsNamed(control: String, list: String, words: String) throws {
    let world = try World(form: World.form.replacing(#""pump""#, with: #""other""#))
    let refusal = try #require(
      failure { try world.depot.publish(form(control), media: ["wells.csv": Bytes(list)]) })
    let said = ([refusal.message] + refusal.faults.map(\.description)).joined()
    #expect(words.split(separator: "|").allSatisfy { said.contains($0) }, "\(said)")
  }

  @Test func aNameMayStandTwiceIfTheFilterTellsThemApart() throws {
    let list = Bytes("name,label,depth,ward\nW1,a,1,east\nW1,b,2,west\n")
    let world = try World(
      publishing: { _ in form(filter: "[ward = 'west']") }, media: ["wells.csv": list])
    #expect(try served("wells.csv", by: world) == list.text)
  }

  @Test func aPhoneGetsNoTwoHeadingsThatCollectWouldTakeForOne() throws {
    let world = try World(
      publishing: { _ in form() },
      media: ["wells.csv": Bytes("name,label,depth,اسم,رقم\nW1,a,1,x,y\n")])
    try world.assign("A")
    try world.trip()
    #expect(try served("wells.csv", by: world) == "name,label,depth,اسم\nW1,a,1,x\n")
    #expect(try world.device.formOffers.all().map(\.mediaNames) == [["wells.csv"]])
  }

  @Test(arguments: [
    #"<submission auto-delete=" TRUE "/>"#,
    #"<bind nodeset="/data/well" relevant="/data/well != 'x'"/>"#,
    #"<bind nodeset="/data/meta/instanceID" calculate="concat('uuid:', /data/well)"/>"#,
  ])
  func aFormThatWouldFailOnAPhoneIsNotOffered(model: String) throws {
    let world = try World(form: World.form.replacing(#""pump""#, with: #""other""#))
    let added = try world.depot.publish(
      form(model: model), media: ["wells.csv": Bytes("name,label,depth\nW1,a,1")])
    #expect(added.warnings.map(\.code) == [.notForPhones])
    #expect(try served("wells.csv", by: world) == nil)
  }

  private func calculate(_ expression: String, zone: (@Sendable (Timestamp) -> Int)? = nil) throws
    -> String
  {
    let xml = xform(
      "<k/><t/><result/>",
      model: """
        <instance id="l" src="jr://file-csv/l.csv"/><bind nodeset="/data/t" type="geotrace"/>
        <bind nodeset="/data/result" calculate="string(\(expression))"/>
        """, body: #"<input ref="/data/k"/><input ref="/data/t"/>"#)
    var file = FormFile(xml, named: "form")
    file.media = FormMedia([
      (
        "l.csv",
        {
          Bytes(
            "name,code,Pump Type,depth\na,A1,hand,4\nb,a1,hand,\nc,Été,solar,9\nd,,,\ne,,,\nf,,,")
        }
      )
    ])
    var context = FillingContext(
      report: "report", now: try #require(LocalTime("2027-01-01T10:00:00+02:00")))
    context.zone = zone
    let rules = ReportRules(try file.prepare(Environment()).logic(), in: context)
    let edits: [AnswerEdit] = [
      .set(field: "k", text: "HH-0193"), .set(field: "t", text: "-1 36 0 0;-2 37 0 0"),
    ]
    return try rules.apply(edits, to: ReportContent(payload: .emptyObject, photos: [])).payload[
      "result"]?.string ?? ""
  }

  /// The results are JavaRosa 5.1.0's, or follow from Collect's source for what Collect adds.
  @Test(arguments: [
    ("pulldata('l', 'pump_type', 'name', 'c')", "solar"),
    ("pulldata('l', 'name', 'code', 'a1')", "a"),
    ("pulldata('l', 'name', 'code', 'été')", ""),
    ("join('|', instance('l')/root/item/depth)", "4||9|||"),
    ("join(' ', randomize(instance('l')/root/item/name, /data/k))", "f e a c b d"),
    ("/data/t", "-1.0 36.0 0.0 0.0; -2.0 37.0 0.0 0.0"),
    (#"regex('José', '^\w+$')"#, "true"), (#"regex('किताब١', '\w+\d')"#, "true"),
    ("intersects('0 0;0 1;1 1;1 0;0 0')", "false"), ("intersects('0 0;1 1;0 1;1 0')", "true"),
    ("intersects('0 0;0 2;0 1')", "true"), ("intersects('')", "false"),
  ])
  func itGivesWhatAPhoneGives(expression: String, result: String) throws {
    #expect(try calculate(expression) == result)
  }

  @Test func eachDateHasTheOffsetOfItsSeason() throws {
    let cairo: @Sendable (Timestamp) -> Int = { (5...10).contains($0.day.month) ? 180 : 120 }
    #expect(
      try calculate("format-date-time('2026-07-15T21:30:00Z', '%d %H:%M')", zone: cairo)
        == "16 00:30")
    #expect(
      try calculate("format-date-time('2026-01-15T21:30:00Z', '%d %H:%M')", zone: cairo)
        == "15 23:30")
    #expect(try calculate("date('2026-07-15') - date('2026-01-15')", zone: cairo) == "181")
  }

  @Test(arguments: [
    "search('staff', 'startsWith', 'label post', 'dri')",
    "search('staff', 'matches', 'post', 'D%r')",
  ])
  func aSearchGoesByCollectsRules(appearance: String) throws {
    let xml = xform(
      "<who/>",
      body:
        #"<select1 ref="/data/who" appearance="\#(appearance)"><item><label>label</label><value>name</value></item></select1>"#
    )
    let world = try World(
      publishing: { _ in xml },
      media: ["staff.csv": Bytes("name,label,post\nr1,Rita,nurse\nr2,Noor,driver")])
    try world.device.add(#"{"who": "r2"}"#)
    #expect(failure { try world.device.add(#"{"who": "r1"}"#) }?.faults.map(\.field) == ["who"])
  }
}
