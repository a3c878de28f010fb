import SatchelApp
import SatchelCore
import SatchelDepot
import SatchelDevice
import SatchelPlatform
import Testing

@testable import TestSupport

@Suite(.failsOnHang) struct CollectTests {
  private static let project = "phone/Android/data/org.odk.collect.android/files/projects/made-up"

  /// Three finalized forms and four drafts. The newest rows are still in the WAL, as on a phone that is in use.
  private func phone(in world: World) throws -> Path {
    let project = try world.scratch.folder(Self.project)
    let states = [
      "complete", "submissionFailed", "submitted", "incomplete", "invalid", "valid", "newEdit",
    ]
    for state in states {
      try Filled(
        state, "<front>a.jpg</front>", files: [("a.jpg", Bytes(state)), (".DS_Store", [1])]
      ).save(as: "Pump \(state)", in: project)
    }
    try world.scratch.file("\(Self.project)/forms/blank.xml", phoneForm(version: "0"))
    let rows =
      states.map { "('Pump \($0)/Pump \($0).xml', '\($0)', NULL)" } + [
        "('gone/gone.xml', 'submitted', 1)"
      ]
    try world.scratch.shell(
      """
      mkdir \(project)/metadata && sqlite3 live.db "PRAGMA journal_mode = WAL" \
        "CREATE TABLE instances (instanceFilePath text, status text, deletedDate date)" \
        "INSERT INTO instances VALUES \(rows.joined(separator: ", "))" \
        ".shell cp live.db \(project)/metadata/instances.db; cp live.db-wal \(project)/metadata/instances.db-wal"
      """)
    return project
  }

  private func listing(_ world: World) throws -> String {
    try world.scratch.shell("find phone -printf '%p %s %T@ %C@\\n' | sort")
  }

  @Test(arguments: ["phone", "phone.zip", project, project + "/instances"])
  func itTakesWhatIsFinalizedAndNeverWritesToThePhone(path: String) throws {
    let world = try World.forPhones()
    _ = try phone(in: world)
    try world.scratch.shell("zip -qr phone.zip phone")
    let before = try listing(world)
    let collector = try world.device.collector(person: "helper")
    let result = try collector.collect(from: [world.scratch.path / path], isConfirmed: false)
    #expect([result.added, result.repeats, result.drafts] == [3, 0, 4])
    #expect(
      result.reports.map(\.instanceID) == [
        "uuid:complete", "uuid:submissionFailed", "uuid:submitted",
      ])
    #expect(result.warnings == [])
    #expect(try listing(world) == before)
    let again = try collector.collect(from: [world.scratch.path / "phone"], isConfirmed: false)
    #expect([again.added, again.repeats] == [0, 3])
    try world.trip()
    let detail = try world.depot.reports.show(result.reports[0].reportID)
    #expect(
      try detail.photos.map { try world.depot.reports.open($0)?.allBytes() } == [Bytes("complete")])
    #expect(detail.history[0].operation.author.by == "helper")
  }

  @Test(arguments: ["rm instances.db*", "rm *-wal; echo damaged >instances.db"])
  func withNoListItAsksFirst(harm: String) throws {
    let world = try World.forPhones()
    let project = try phone(in: world)
    try world.scratch.shell("cd \(project)/metadata; \(harm)")
    let collector = try world.device.collector()
    #expect(
      failure { try collector.collect(from: [project], isConfirmed: false) }?.code
        == .confirmationNeeded)
    #expect(try world.device.states() == [])
    #expect(try collector.collect(from: [project], isConfirmed: true).added == 7)
  }

  @Test func whatCannotBeTakenIsNamedAndHoldsUpNoOther() throws {
    let world = try World.forPhones()
    let project = try phone(in: world)
    try (project / "instances/Pump complete/Pump complete.xml").edit { $0.removeLast(9) }
    try disk.removeTree(project / "instances/Pump submitted")
    try Filled("unlisted").save(as: "unlisted", in: project)
    let result = try world.device.collector().collect(from: [project], isConfirmed: false)
    #expect(result.added == 1)
    #expect(result.warnings.map(\.code) == [.submissionLeft, .submissionLeft, .submissionLeft])
    for name in ["Pump complete", "Pump submitted", "unlisted"] {
      #expect(result.warnings.contains { $0.message.contains(name) })
    }
  }

  @Test func briefcasesEditsFollowWhatTheyEdit() throws {
    let world = try World.forPhones()
    let form = "ODK Briefcase Storage/forms/Pump"
    try world.scratch.file("\(form)/Pump.xml", phoneForm())
    let chain = [
      Filled("3", "<flow>3</flow>", editing: "2"), Filled("2", editing: "1"), Filled("1"),
    ]
    for (name, filled) in zip(["a", "b", "c"], chain) {
      try world.scratch.file("\(form)/instances/\(name)/submission.xml", filled.xml)
    }
    let result = try world.device.collector().collect(
      from: [world.scratch.path / "ODK Briefcase Storage"], isConfirmed: true)
    #expect(result.warnings == [])
    #expect(try world.trip().tally.counts == [3, 0, 0, 0])
    #expect(try world.depot.reports.all().map { try world.depot.payload($0.id)?["flow"] } == [3])
  }

  @Test func formsGoOntoThePhoneOnceAndTheirAssignmentsAgain() throws {
    let world = try World.forPhones()
    try world.assign("A", details: #"{"Village name": "Upper, \"old\""}"#)
    let forms = try phone(in: world) / "forms"
    let putter = try world.device.formPutter(phones: [world.scratch.path / "phone"])
    #expect(try putter.put() == 1)
    #expect(try (forms / "pump-1.xml").bytes == phoneForm())
    #expect(
      try (forms / "pump-1-media/assignments.csv").bytes.text
        == "name,label,due,Village_name\nA,A,,\"Upper, \"\"old\"\"\"\n")
    try world.device.take(Filled("1", "<assignment>A</assignment>"))
    _ = try putter.put()
    #expect(try disk.list(forms).map(\.name) == ["blank.xml", "pump-1-media", "pump-1.xml"])
    #expect(try (forms / "pump-1-media/assignments.csv").bytes.text == "name,label,due\n")
    #expect(failure { try world.device.formPutter(phones: [world.stick]) }?.code == .inputInvalid)
  }
}
