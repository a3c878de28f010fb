import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelDevice
import SatchelPlatform
import SatchelTables
import Testing

@testable import TestSupport

/// A record that has changed on the depot's disk is never handed out, is named, and holds back no
/// other.
@Suite(.failsOnHang) struct CorruptedRecordTests {
  private let world: World
  private let good: ReportID
  private let bad: ReportID

  init() throws {
    world = try World()
    for id in ["A", "B"] { try world.assign(id, details: #"{"village": "Village \#(id)"}"#) }
    good = try world.device.add(assignment: "A", photos: [world.photo()])
    bad = try world.device.add(#"{"condition": "good", "note": "7 litres"}"#, assignment: "B")
    _ = try world.device.exporter.export(to: world.stick)
    _ = try world.depot.importer.importBundles(under: [world.stick])
  }

  private func corrupt(_ table: String, _ column: String, _ old: String, _ new: String) throws {
    try world.scratch.shell(
      "sqlite3 depot/depot.sqlite \"UPDATE \(table) SET \(column) = CAST(replace(\(column), '\(old)', '\(new)') AS BLOB)\""
    )
  }

  private func expectNamed(
    _ name: String, in warnings: [Warning], at source: SourceLocation = #_sourceLocation
  ) {
    #expect(warnings.map(\.code) == [.storeDamaged], sourceLocation: source)
    #expect(warnings.first?.message.contains(name) == true, sourceLocation: source)
  }

  @Test(arguments: ["csv", "jsonl", "xlsx"]) func aTableLeavesItsRowOut(format: String) throws {
    try corrupt("operations", "line", "7 litres", "9 litres")
    let result = try world.scratch.satchel("depot export --form pump --out t.\(format)", status: 3)
    #expect(try result.get("rows") == 1)
    #expect(try result.column("warnings", "message").map { $0.contains("\(bad)") } == [true])
    #expect(try !(world.scratch.path / "t.\(format)").bytes.text.contains("9 litres"))
  }

  @Test func aRowThatItsDeviceMendsIsInTheNextTable() throws {
    try corrupt("operations", "line", "7 litres", "9 litres")
    let path = world.unique("t.csv")
    let cursor = try world.depot.tables.export(of: "pump", as: ExportFormat.csv, to: path).cursor
    _ = try world.depot.importer.importBundles(under: [world.stick])
    #expect(
      try world.depot.tables.export(of: "pump", as: ExportFormat.csv, to: path, since: cursor)
        .rowCount == 1)
    #expect(try path.bytes.text.contains("7 litres"))
  }

  @Test func aPhotoCountsAsMissingFromItsTable() throws {
    try (world.depot.folder / "photos").files()[0].zero(0..<10)
    let path = world.unique("t.jsonl")
    let folder = world.unique("photos")
    let result = try world.depot.tables.export(
      of: "pump", as: ExportFormat.jsonl, to: path, photosTo: folder)
    expectNamed("\(good)", in: result.warnings)
    #expect(result.rowCount == 2)
    #expect(try folder.files() == [])
    #expect(try path.bytes.text.contains(#""file":null"#))
  }

  @Test(arguments: [("operations", "7 litres"), ("assignment_versions", "Village B")])
  func evidenceLeavesItsReportOut(table: String, text: String) throws {
    try corrupt(table, "line", text, "changed")
    let result = try world.depot.evidence.write(of: nil, to: world.unique("case"))
    expectNamed("\(bad)", in: result.warnings)
    let verified = try world.scratch.satchel(
      "verify \(result.path) --depot", world.depot.signingKey.fingerprint)
    #expect(try verified.get("reports") == 1)
    #expect(
      failure { try world.depot.evidence.write(of: [bad], to: world.unique("one")) }?.code
        == .storeDamaged)
  }

  @Test func aReceiptLeavesItsHeadOut() throws {
    try corrupt("operations", "line", "7 litres", "9 litres")
    let second = try world.enrol("north")
    expectNamed("\(bad)", in: try world.trip(second).warnings)
    #expect(try second.reports.all().map(\.id) == [good])
  }

  @Test func anAssignmentIsLeftOutUntilItIsImportedAgain() throws {
    try corrupt("assignment_versions", "line", "Village B", "Village X")
    expectNamed("assignment B", in: try world.depot.assignments.all().warnings)
    #expect(try world.depot.checker.check().faults.map(\.field) == ["assignment B"])
    let invite = try world.invite("north")
    expectNamed("assignment B", in: invite.warnings)
    let second = try world.enrol(invite)
    #expect(try second.assignments.all().map(\.assignment.id) == ["A"])

    try world.assign("B", details: #"{"village": "Village B"}"#)
    try world.trip(second)
    #expect(
      try second.assignments.all().map(\.assignment.details["village"]) == [
        "Village A", "Village B",
      ])
  }

  @Test func noVerdictIsGivenByAChangedFormAndAddingItAgainMendsIt() throws {
    try corrupt("forms", "text", "worn", "warn")
    // One that is still running has the true form in memory.
    world.depot = try world.open(depot: world.depot.folder)
    try world.device.add(#"{"condition": "worn"}"#)
    #expect(failure { try world.trip() }?.message.contains("form pump version 1") == true)
    _ = try world.depot.forms.add(Bytes(World.form))
    #expect(try world.trip().tally.accepted == 1)
  }

  @Test func reviewListsTheOtherProposals() throws {
    let ids = try [world.conflict(), world.conflict()]
    try world.scratch.shell(
      "sqlite3 depot/depot.sqlite 'UPDATE operations SET line = line || 1 WHERE number = (SELECT max(number) FROM operations)'"
    )
    let (list, warnings) = try world.depot.decisions.waiting()
    #expect(list.map(\.reportID) == [ids[0]])
    expectNamed("\(ids[1])", in: warnings)
  }

  @Test func aChangedDecisionIsNotShown() throws {
    let id = try world.conflict()
    _ = try world.depot.decisions.decide(
      world.depot.decisions.waiting().list[0].id, .dismissed, by: "clerk", reason: "Too late")
    try corrupt("operations", "decision", "Too late", "Too soon")
    #expect(failure { try world.depot.reports.show(id) }?.code == .storeDamaged)
    try world.trip()
    #expect(try world.device.summary(id).code == .dismissed)
    #expect(try world.device.reports.show(id).history.compactMap(\.decision) == [])
  }
}
