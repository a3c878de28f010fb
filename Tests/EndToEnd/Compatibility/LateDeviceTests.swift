import SatchelCore
import SatchelCrypto
import SatchelPlatform
import Testing

@testable import TestSupport

/// Devices that stayed on 1.0.0 while their depot ran 1.1.0, which kept news back from them. If one
/// of these fails, mend the code: the files are never made again.
@Suite(.failsOnHang) struct LateDeviceTests {
  private let scratch: Scratch
  private let facts: JSONValue

  init() throws {
    scratch = try Scratch()
    try scratch.shell("cp -R \(projectFolder)/Formats/golden/1.0-devices/. . && chmod -R u+w .")
    facts = try JSONValue(parsing: (scratch.path / "facts.json").bytes)
  }

  private func id(_ name: String) throws -> String {
    try (facts.get("reports") as JSONValue).get(name)
  }

  /// The store `device` is locked by a passphrase file in Windows-1252.
  @discardableResult
  private func run(_ words: String, status: Int = 0) throws -> JSONValue {
    let lock = words.hasPrefix("device") ? " --passphrase-file passphrase.txt" : ""
    return try scratch.satchel(words + lock, status: status)
  }

  private func trip(_ store: String = "device") throws {
    try run("device export stick --store \(store)")
    try run("depot import stick")
    try run("device receive stick --store \(store)")
  }

  private func flags() throws -> [String] { try run("depot devices").column("devices", "flags") }

  @Test func nothingHasChanged() throws {
    #expect(
      try Digest(of: (scratch.path / "SHA256SUMS").bytes).description
        == "35a471cffb9e1fef224b1c5ea8c3ef51a894a65cf3501d326ef323fbc8e4e36a")
    try scratch.shell("sha256sum --check --strict --quiet SHA256SUMS")
  }

  @Test(.rule("R9")) func itsBundleIsImportedAndTheClerkIsToldUntilItIsUpdated() throws {
    let imported = try run("depot import stick")
    #expect(try imported.get("accepted") == 1)
    #expect(try imported.column("warnings", "code") == ["NEEDS_UPDATE"])
    #expect(try imported.column("warnings", "message")[0].contains("north"))
    // It has returned a checkpoint from after the erasure, of a receipt that lacked the notice.
    #expect(try flags() == [#"["NEEDS_UPDATE","ERASURE_PENDING"]"#])

    try run("device receive stick")
    try run("device export stick")
    #expect(try run("depot import stick").list("warnings") == [])
    #expect(try flags() == ["[]"])
  }

  @Test(.rule("R9")) func onceUpdatedItIsSentAllThatWasKeptBack() throws {
    try run("device complete \(id("draft"))")
    try trip()
    let reports = try run("device reports")
    #expect(try reports.column("reports", "reportId") == ["returned", "pending", "draft"].map(id))
    #expect(try reports.column("reports", "state") == ["SYNCED", "SYNCED", "SYNCED"])
    #expect(try reports.list("reports")[0]["returned"]?["reason"] == "Blurred")
    let assignments = try run("device assignments")
    #expect(try assignments.column("assignments", "id") == ["A", "B", "C", "L"])
    #expect(try assignments.column("assignments", "done") == ["true", "true", "false", "false"])
    try run("device check")
    try run("depot check")
  }

  @Test(arguments: [("device", "L"), ("invited", "M")])
  func listsThatWereNotInUTF8GiveTheSameRows(store: String, assignment: String) throws {
    try trip(store)
    let added = try run("device add --store \(store) --assignment \(assignment) --set n=1")
    let shown = try run("device show --store \(store) \(added.get("reportId") as String)")
    #expect(shown["payload"] == ["n": 1, "place": "Forêt, €5", "owner": "Север"])
  }

  @Test(arguments: ["converted", "beside"])
  func aWorkbookThatBecameJSONKeepsItsRules(form: String) throws {
    try trip()
    let refusal = try run("device add --form \(form) --set works=n taps=10", status: 1)
    #expect(try #require(refusal["error"]).column("faults", "field").sorted() == ["taps", "why"])
    try run("device add --form \(form) --set works=y taps=9")
    try trip()
    #expect(try run("device reports").column("reports", "state").last == "SYNCED")
  }

  @Test func theXFormThatStandsBesideOneServesPhones() throws {
    try trip("invited")
    let server = try Server(
      "device", in: scratch, ["--store", "invited", "--phones", "127.0.0.1:0"])
    let token: String = try run("device phone add Amina --store invited ")
      .get("token")
    let phone = CollectClient(scratch: scratch, server: server.phonesUrl, token: token)
    let offered = try phone.fetchForms(into: scratch.folder("phone"))
    #expect(offered.map { $0["formID"] } == ["beside", "listed"])
    let xml = """
      <data id="beside" version="1"><works>y</works><taps>3</taps>\
      <meta><instanceID>uuid:1</instanceID></meta></data>
      """
    try scratch.file("filled.xml", xml)
    #expect(
      try phone.call("\(phone.base)/submission", ["-F", "xml_submission_file=@filled.xml"]).status
        == 201)
    try trip("invited")
    #expect(try run("device reports --store invited").column("reports", "state") == ["SYNCED"])
  }
}
