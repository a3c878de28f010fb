import SatchelDepot
import SatchelDevice
import SatchelForms
import SatchelPlatform
import SatchelQuestions
import SatchelStamps
import SatchelSync
import SatchelXForms
import Testing

@testable import TestSupport

/// Forms, review, settings, paging and the network. Only what an app can call is used, apart from
/// the scratch folder and the server.
@Suite(.failsOnHang) struct OfficeAPITests {
  private let scratch: Scratch
  private let stick: String
  private let depot: Depot
  private let device: Device

  init() async throws {
    scratch = try Scratch()
    stick = "\(try scratch.folder("stick"))"
    depot = try await Depot.create(
      in: "\(scratch.path)/depot", name: "Test", capabilities: [.xforms])
    let form = xform(
      #"<state/><flow/><tap jr:template=""><size/></tap>"#,
      model: """
        <itext><translation lang="English (en)"><text id="s"><value>**State**</value><value form="image">jr://images/a.png</value></text></translation>
        <translation lang="Kiswahili (sw)"><text id="s"><value>Hali</value></text></translation></itext>
        <bind nodeset="/data/state" required="true()"/><bind nodeset="/data/tap/size" type="int"/>
        <bind nodeset="/data/flow" type="int" relevant="/data/state = 'good'" constraint=". &lt; 9" jr:constraintMsg="Too much"/>
        """,
      body: """
        <select1 ref="/data/state"><label ref="jr:itext('s')"/><item><label>Good</label><value>good</value></item></select1>
        <input ref="/data/flow"><label>Flow</label></input>
        <repeat nodeset="/data/tap"><input ref="/data/tap/size"><label>Size</label></input></repeat>
        """)
    try scratch.file("media/a.png", [1, 2, 3])
    try await depot.addForm(
      contentsOf: "\(scratch.file("form.xml", form))", mediaFolder: "\(scratch.path)/media")
    let invite = "\(scratch.path)/a.invite"
    device = try await Device.enrol(
      in: "\(scratch.path)/device", invite: invite,
      code: depot.writeInvite(for: "north", to: invite).secretCode,
      capabilities: [.xforms])
  }

  @discardableResult
  private func add() async throws -> ReportID {
    let id = try await device.startReport(on: .form("pump"))
    try await device.answer(id, with: ["state": "good"])
    try await device.complete(id)
    return id
  }

  private func trip() async throws {
    try await device.export(to: stick)
    try await depot.importBundles(from: [stick])
    try await device.receive(from: stick)
  }

  @Test func anAppDrawsAnXFormFromItsQuestions() async throws {
    let id = try await device.startReport(on: .form("pump"))
    func asked(in language: String? = nil) async throws -> [Question] {
      try required(await device.questions(of: id, language: language)).flatMap(\.children)
    }
    let first = try await asked()
    #expect(first.map(\.kind) == [.selectOne, .repeating])
    #expect(
      [first[0].label, first[0].choices[0].label] + first[0].media == ["State", "Good", "a.png"])
    #expect(first[0].isRequired && !first[0].faults.isEmpty)
    #expect(try await asked(in: "sw")[0].label == "Hali")
    #expect(try await device.contents(ofFormFile: "a.png", for: id) == [1, 2, 3])

    try await device.answer(id, at: first[0].path, with: "good")
    try await device.answer(id, at: ["flow"], with: 12)
    try await device.answer(
      id, at: first[1].path, with: .array(#require(first[1].answer?.array) + [[:]]))
    let gap = await rejection {
      try await device.answer(id, at: ["tap", "5", "size"], with: 1)
    }
    #expect(gap?.code == .inputInvalid)
    let second = try await asked()
    #expect(second[1].faults == ["Too much"])
    try await device.answer(id, at: second[2].children[0].children[0].path, with: 3)
    try await device.answer(id, at: ["flow"], with: nil)
    try await device.complete(id)
    try await trip()
    #expect(try await depot.detail(of: id).payload == ["state": "good", "tap": [["size": 3]]])
  }

  @Test func anAppThatLacksTheCapabilityIsToldSo() async throws {
    let id = try await device.startReport(on: .form("pump"))
    let plain = try await Device.open("\(scratch.path)/device")
    let error = await rejection { try await plain.questions(of: id) }
    #expect(error?.code == .schemaUnsupported)
  }

  @Test func anAppHasTheLedgerTimeStamped() async throws {
    let authority = try TimeStampAuthority(in: scratch)
    try scratch.file("q.tsq", await depot.requestStamp())
    try authority.answer("q.tsq", as: "r.tsr")
    let reply = try (scratch.path / "r.tsr").bytes
    let time = try await depot.addStamp(reply)
    #expect(try scratch.satchel("depot status").get("lastStamp") == time)
    let error = await rejection {
      try await depot.addStamp(Array(reply.dropLast()))
    }
    #expect(error?.code == .inputInvalid)
  }

  @Test func aReportIsSentBackOnlyAsItWasShown() async throws {
    let id = try await add()
    try await trip()
    let shown = try await depot.reports()[0]
    try await depot.mark(shown, as: .returned, by: "clerk", reason: "Look again")
    try await trip()
    #expect(try await device.reports()[0].returned?.reason == "Look again")
    try await depot.amend(id, with: ["flow": 1], by: "clerk")
    let error = await rejection {
      try await depot.mark(shown, as: .approved, by: "clerk")
    }
    #expect(error?.code == .reportConflict)
  }

  @Test func pagesCoverEveryReportOnce() async throws {
    for _ in 0..<5 { try await add() }
    try await trip()
    var paged: [DepotReport] = []
    while case let page = try await depot.reports(after: paged.last, limit: 2), !page.isEmpty {
      try #require(page.count <= 2)
      paged += page
    }
    #expect(try await paged.map(\.id) == depot.reports().map(\.id))

    let all = try await device.reports().map(\.id)
    let oldest = try await device.reports(after: nil, limit: 3)
    let newest = try await device.newestReports(limit: 3)
    let added = try await add()
    #expect(
      try await (oldest + device.reports(after: oldest.last, limit: 9)).map(\.id) == all + [added])
    #expect(
      try await (newest + device.newestReports(after: newest.last, limit: 9)).map(\.id)
        == all.reversed())
  }

  @Test func flaggedReportsCanBeListed() async throws {
    try await add()
    try DeviceEngine(opening: scratch.path / "device").equipped(with: [.xforms])
      .take(Filled("one", "<state>good</state><flow>50</flow>"))
    try await trip()
    var filter = ReportFilter()
    filter.onlyFlagged = true
    let flagged = try await depot.reports(matching: filter, after: nil, limit: 9)
    try #require(flagged.count == 1)
    #expect(try await depot.detail(of: flagged[0].id).flags.map(\.field) == ["flow"])
  }

  @Test func settingsAndWorkCrossANetwork() async throws {
    let refusal = await rejection {
      try await depot.changeSettings(["quietDays": "3", "retentionDays": "1k"])
    }
    #expect(refusal?.code == .inputInvalid)
    try await depot.changeSettings(["retentionDays": "60", "storageFloorBytes": "1 kB"])
    #expect(try await depot.settings().quietDays == 21)

    try await add()
    #expect(try await device.sync(with: Connection.unanswered().url).setback?.code == .syncOffline)
    let server = try Server("depot", in: scratch, ["--sync", "127.0.0.1:0"])
    #expect(try await device.sync(with: server.syncUrl).setback == nil)
    #expect(try await device.reports().map(\.state) == [.synced])
    #expect(try await device.settings() == depot.settings())
    #expect(try await device.settings().retentionDays == 60)
    withExtendedLifetime(server) {}
  }
}
