import SatchelCore
import SatchelDepot
import SatchelDevice
import Testing

@testable import TestSupport

@Suite(.failsOnHang) struct FormVersionTests {
  @Test func amendingOnAFormWithNoSuccessorWarnsOfTheDeadEnd() throws {
    let world = try World()
    let id = try world.device.add()
    _ = try world.depot.forms.retire("pump", version: 1, isConfirmed: true)
    try world.trip()
    #expect(try world.device.drafts.amend(id).warnings.map(\.code) == [.schemaUnsupported])
  }
  private func version(_ number: Int, migrations: String = "[]") -> Bytes {
    Bytes(
      """
      {"id": "pump", "version": \(number), "migrations": \(migrations), "schema": {"required": ["state", "fenced"],
       "properties": {"state": {"enum": ["fine", "worn"]}, "fenced": {"type": "boolean"}, "flow": {"type": "number"}}}}
      """)
  }

  private let migration = """
    [{"from": 1, "rename": {"condition": "state"}, "map": {"state": {"good": "fine"}}, "default": {"fenced": false}, "drop": ["note"]}]
    """

  @Test(.rule("A3")) func aPublishedVersionNeverChanges() throws {
    let world = try World()
    #expect(try !world.depot.forms.add([0xef, 0xbb, 0xbf] + json(World.form).pretty).isNew)
    #expect(failure { try world.depot.forms.add(version(1)) }?.code == .alreadyExists)
    #expect(try world.device.forms.catalog().newest("pump")?.text == Bytes(World.form))
  }

  @Test(
    .rule("A3"),
    arguments: [
      (#""schema": {"properties": {"a": {"$ref": "x"}}}"#, "$ref"),
      (#""schema": {"format": "email"}"#, "format"),
      (#""schema": {"pattern": "("}"#, "pattern"), (#""schema": true, "step": []"#, "steps"),
      (#""schema": {"properties": {"flow": true}}, "showIf": {"flwo": true}"#, "flow"),
    ])
  func whatWouldNotBeEnforcedIsRefusedByName(body: String, named: String) throws {
    let world = try World()
    let error = try #require(
      failure { try world.depot.forms.add(Bytes(#"{"id": "f", "version": 1, \#(body)}"#)) })
    #expect(error.code == .formInvalid)
    #expect(error.message.contains(named))
  }

  @Test(.rule("A3")) func retiringAVersionWithNoMigrationAsksFirst() throws {
    let world = try World()
    #expect(
      failure { try world.depot.forms.retire("pump", version: 1, isConfirmed: false) }?.code
        == .confirmationNeeded)
    _ = try world.depot.forms.add(version(2, migrations: migration))
    #expect(failure { try world.depot.forms.retire("pump", version: 1, isConfirmed: false) } == nil)
  }

  @Test(.rule("V14, D3")) func aDraftOnAnOldVersionIsFinishedAcceptedAndMigrated() throws {
    let world = try World()
    let id = try world.device.drafts.start(.form("pump"))
    _ = try world.depot.forms.add(version(2, migrations: migration))
    _ = try world.depot.forms.add(version(3, migrations: #"[{"from": 2}]"#))
    _ = try world.depot.forms.retire("pump", version: 1, isConfirmed: false)
    try world.trip()
    #expect(
      try world.device.reports.show(world.device.drafts.start(.form("pump"))).form.version == 3)
    let original = try json(#"{"condition": "good", "note": "old"}"#)
    try world.device.drafts.answer(id, edits: [.patch(original)])
    _ = try world.device.drafts.complete(id)
    #expect(try world.trip().tally.accepted == 1)
    let detail = try world.depot.reports.show(id)
    #expect(try detail.answers?.payload == json(#"{"state": "fine", "fenced": false}"#))
    #expect(detail.answers?.form.version == 3)
    #expect(detail.answers?.leftBehind["note"] == .string("old"))
    #expect(detail.history[0].operation.payload == original)
  }

  @Test(.rule("V7"), arguments: [true, false])
  func aReportThatCannotBeMigratedMovesOnWhenAmendedAndLosesNoAnswerUnseen(hasMigration: Bool)
    throws
  {
    let world = try World()
    let id = try world.device.add(#"{"condition": "failed", "flow": 2, "note": "look at this"}"#)
    _ = try world.depot.forms.add(version(2, migrations: hasMigration ? migration : "[]"))
    _ = try world.depot.forms.retire("pump", version: 1, isConfirmed: true)
    try world.trip()
    #expect(try world.device.summary(id).code == .schemaUnsupported)
    #expect(
      try world.device.drafts.amend(id).warnings.first?.message.contains("look at this") == true)
    #expect(try world.device.reports.show(id).draft?.leftBehind["note"] == .string("look at this"))
    try world.device.change(id, #"{"state": "worn", "fenced": true}"#)
    try world.trip()
    try world.expectLevel(id)
    #expect(try world.depot.payload(id) == json(#"{"state": "worn", "fenced": true, "flow": 2}"#))
  }
}
