import SatchelCore
import SatchelDepot
import SatchelDevice
import SatchelPlatform
import Testing

@testable import TestSupport

@Suite(.failsOnHang) struct OfficeTests {
  private static let form = """
    {"id": "pump", "version": 1, "location": "place", "schema": {"properties": {"note": {"title": "Note"}, "flow": {"type": "number"},
     "state": {"oneOf": [{"const": "ok", "title": "Très bien"}, {"const": "ko", "title": "Broken"}]},
     "place": {"properties": {"lat": {}, "lon": {}}}}}}
    """
  private let world: World

  init() throws { world = try World(form: Self.form) }

  private func notes(
    order: AnswerTable.Order = .init(.answer("note"), isDescending: false),
    _ change: (inout ReportFilter) -> Void = { _ in }
  )
    throws -> [String]
  {
    var filter = ReportFilter()
    change(&filter)
    return try world.depot.office().rows(filter, order: order, limit: 99).map {
      $0.answer(to: "note")
    }
  }

  private func add(_ answers: String...) throws {
    for text in answers { try world.device.add(text) }
    try world.trip()
  }

  @Test func searchFindsWhatTheScreenShowsWhateverTheCaseOrAccents() throws {
    let texts = [
      "Forêt Basse", "ΠΗΓΉ", "Колодец", "مَدْرَسَة", "水泵坏了", "Straße", "O'Neil's \"well\"", "Łódź",
    ]
    for text in texts { try world.device.add(JSONValue.record(["note": text]).description) }
    try add(#"{"note": "labelled", "state": "ok"}"#)
    let searches = [
      "BASSE fore", "πηγη", "колод", "مدرسة", "泵坏", "STRASSE", "o'neil \"well", "lodz",
    ]
    for (typed, text) in zip(searches, texts) {
      #expect(try notes { $0.text = typed } == [text], "\(typed)")
    }
    #expect(try notes { $0.text = "tres BIEN" } == ["labelled"])
    for typed in ["note", "foret OR lodz", "NEAR(a b)", "*", "\"", "text: foret", "-"] {
      #expect(try notes { $0.text = typed } == [], "\(typed)")
    }
  }

  @Test func sortingAndCountingFollowCorrectionsAndErasuresAmongManyReports() throws {
    let reports = (0..<600).map {
      NewReport(
        .form("pump"), edits: [.patch(["note": "secret \($0).".json, "flow": ($0 % 300).json])])
    }
    let ids = try world.device.adder.add(reports).added.map(\.reportID)
    try world.trip()
    let byFlow = AnswerTable.Order(.answer("flow"), isDescending: true)
    #expect(try Set(notes(order: byFlow).prefix(2)) == ["secret 299.", "secret 599."])

    _ = try world.depot.amend(ids[5], patch: ["flow": 1000], by: "clerk")
    _ = try world.depot.erase(ids[299])
    #expect(try world.scratch.files(in: world.depot.folder, holding: ["secret 299."]) == [])
    #expect(try notes(order: byFlow).prefix(2) == ["secret 5.", "secret 599."])
    let flows = try summary(of: "flow")
    #expect(flows.answered == 599 && flows.spread?.maximum == 1000)
  }

  @Test func numbersSortAsNumbersAndUnansweredRowsComeLast() throws {
    try add(
      #"{"note": "ten", "flow": 10}"#, #"{"note": "none"}"#, #"{"note": "Nine", "flow": 9.5}"#,
      #"{"note": "élan", "flow": -1}"#)
    #expect(
      try notes(order: .init(.answer("flow"), isDescending: false)) == [
        "élan", "Nine", "ten", "none",
      ])
    #expect(
      try notes(order: .init(.answer("flow"), isDescending: true)) == [
        "ten", "Nine", "élan", "none",
      ])
    #expect(try notes() == ["élan", "Nine", "none", "ten"])
    #expect(
      try notes(order: .init(.answer("'); DROP TABLE reports; --"), isDescending: false)).count == 4
    )
  }

  @Test func moreReportsThanOneThreadTakesAreEachIndexedOnce() throws {
    let forger = try Forger(world, as: world.device)
    let lines = try (1000..<1450).map {
      try forger.signed(forger.operation(#"{"note": "\#($0)"}"#).line())
    }
    _ = try world.depot.importer.importBundles(under: [forger.bundle(lines: lines)])
    let rows = try world.depot.office().rows(
      ReportFilter(), order: .init(.answer("note"), isDescending: false), limit: 999)
    #expect(rows.map { $0.answer(to: "note") } == (1000..<1450).map(String.init))
  }

  private func summary(of field: String) throws -> AnswerSummary {
    let office = try world.depot.office()
    return try office.summaries(
      of: [office.columns(of: "pump").column(named: field)], ReportFilter())[0].all
  }

  @Test func answersAreCountedUnderTheirLabels() throws {
    try add(#"{"state": "ko"}"#, #"{"state": "ok"}"#, #"{"state": "ko"}"#, "{}")
    #expect(
      try summary(of: "state").counts.map { "\($0.label) \($0.count)" } == [
        "Très bien 1", "Broken 2",
      ])
    #expect(
      try world.depot.office().columns(of: "pump").map(\.label) == [
        "Note", "flow", "state", "place",
      ])
  }

  @Test func progressAndFiltersFollowThePlan() throws {
    let today = world.depotClock.now().day.daysSince1970
    let rows = [
      ("A", "Forêt", -1), ("B", "FORÊT", -1), ("C", "Hill", 0), ("D", "Hill", -9), ("E", "", -1),
    ].map { id, district, days in
      Assignment(
        id: id, account: "north", formID: "pump", due: CalendarDay(daysSince1970: today + days),
        details: ["district": district.json])
    }
    _ = try world.depot.assignments.save(Rows(rows))
    try world.device.add(#"{"note": "a"}"#, assignment: "A")
    try add(#"{"note": "free"}"#)
    _ = try world.depot.assignments.assign("D", to: nil)
    func progress() throws -> [String] {
      try world.depot.office().progress(by: "District").map {
        "\($0.value.matchKey) \($0.planned) \($0.done) \($0.overdue)"
      }
    }
    #expect(try progress() == ["forêt 2 1 1", "hill 1 0 0", " 1 0 1"])
    #expect(try notes { $0.plan = [("district", "forêt")] } == ["a"])
    try world.assign("A", details: #"{"district": "Hill"}"#)
    #expect(try notes { $0.plan = [("district", "forêt")] } == [])
    #expect(try notes { $0.text = "hill" } == ["a"])
    #expect(
      failure { try notes { $0.plan = [("distrct", "Hill")] } }?.message.contains("district")
        == true)
  }

  @Test func anIndexedAssignmentIsDoneAndOpenAgainAsItsReportComesAndIsVoided() throws {
    try world.assign("A", details: #"{"district": "Hill"}"#)
    func done() throws -> [Int] {
      let office = try world.depot.office(indexingFor: .zero)
      return try [nil, "account", "district"].map { try office.progress(by: $0).sum.done }
    }
    #expect(try done() == [0, 0, 0])
    try world.trip()
    let id = try world.device.add("{}", assignment: "A")
    try world.trip()
    #expect(try done() == [1, 1, 1])
    _ = try world.depot.mark(id, as: .void)
    #expect(try done() == [0, 0, 0])
  }

  @Test func theIndexIsMadeAgainWhenItIsDamagedOrTheDepotIsPutBack() throws {
    try add(#"{"note": "first"}"#)
    let earlier = try world.snapshot(world.depot.folder)
    try add(#"{"note": "second"}"#)
    #expect(try notes() == ["first", "second"])
    let index = world.depot.folder / "index.sqlite"
    try index.copy(to: earlier / "index.sqlite")
    try index.zero(4096..<40_000)
    #expect(try notes() == ["first", "second"])
    try index.put(Bytes("not a database"))
    #expect(try notes() == ["first", "second"])
    world.depot = try world.open(depot: earlier)
    #expect(try notes() == ["first"])
  }

  @Test func markingAllThatFitTakesNothingThatCameSinceTheListWasShown() throws {
    try add(#"{"note": "seen"}"#)
    let position = try world.depot.office().position
    #expect(try world.depot.office().reports(ReportFilter(), seenAt: position).count == 1)
    try add(#"{"note": "unseen"}"#)
    #expect(
      failure { try world.depot.office().reports(ReportFilter(), seenAt: position) }?.code
        == .reportConflict)
  }

  @Test func theMapGathersNearPointsAndKeepsOpenOnesApart() throws {
    try world.assign("A", details: #"{"lat": "-1.5", "lon": "36,8"}"#)
    try world.assign("B", details: #"{"gps": "10 20"}"#)
    try world.device.add(assignment: "B")
    try add(#"{"place": {"lat": 10.001, "lon": 20.001}}"#, #"{"place": {"lat": 95, "lon": 0}}"#)
    let spots = try world.depot.office().spots(
      ReportFilter(), in: MapView(.earth, cellHeight: 1, cellWidth: 1))
    #expect(
      spots.map { "\($0.isPlanned) \($0.count) \($0.latitude) \($0.longitude)" } == [
        "false 2 10000500 20000500", "true 1 -1500000 36800000",
      ])
  }

  @Test func anInspectorWhoWasNeverHeardFromIsQuiet() throws {
    _ = try world.invite("south")
    _ = try world.invite("office", role: .supervisor)
    try add("{}")
    #expect(try world.depot.overview.status().neverHeard == ["south"])
  }
}
