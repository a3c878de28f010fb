import SatchelApp
import SatchelCore
import SatchelDepot
import SatchelDevice
import SatchelPlatform
import Testing

@testable import TestSupport

/// Every finalized form gets off its phone, and counts once.
@Suite(.failsOnHang) struct StrandedSubmissionTests {
  private let world: World

  init() throws { world = try World.forPhones() }

  private func flows() throws -> [JSONValue?] {
    try world.depot.reports.all().map { try world.depot.payload($0.id)?["flow"] }
  }

  @Test(
    .rule("P3"), arguments: [[0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]], [false, true])
  func editsInAnyOrderEndAsOneReportWithTheLastAnswers(order: [Int], hasTripsBetween: Bool) throws {
    for step in order {
      try world.device.take(
        Filled("\(step)", "<flow>\(step)</flow>", editing: step == 0 ? nil : "\(step - 1)"))
      if hasTripsBetween { try world.trip() }
    }
    try world.trip()
    #expect(try flows() == [2])
    #expect(try world.depot.decisions.waiting().list.isEmpty)
    #expect(try world.device.states().allSatisfy { $0 == .synced })
  }

  @Test(
    .rule("P7"), arguments: [[0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]],
    [[0, 0, 0], [0, 1, 0], [0, 1, 1]])
  func aVisitCountsOnceThoughAPersonAcceptsEachEditAsItComes(order: [Int], laptops: [Int]) throws {
    let devices = try [world.device, world.enrol("south")]
    for step in order {
      let device = devices[laptops[step]]
      try device.take(
        Filled("\(step)", "<flow>\(step)</flow>", editing: step == 0 ? nil : "\(step - 1)"))
      try world.trip(device)
      for waiting in try world.depot.decisions.waiting().list {
        _ = try world.depot.decisions.decide(
          waiting.operation.id, .accepted, by: "Office", reason: "Seen")
      }
      try world.trip(device)
    }
    let counted = try world.depot.reports.all().filter { $0.review != .void }
    #expect(try counted.map { try world.depot.payload($0.id)?["flow"] } == [2])
    #expect(try world.depot.checker.check().faults == [])
  }

  @Test(.rule("P4")) func theSameAnswersInOtherBytesAreARepeatOnAnyLaptop() throws {
    let filled = Filled("1")
    let copy = Filled(
      xml: Bytes(filled.xml.text.replacing("<data ", with: "\n<data submissionDate='2027' ")))
    try world.device.take(filled)
    #expect(try world.device.take(copy).change == .nothing)
    try world.trip()
    let other = try world.enrol("south")
    try other.take(copy)
    try world.trip(other)
    #expect(try flows() == [7])
    #expect(try world.depot.decisions.waiting().list.isEmpty)
  }

  @Test func aFinalizedFormReplacesADraftOfItself() throws {
    let folder = try world.scratch.folder("copy")
    try Filled("1", "<flow>6</flow>").save(as: "a", in: folder)
    _ = try world.device.collector().collect(from: [folder], isConfirmed: true)
    try world.trip()
    try world.device.take(Filled("1", "<flow>65</flow>"))
    try world.trip()
    #expect(try flows() == [65])
  }

  @Test func whatCollectWritesThatIsNotXMLIsTakenAndItsBytesKept() throws {
    let filled = Filled("1", "<note>a&#11;b &#55357;&#56397; &amp;#11;</note>")
    try world.device.take(filled)
    try world.trip()
    let detail = try world.depot.reports.detail(of: world.depot.reports.all()[0].id)
    #expect(detail.payload?["note"] == "a\u{b}b 👍 &#11;")
    #expect(try world.depot.reports.open(#require(detail.submission))?.allBytes() == filled.xml)
  }

