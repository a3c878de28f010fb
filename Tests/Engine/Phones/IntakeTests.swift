import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelDevice
import SatchelPlatform
import SatchelTables
import Testing

@testable import TestSupport

@Suite(.failsOnHang) struct IntakeTests {
  private let front = (name: "a.jpg", content: Bytes("front"))
  private let back = (name: "b.jpg", content: Bytes("back"))
  private let pictures = "<flow>7</flow><front>a.jpg</front><back>b.jpg</back>"

  @Test(.rule("P2")) func itsXMLTravelsByteForByteAndIsNoPhoto() throws {
    let world = try World.forPhones()
    try world.assign("A")
    let large = (name: "b.jpg", content: world.random.bytes(60_000_000))
    let filled = Filled(
      "1", "<assignment>A</assignment>" + pictures, files: [front, large, ("audit.csv", [])])
    let id = try world.device.take(filled).record.reportID
    let tally = try world.trip().tally
    #expect(tally.counts == [1, 0, 0, 0])
    #expect(tally.photosStored == 3)
    try world.expectLevel(id)
    let detail = try world.depot.reports.show(id)
    #expect(
      detail.payload?.description == #"{"assignment":"A","flow":7,"front":"a.jpg","back":"b.jpg"}"#)
    #expect(detail.report.assignmentID == "A")
    #expect(detail.flags == [])
    #expect(
      detail.photos.map { "\($0.photo.name) \($0.photo.field ?? "-") \($0.photo.size)" } == [
        "a.jpg front 5", "b.jpg back 60000000", "audit.csv - 0",
      ])
    #expect(try world.depot.reports.open(#require(detail.submission))?.allBytes() == filled.xml)
    #expect(detail.history[0].signer.contains("for a phone"))
    #expect(try world.device.checker.check().faults + world.depot.checker.check().faults == [])
  }

  @Test(.rule("P3")) func theSameBytesChangeNothingEvenAfterCleanUp() throws {
    let world = try World.forPhones()
    let filled = Filled("1", pictures, files: [front, back])
    let id = try world.device.take(filled).record.reportID
    #expect(try world.device.take(filled).change == .nothing)
    try world.trip()
    #expect(try world.device.cleanup.removeAllSynced(isConfirmed: true).reports == 1)
    let again = try world.device.take(filled)
    #expect(again.change == .nothing)
    #expect(again.record.reportID == id)
    #expect(try world.device.states() == [])
  }

  @Test(arguments: [false, true]) func lateFilesMakeARevisionOnWhatThisDeviceSigned(isEdited: Bool)
    throws
  {
    let world = try World.forPhones()
    let id = try world.device.take(Filled("1", pictures, files: [front])).record.reportID
    try world.trip()
    #expect(try world.depot.reports.show(id).flags.map(\.field) == ["back"])
    if isEdited { _ = try world.depot.amend(id, patch: json(#"{"flow": 8}"#), by: "clerk") }
    try world.trip()
    _ = try world.device.cleanup.removeAllSynced(isConfirmed: true)
    #expect(try world.device.take(Filled("1", pictures, files: [back])).change == .signed)
    try world.trip()
    #expect(
      try world.depot.verdicts(id).last
        == (isEdited ? .conflict(.reportConflict) : .accepted(revision: 2)))
    #expect(try world.depot.payload(id)?["flow"] == (isEdited ? 8 : 7))
    if isEdited {
      #expect(try world.device.reports.show(id).headPayload?["flow"] == 8)
      _ = try world.device.conflicts.resolve(id, .merge([.set(field: "flow", text: "8")]))
      try world.trip()
    }
    try world.expectLevel(id)
    #expect(try world.depot.reports.show(id).photos.map(\.photo.name) == ["a.jpg", "b.jpg"])
    #expect(try world.depot.reports.show(id).flags == [])
  }

  @Test func oneThatNeverFinishedWaitsUntilAPersonSendsItOn() throws {
    let world = try World.forPhones()
    #expect(
      try world.device.take(Filled("1", pictures, files: [front]), isLastPart: false).change
        == .unfinished)
    _ = try world.device.cleanup.removeAllSynced(isConfirmed: true)
    #expect(try world.device.overview.status().warnings.map(\.code).contains(.submissionLeft))
    #expect(try world.trip().tally.counts == [0, 0, 0, 0])
    let id = try world.device.submissions.sendOn(nil)[0].reportID
    try world.trip()
    #expect(try world.device.states() == [.synced])
    #expect(try world.depot.reports.show(id).report.missingPhotoCount == 1)
    #expect(try world.depot.reports.show(id).photos.map(\.photo.name) == ["a.jpg"])
    #expect(try world.device.submissions.unfinished().isEmpty)
  }

  @Test(.rule("P4")) func aSecondDevicesCopyIsConfirmedAndCountedOnce() throws {
    let world = try World.forPhones()
    try world.assign("A")
    let south = try world.enrol("south")
    let answers = "<assignment>A</assignment>" + pictures
    let first = try world.device.take(Filled("1", answers, files: [front])).record.reportID
    let second = try south.take(Filled("1", answers, files: [front, back])).record.reportID
    try world.trip()
    #expect(try world.trip(south).tally.counts == [0, 0, 0, 1])
    try world.trip()
    #expect(
      try south.reports.all().map { "\($0.id) \($0.state)" } == ["\(second) \(ReportState.synced)"])
    #expect(try world.device.reports.all().map(\.id) == [first])
    #expect(try world.depot.reports.all().map(\.id) == [first])
    let detail = try world.depot.reports.show(first)
    #expect(detail.duplicates == [second])
    #expect(detail.photos.map(\.photo.name) == ["a.jpg", "b.jpg"])
    #expect(
      try world.depot.tables.export(of: "pump", as: ExportFormat.csv, to: world.unique("a.csv"))
        .rowCount == 1)
    #expect(try world.depot.checker.check().faults == [])
  }

  @Test(.rule("P4")) func anEditThatIsOnlyProposedToADuplicateLendsNoFilesToAnotherReport() throws {
    let world = try World.forPhones()
    let (south, west) = try (world.enrol("south"), world.enrol("west"))
    let visit = Filled("1", pictures, files: [front])
    let edit = Filled("2", "<flow>8</flow>", editing: "1")
    try world.device.take(visit)
    try world.trip()
    try south.take(visit)
    try south.take(edit)
    try world.trip(south)
    let orphan = try west.take(edit).record.reportID
    try world.trip(west)
    let proposal = try #require(world.depot.reports.show(orphan).proposals.first).item
    _ = try world.depot.decisions.decide(proposal.id, .accepted, by: "clerk", reason: "It is right")
    #expect(try world.depot.payload(orphan)?["flow"] == 8)
    #expect(try world.depot.reports.show(orphan).photos.isEmpty)
  }

  @Test func aCopyThatCameFirstFromTheWrongAccountNeedsNobodyOnceTheRightOneHasCome() throws {
    let world = try World.forPhones()
    try world.assign("A")
    let south = try world.enrol("south")
    let filled = Filled("1", "<assignment>A</assignment>")
    try south.take(filled)
    let id = try world.device.take(filled).record.reportID
    #expect(try world.trip(south).tally.counts == [0, 1, 0, 0])
    try world.trip()
    try world.trip(south)
    #expect(try world.depot.decisions.waiting().list.isEmpty)
    #expect(try south.states() == [.synced])
    #expect(try world.depot.reports.all().map(\.id) == [id])
  }

  @Test(arguments: [false, true]) func otherBytesForAnInstanceWaitForAPerson(byAnotherDevice: Bool)
    throws
  {
    let world = try World.forPhones()
    let device = try byAnotherDevice ? world.enrol("south") : world.device
    let first = try world.device.take(Filled("1")).record.reportID
    try world.trip()
    let second = try device.take(Filled("1", "<flow>9</flow>")).record.reportID
    #expect(try world.trip(device).tally.counts == [0, 1, 0, 0])
    #expect(try world.depot.payload(first)?["flow"] == 7)
    let proposal = try #require(world.depot.reports.show(second).proposals.first).item
    #expect(try world.depot.reports.show(second).reasons[proposal.id]?.count == 1)
    _ = try world.depot.decisions.decide(proposal.id, .accepted, by: "clerk", reason: "It is right")
    #expect(try world.depot.payload(second)?["flow"] == 9)
  }

  @Test func anEditBuildsOnWhatItNamesAndKeepsItsFiles() throws {
    let world = try World.forPhones()
    let id = try world.device.take(Filled("1", pictures, files: [front, back])).record.reportID
    #expect(
      try world.device.take(Filled("2", "<flow>8</flow><front>a.jpg</front>", editing: "1")).record
        .reportID == id)
    try world.device.take(Filled("3", "<flow>9</flow>", editing: "1"))
    try world.trip()
    #expect(
      try world.depot.verdicts(id) == [
        .accepted(revision: 1), .accepted(revision: 2), .conflict(.reportConflict),
      ])
    #expect(try world.depot.reports.show(id).photos.map(\.photo.name) == ["a.jpg"])
    let orphan = try world.device.take(Filled("5", editing: "4")).record.reportID
    try world.trip()
    #expect(try world.depot.verdicts(orphan) == [.conflict(.submissionHeld)])
  }

  @Test(.rule("P5")) func whatFailsACheckIsCarriedAndPutBeforeAPerson() throws {
    let world = try World.forPhones()
    let device = try world.device
    let flagged = try device.take(Filled("1", "<flow>700</flow>")).record.reportID
    let faulty = [
      Filled("2", "<flow>plenty</flow>"), Filled("3", "<assignment>nowhere</assignment>"),
      Filled("4", "<assignment>\(String(repeating: "x", count: 1_100_000))</assignment>"),
    ]
    let held = try faulty.map { try device.take($0).record.reportID }
    #expect(try world.trip().tally.counts == [1, 3, 0, 0])
    #expect(try world.depot.reports.show(flagged).flags.map(\.field) == ["flow"])
    #expect(try Set(world.depot.decisions.waiting().list.map(\.operation.reportID)) == Set(held))
    for (id, filled) in zip(held, faulty) {
      #expect(
        try world.depot.reports.open(#require(world.depot.reports.show(id).submission))?.allBytes()
          == filled.xml)
    }
  }

  @Test func answersAreReadByTheVersionThatTheXMLNames() throws {
    let world = try World.forPhones()
    let device = try world.device
    let newer = Filled("1", version: "2.03")
    #expect(failure { try device.take(newer) }?.code == .schemaUnsupported)
    let text = phoneForm(version: "2.03").text.replacing(
      #"type="int" constraint=". &lt;= 100""#, with: "")
    try world.depot.publish(Bytes(text))
    try world.trip()
    let ids = try [newer, Filled("2")].map { try device.take($0).record.reportID }
    #expect(try ids.map { try device.reports.show($0).payload["flow"] } == ["7", 7])
  }

  @Test(arguments: [
    (#"<submission action="https://elsewhere.example/submission" method="post"/>"#, "action"),
    (
      #"<submission xmlns:orx="http://openrosa.org/xforms" orx:auto-delete="true"/>"#, "auto-delete"
    ),
    (#"<submission base64RsaPublicKey="AAAA"/>"#, "base64RsaPublicKey"),
  ]) func aFormThatWouldStrandWorkIsNamedWhenItIsAdded(model: String, cause: String) throws {
    let world = try World.forPhones()
    defer { withExtendedLifetime(world) {} }
    let warnings = try world.depot.publish(phoneForm(version: "2", model: model))
      .warnings
    #expect(warnings.count { $0.code == .notForPhones && $0.message.contains(cause) } == 1)
  }
}
