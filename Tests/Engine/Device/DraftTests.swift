import SatchelCore
import SatchelDevice
import SatchelFormat
import SatchelPlatform
import Testing

@testable import TestSupport

@Suite(.failsOnHang) struct DraftTests {
  @Test(.rule("D1")) func everyEditIsSavedAtOnceWithItsStep() throws {
    let world = try World()
    let id = try world.device.drafts.start(.form("pump"))
    try world.device.drafts.answer(id, edits: [.set(field: "flow", text: "-4")], step: 2)
    // A copy of the folder, with the store still open, is what a kill leaves.
    let detail = try world.open(device: world.snapshot(world.device.folder)).reports.show(id)
    #expect(detail.draft?.step == 2)
    #expect(try detail.content.payload == json(#"{"flow": -4}"#))
    #expect(try world.device.exporter.export(to: world.stick).operations == 0)
  }

  @Test(.rule("D2")) func completingNamesEveryFaultyFieldAndKeepsTheDraft() throws {
    let world = try World()
    let id = try world.device.drafts.start(.form("pump"))
    try world.device.drafts.answer(id, edits: [.patch(json(#"{"flow": -4, "note": 1}"#))])
    #expect(
      failure { try world.device.drafts.complete(id) }?.faults.map(\.field) == [
        "condition", "flow", "note",
      ])
    #expect(try world.device.states() == [.draft])
  }

  @Test(.rule("D2")) func aSaveThatFailedIsNeverConfirmed() throws {
    let world = try World()
    let id = try world.device.drafts.start(.form("pump"))
    try world.device.drafts.answer(id, edits: [.set(field: "condition", text: "good")])
    #expect(
      failure {
        try world.open(device: world.device.folder) { $0.files = FaultyDisk(atStep: 0) }.drafts
          .complete(
            id)
      }?.code == .diskFull)
    #expect(try world.device.states() == [.draft])
    #expect(try world.device.reports.show(id).history.isEmpty)
  }

  @Test(.rule("D3")) func anAssignmentTakesNoSecondReportUntilTheFirstIsConfirmed() throws {
    let world = try World()
    try world.assign("A", details: #"{"serial number": "007"}"#)
    let id = try world.device.add(assignment: "A")
    #expect(try world.device.reports.show(id).content.payload["serial"] == .string("007"))
    #expect(failure { try world.device.drafts.start(.assignment("A")) }?.code == .assignmentTaken)
    try world.trip()
    #expect(failure { try world.device.drafts.start(.assignment("A")) } == nil)
  }

  @Test(.rule("D4")) func anAmendmentBuildsOnTheNewestUnansweredWriteOrElseTheHead() throws {
    let world = try World()
    let id = try world.device.add()
    let second = try world.device.change(id, #"{"flow": 1}"#)
    try world.device.change(id, #"{"flow": 2}"#)
    #expect(try world.device.reports.show(id).history.last?.operation.base?.id == second)
    #expect(try world.trip().tally.counts == [3, 0, 0, 0])
    let office = try world.depot.amend(id, patch: json(#"{"note": "office"}"#), by: "clerk")
      .operationID
    try world.trip()
    try world.device.change(id, #"{"flow": 3}"#)
    let newest = try #require(world.device.reports.show(id).history.last).operation
    #expect(newest.base?.id == office)
    #expect(newest.payload["note"] == .string("office"))
  }

  @Test(.rule("D4")) func aConcedeIsNeverABaseAndAConflictIsNotAmended() throws {
    let world = try World()
    let id = try world.conflict()
    #expect(failure { try world.device.drafts.amend(id) }?.code == .wrongState)
    _ = try world.device.conflicts.resolve(id, .acceptDepot)
    try world.device.change(id, #"{"flow": 9}"#)
    #expect(try world.trip().tally.counts == [2, 0, 0, 0])
    #expect(
      try world.depot.payload(id) == json(#"{"condition": "good", "flow": 9, "note": "office"}"#))
  }

  @Test func discardingADraftKeepsWhatWasCompletedAndItsPhotos() throws {
    let world = try World()
    let device = try world.device
    let kept = try world.photo()
    let old = try device.add(photos: [kept])
    let new = try device.drafts.start(.form("pump"))
    try device.drafts.amend(old)
    _ = try device.attachments.detach(kept.path.name, from: old)
    _ = try device.attachments.attach([kept, world.photo()], to: new)
    for id in [old, new] { try device.drafts.discard(id) }
    #expect(try device.reports.all().map(\.id) == [old])
    #expect(try device.reports.show(old).content.photos.count == 1)
    #expect(try (device.folder / "photos").files().map { try $0.bytes } == [kept.path.bytes])
    #expect(failure { try device.drafts.discard(old) }?.code == .wrongState)
  }

  @Test func aBatchIsAddedWholeOrNotAtAllAndNamesEveryFaultyLine() throws {
    let world = try World()
    let good =
      #"{"form": "pump", "answers": {"condition": "good"}, "photos": ["\#(try world.photo().path.name)"]}"#
    let lines = [
      good, #"{"form": "pump", "answers": {}}"#, "", #"{"form": "pmup", "answers": {}}"#,
    ]
    let error = failure {
      try world.device.adder.add(
        NewReport.batch(saved: Bytes(lines.joined(separator: "\n")), in: world.scratch.path))
    }
    #expect(error?.faults.map(\.field) == ["line 2", "line 4"])
    #expect(try world.device.reports.all().isEmpty)
    #expect(try (world.device.folder / "photos").files().isEmpty)
  }

  @Test(.rule("D8")) func anOutdatedDeviceStartsNothingButItsWaitingReportsAreAccepted() throws {
    let world = try World()
    try world.trip()
    try world.device.add()
    let draft = try world.device.drafts.start(.form("pump"))
    #expect(try world.depot.settings.warnings(on: world.depot.settings.current()).isEmpty)
    let settings = try world.depot.settings.set("minSupportedAppVersion", to: "99.0")
    #expect(world.depot.settings.warnings(on: settings).map(\.code) == [.needsUpdate])
    _ = try world.depot.receipts.write(to: world.stick)
    _ = try world.device.receiver.receive(from: [world.stick])
    #expect(
      failure { try world.device.drafts.start(.form("pump")) }?.code == .appVersionUnsupported)
    #expect(failure { try world.device.add() }?.code == .appVersionUnsupported)
    try world.device.drafts.answer(draft, edits: [.set(field: "condition", text: "good")])
    _ = try world.device.drafts.complete(draft)
    #expect(try world.trip().tally.accepted == 2)
    #expect(try world.depot.flags(world.device) == ["OUTDATED"])
  }

  @Test(.rule("D10")) func twoAccountsSeeNothingOfEachOther() throws {
    let world = try World()
    try world.assign("A", to: "south")
    let north = try world.device
    let south = try world.enrol("south")
    try south.add(#"{"condition": "good", "note": "only for the south"}"#, assignment: "A")
    for device in [north, south] { _ = try device.exporter.export(to: world.stick) }
    _ = try world.depot.importer.importBundles(under: [world.stick])
    for device in [north, south] {
      #expect(try device.receiver.receive(from: [world.stick]).receiptCount == 1)
    }
    #expect(try north.reports.all().isEmpty)
    #expect(try north.assignments.all().isEmpty)
    #expect(try south.states() == [.synced])
    #expect(try north.folder.filesContaining(Bytes("only for the south")) == [])
  }

  @Test func anInviteCodeForgivesTypingButNotAWrongCode() throws {
    let world = try World()
    #expect(try InviteCode(typed: " o1il 2xwb–hn4r 7k3m\n").description == "0111-2XWB-HN4R-7K3M")
    let invite = try world.invite("north")
    let folder = world.unique("device")
    #expect(
      failure {
        try DeviceCreator(in: folder).enrol(
          invite: invite.path, code: InviteCode(random: world.random.bytes))
      }?.code == .codeIncorrect)
    #expect(!disk.exists(folder))
    #expect(
      try world.depot.folder.filesContaining(Bytes(world.enrol(invite).enrolment.invite.token))
        == [])
  }
}