  @Test func aFileThatIsAbsentEmptyOrCutOffIsNamedAndMissingUntilItComes() throws {
    let photo = try (projectFolder / "samples/photos/pump.jpg").bytes
    let answers = "<front>1.jpg</front><back>2.jpg</back>"
    let folder = try world.scratch.folder("phone")
    try Filled(
      "1", answers, files: [("1.jpg", Bytes(photo.prefix(photo.count / 2))), ("2.jpg", [])]
    ).save(
      as: "a", in: folder)
    _ = try world.device
    let run = try world.scratch.start("device collect phone --yes").finish()
    #expect(run.status == 3 && run.errors.contains("1.jpg, 2.jpg"))
    try world.trip()
    let id = try world.depot.reports.all()[0].id
    func missing() throws -> [Int] {
      try [
        world.depot.reports.all()[0].missingPhotoCount,
        world.depot.overview.status().missingPhotoCount,
      ]
    }
    #expect(try missing() == [2, 2])

    // The first comes whole by the same laptop, and after a correction the second by another.
    try world.device.take(Filled("1", answers, files: [("1.jpg", photo)]))
    try world.trip()
    _ = try world.depot.amend(id, patch: json(#"{"flow": 1}"#), by: "clerk")
    #expect(try missing() == [1, 1])
    let other = try world.enrol("south")
    try other.take(Filled("1", answers, files: [("2.jpg", Bytes("second"))]))
    try world.trip(other)
    #expect(try missing() == [0, 0])
    #expect(try world.depot.reports.detail(of: id).flags == [])
    try world.scratch.satchel("depot export --form pump --out t.csv --photos photos")
    try world.scratch.satchel("depot evidence \(id) --out package")
    for folder in ["photos", "package"] {
      #expect(
        Set(try (world.scratch.path / folder).files().map { try $0.bytes }).isSuperset(of: [
          photo, Bytes("second"),
        ]))
    }
  }

  @Test func aRefusedSubmissionLeavesNoFileBehind() throws {
    var filled = Filled("1", files: (0...1000).map { ("\($0).bin", Bytes("\($0)")) })
    filled.xml += [10]
    #expect(failure { try world.device.take(filled) }?.code == .limitExceeded)
    #expect(try (world.device.folder / "photos").files().isEmpty)
  }

  @Test func recoverSavesUnfinishedSubmissionsForAnotherLaptop() throws {
    try world.trip()
    try world.device.take(
      Filled("1", "<flow>7</flow><front>1.jpg</front>", files: [("1.jpg", [1, 2])]),
      isLastPart: false)
    let saved = world.scratch.path / "saved"
    _ = try world.depot.recovery.recover(
      deviceStore: world.snapshot(world.device.folder), draftsTo: saved)
    let other = try world.enrol("north")
    #expect(try other.collector().collect(from: [saved], isConfirmed: true).warnings.isEmpty)
    try world.trip(other)
    #expect(try flows() == [7])
  }

  @Test func aReportGoesByItsPersonAndItsName() throws {
    let folder = try world.scratch.folder("phone")
    try world.assign("A")
    let named = Filled("1", "<assignment>A</assignment>").xml.text.replacing(
      "<meta>", with: "<meta><instanceName>Well 7</instanceName>")
    try Filled(xml: Bytes(named)).save(as: "a", in: folder)
    _ = try world.device.collector(person: "Baraka").collect(from: [folder], isConfirmed: true)
    try world.trip()
    let id = try world.depot.reports.all()[0].id
    _ = try world.depot.amend(id, patch: json(#"{"flow": 1}"#), by: "clerk")
    let listed =
      try world.scratch.satchel("depot reports --filled-by baraka")["reports"]?.array ?? []
    #expect(listed.map { [$0["filledBy"], $0["name"]] } == [["Baraka", "Well 7"]])
    #expect(try world.scratch.satchel("depot reports --filled-by clerk")["reports"] == [])
    #expect(
      try world.scratch.satchel("depot progress --by filledBy")["rows"]?.array?.first?["filledBy"]
        == "Baraka")
    #expect(
      try [world.device.summary(id).filledBy, world.device.summary(id).name] == [
        "Baraka", "Well 7",
      ])
  }
}
