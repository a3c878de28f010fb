import SatchelApp
import SatchelCore
import SatchelDepot
import SatchelPlatform
import Testing

@testable import SatchelDevice
@testable import TestSupport

/// An answer changes only when a person changes it, or changes what it is calculated from.
@Suite(.failsOnHang) struct AnswerKeepingTests {
  private func ask(_ names: String...) -> String {
    names.map { #"<input ref="/data/\#($0)"><label>\#($0)</label></input>"# }.joined()
  }

  private func bind(_ name: String, _ type: String = "string", _ more: String = "") -> String {
    #"<bind nodeset="/data/\#(name)" type="\#(type)" \#(more)/>"#
  }

  /// A depot that has one submission from a phone.
  private func world(_ form: Bytes, _ answers: String, files: [String] = []) throws -> (
    World, ReportID
  ) {
    let world = try World(publishing: { _ in form })
    try world.device.take(Filled("1", answers, files: files.map { ($0, Bytes($0)) }))
    try world.trip()
    return (world, try world.depot.reports.all()[0].id)
  }

  private func changes(_ world: World, _ id: ReportID, _ patch: String) throws -> [String] {
    try world.depot.amend(id, patch: json(patch), by: "clerk").changes.map {
      "\($0.field)=\($0.to?.description ?? "")"
    }
  }

  private var litres: Bytes {
    xform(
      "<people/><litres/><double/><note/><meta><instanceID/></meta>",
      model: bind("people", "int") + bind("litres", "int", #"calculate="/data/people * 20""#)
        + bind("double", "int", #"calculate="/data/litres * 2""#),
      body: ask("people", "litres", "note"))
  }

  @Test func whatWasTypedOverACalculationStaysUntilItsInputChanges() throws {
    let (world, id) = try world(litres, "<litres>140</litres><double>280</double>")
    #expect(try world.depot.reports.detail(of: id).flags == [])
    #expect(try changes(world, id, #"{"note": "a"}"#) == [#"note="a""#])
    #expect(try changes(world, id, #"{"people": 5}"#) == ["people=5", "litres=100", "double=200"])
    #expect(try changes(world, id, #"{"litres": 340}"#) == ["litres=340", "double=680"])
    #expect(try changes(world, id, #"{"people": 6, "litres": 340}"#) == ["people=6"])
    #expect(
      failure { try changes(world, id, #"{"double": 1}"#) }?.faults.map(\.field) == ["double"])
  }

  @Test(arguments: [["people=5", "litres=340"], ["litres=340", "people=5"]])
  func aTypedAnswerIsKeptInAnyOrder(pairs: [String]) throws {
    let world = try World(publishing: { _ in litres })
    let edits = pairs.map { $0.split(separator: "=") }.map {
      AnswerEdit.set(field: String($0[0]), text: String($0[1]))
    }
    let id = try world.device.adder.add([NewReport(.form("pump"), edits: edits, photos: [])]).added[
      0
    ].reportID
    try world.trip()
    #expect(try world.depot.payload(id) == json(#"{"people": 5, "litres": 340, "double": 680}"#))
  }

  @Test func whatOnlyThePhoneKnewIsNeitherFlaggedNorChanged() throws {
    let form = xform(
      "<seen/><opens/><d/><word/><note/><day/><month/><size/><before/><rise/><reading/>",
      model: #"<instance id="__last-saved" src="jr://instance/last-saved"/>"#
        + bind("seen", "dateTime") + bind("opens", "time")
        + bind("d", "date") + bind("reading", "int")
        + bind("day", "string", #"calculate="format-date-time(/data/seen, '%e %H:%M')""#)
        + bind("month", "string", #"calculate="format-date(/data/d, '%b')""#)
        + bind("size", "string", #"calculate="string-length(/data/word)""#)
        + bind("before", "int", #"calculate="instance('__last-saved')/data/reading""#)
        + bind("rise", "int", #"calculate="/data/reading - /data/before""#),
      body: ask("seen", "opens", "d", "word", "note", "reading"))
    let (world, id) = try world(
      form,
      """
      <seen>2026-03-10T01:15:00.000-05</seen><opens>08:00:00.000-05</opens><d>2026-08-09</d><word>  </word>\
      <day>10 01:15</day><month>août</month><size>2</size><before>47</before><rise>5</rise><reading>52</reading>
      """)
    #expect(try world.depot.reports.detail(of: id).flags == [])
    #expect(try world.depot.payload(id)?["seen"] == "2026-03-10T01:15:00.000-05:00")
    #expect(try world.depot.payload(id)?["opens"] == "08:00:00.000-05:00")
    #expect(try changes(world, id, #"{"reading": 60}"#) == ["rise=13", "reading=60"])
    // A time with no zone is in the report's, and not the depot's.
    #expect(
      try changes(world, id, #"{"seen": "2026-03-11T23:30"}"#) == [
        #"seen="2026-03-11T23:30:00.000-05:00""#, #"day="11 23:30""#,
      ])
    try world.trip()
    try world.device.change(id, #"{"note": "laptop"}"#)
    try world.trip()
    #expect(try world.depot.payload(id)?["month"] == "août")
    #expect(try world.depot.payload(id)?["before"] == 47)
    #expect(try world.depot.reports.detail(of: id).flags == [])
  }

  @Test func anAnswerThatShouldNotHaveBeenAskedStaysUntilItsConditionChanges() throws {
    let form = xform(
      "<kind/><depth/><note/>", model: bind("depth", "int", #"relevant="/data/kind = 'well'""#),
      body: ask("kind", "depth", "note"))
    let (world, id) = try world(form, "<kind>tap</kind><depth>9</depth>")
    #expect(try changes(world, id, #"{"note": "a"}"#) == [#"note="a""#])
    #expect(try changes(world, id, #"{"kind": "tank"}"#) == [#"kind="tank""#, "depth="])
  }

  @Test func aGroupThatComesTwiceIsKeptAndFlagged() throws {
    let form = xform("<home><goat/></home><meta><instanceID/></meta>", body: ask("home/goat"))
    let (world, id) = try world(form, "<home><goat>g1</goat></home><home><goat>g2</goat></home>")
    #expect(
      try world.depot.payload(id) == json(#"{"home": {"goat": "g1"}, "home[2]": {"goat": "g2"}}"#))
    #expect(try world.depot.reports.detail(of: id).flags.map(\.field) == ["home[2]"])
  }

  @Test func aPhoneWithAnOlderListIsNotFlaggedNorRewritten() throws {
    let form = xform(
      "<pump/><keeper/><note/>",
      model: bind(
        "keeper", "string", #"calculate="pulldata('pumps', 'keeper', 'name', /data/pump)""#),
      body: ask("pump", "note"))
    let world = try World(
      publishing: { _ in form }, media: ["pumps.csv": Bytes("name,keeper\nP1,School\nP2,Church\n")])
    try world.depot.publish(
      form, media: ["pumps.csv": Bytes("name,keeper\nP1,Clinic\nP2,Market\n")])
    try world.device.take(Filled("1", "<pump>P1</pump><keeper>School</keeper>"))
    try world.trip()
    let id = try world.depot.reports.all()[0].id
    #expect(try world.depot.reports.detail(of: id).flags == [])
    #expect(try changes(world, id, #"{"note": "a"}"#) == [#"note="a""#])
    #expect(try changes(world, id, #"{"pump": "P2"}"#) == [#"pump="P2""#, #"keeper="Church""#])
  }

  @Test(
    arguments: [
      (#"[{"place": "school", "photo": "s.jpg"}, {"place": "clinic"}]"#, ["tap.0.photo s.jpg"]),
      (#"[{"place": "school"}, {"place": "clinic"}]"#, ["tap.0.photo s.jpg"]),
      (
        #"[{"place": "clinic"}, {"place": "school"}, {"place": "market"}]"#,
        ["tap.1.photo s.jpg", "tap.2.photo m.jpg"]
      ),
      (
        #"[{"place": "new"}, {"place": "market"}, {"place": "school"}, {"place": "clinic"}]"#,
        ["tap.1.photo m.jpg", "tap.2.photo s.jpg"]
      ),
      (
        #"[{"place": "Market"}, {"place": "School"}, {"place": "clinic"}]"#,
        ["tap.0.photo m.jpg", "tap.1.photo s.jpg"]
      ),
      (#"[{"place": "School"}, {"place": "clinic"}]"#, nil),
    ] as [(String, [String]?)])
  func aFileStaysWithItsEntry(entries: String, photos: [String]?) throws {
    let form = xform(
      #"<tap jr:template=""><place/><photo/></tap>"#, model: bind("tap/photo", "binary"),
      body:
        #"<repeat nodeset="/data/tap">\#(ask("tap/place"))<upload ref="/data/tap/photo" mediatype="image/*"/></repeat>"#
    )
    let (world, id) = try world(
      form,
      "<tap><place>market</place><photo>m.jpg</photo></tap><tap><place>school</place><photo>s.jpg</photo></tap><tap><place>clinic</place></tap>",
      files: ["m.jpg", "s.jpg"])
    let refusal = failure { try changes(world, id, #"{"tap": \#(entries)}"#) }
    #expect((refusal != nil) == (photos == nil))
    let detail = try world.depot.reports.detail(of: id)
    let found = detail.photos.map { "\($0.photo.field ?? "") \($0.photo.name)" }.sorted()
    #expect(found == photos ?? ["tap.0.photo m.jpg", "tap.1.photo s.jpg"])
    for photo in detail.photos.map(\.photo) {
      let place = try #require(photo.field).split(separator: ".").map(String.init)
      #expect(detail.payload?.value(at: place) == photo.name.json)
    }
  }

  @Test func anEditStaysOnItsRetiredVersionOnADeviceThatNeverHadIt() throws {
    let (world, id) = try world(litres, "<people>2</people><litres>40</litres><double>80</double>")
    try world.depot.publish(xform("<note/>", body: ask("note"), version: "2"))
    _ = try world.depot.forms.retire("pump", version: 1, isConfirmed: true)
    #expect(try changes(world, id, #"{"note": "a"}"#) == [#"note="a""#])
    let second = try world.enrol("north")
    try world.trip(second)
    try second.change(id, #"{"people": 3}"#)
    #expect(try world.trip(second).tally.counts == [1, 0, 0, 0])
    #expect(
      try world.depot.payload(id)
        == json(#"{"people": 3, "litres": 60, "double": 120, "note": "a"}"#))
    // Another account has no report on it, and so is not sent its files.
    let retired = try #require(world.depot.forms.catalog().versions(of: "pump").first)
    #expect(try world.enrol("south").store.read { $0.logic(of: retired).obstacle } != nil)
  }

  @Test func aDryRunShowsTheChangesAndMakesNone() throws {
    let (world, id) = try world(litres, "<people>2</people><litres>40</litres><double>80</double>")
    let expected = try json(
      #"[{"field": "people", "from": 2, "to": 3}, {"field": "litres", "from": 40, "to": 60}, {"field": "double", "from": 80, "to": 120}]"#
    )
    for side in ["depot", "device"] {
      #expect(
        try world.scratch.satchel("\(side) amend \(id) --set people=3 --dry-run")["changes"]
          == expected)
    }
    try world.expectLevel(id)
    #expect(try world.depot.reports.detail(of: id).report.revision == 1)
  }

  @Test func aMarkIsForWhatShowLastGave() throws {
    let world = try World()
    let id = try world.device.add()
    try world.trip()
    try world.scratch.satchel("depot show \(id)")
    try world.device.change(id, #"{"flow": 4000}"#)
    try world.trip()
    #expect(failure { try world.depot.mark(id, as: .approved) }?.code == .reportConflict)
    try world.scratch.satchel("depot show \(id)")
    try world.scratch.satchel("depot amend \(id) --set flow=40")
    #expect(try world.depot.mark(id, as: .approved).marked == [id])
  }

  @Test func theOfficeMovesAReportToItsRightAssignment() throws {
    let world = try World.forPhones()
    for id in ["W-1", "W-2"] { try world.assign(id) }
    try world.assign("S-1", to: "south")
    try world.device.take(Filled("1", "<assignment>W-1</assignment><flow>4</flow>"))
    try world.trip()
    let id = try world.depot.reports.all()[0].id
    func move(to target: String, reason: String?) throws -> Amendment {
      try world.depot.amendments.amend(
        id, .edits([.set(field: "assignment", text: target)]), by: "clerk", reason: reason)
    }
    #expect(failure { try move(to: "W-2", reason: nil) } != nil)
    #expect(failure { try move(to: "S-1", reason: "Wrong row") }?.code == .assignmentChanged)
    #expect(
      failure { try world.device.change(id, #"{"assignment": "W-2"}"#) }?.code == .reportRejected)
    try world.device.drafts.discard(id)
    #expect(try move(to: "W-2", reason: "Wrong row").changes.map(\.field) == ["assignment"])
    #expect(
      try world.depot.assignments.all().list.filter(\.isOpen).map(\.assignment.id).sorted() == [
        "S-1", "W-1",
      ])
    try world.trip()
    try world.device.change(id, #"{"flow": 5}"#)
    #expect(try world.trip().tally.counts == [1, 0, 0, 0])
    #expect(try world.depot.reports.detail(of: id).report.assignmentID == "W-2")
    #expect(try world.depot.checker.check().faults == [])
  }
}
