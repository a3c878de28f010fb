import SatchelCore
import SatchelCrypto
import SatchelPlatform
import Testing

@testable import TestSupport

/// What Satchel 2.0 wrote, through the program alone. If one fails, mend the code: the files are
/// never made again.
@Suite(.failsOnHang) struct GoldenRecoveryTests {
  private let scratch: Scratch
  private let facts: JSONValue

  init() throws {
    scratch = try Scratch()
    try scratch.shell("cp -R \(projectFolder)/Formats/golden/2.0/. . && chmod -R u+w .")
    facts = try JSONValue(parsing: (scratch.path / "facts.json").bytes)
  }

  private func id(_ name: String) throws -> String {
    try (facts.get("reports") as JSONValue).get(name)
  }
  private func fact(_ name: String) throws -> String { try facts.get(name) }

  @discardableResult
  private func run(_ words: String, status: Int = 0, withCode: Bool = false) throws -> JSONValue {
    let secrets = [
      "SATCHEL_PASSPHRASE": try fact("passphrase"), "PGPASSWORD": PostgresServer.password,
      "SATCHEL_RECOVERY_CODE": withCode ? try fact("recoveryCode") : "",
    ]
    return try scratch.satchel(words, status: status, variables: secrets)
  }

  private func trip(_ store: String) throws -> [String] {
    try run("device sync stick --store \(store)")
    try run("depot import stick")
    try run("device receive stick --store \(store)")
    return try run("device reports --store \(store)").column("reports", "state")
  }

  /// The answers to the question that was renamed, from both versions of its form.
  private func levels(at party: String, in store: String) throws -> [String] {
    try run("\(party) export --form tank --out tanks.csv --yes --store \(store)")
    return try [String](
      json: scratch.runPython(
        "import csv, json\nprint(json.dumps([row['fullness'] for row in csv.DictReader(open('tanks.csv'))]))"
      ))
  }

  private func conditions(at party: String, in store: String) throws -> [String] {
    let command = party == "device" ? "entities" : "entities show"
    return try run("\(party) \(command) wells --store \(store)").list("entities").map {
      $0["properties"]?["condition"]?.string ?? ""
    }
  }

  @Test func nothingHasChanged() throws {
    #expect(
      try Digest(of: (scratch.path / "SHA256SUMS").bytes).description
        == "8e56a2798d5caf8b639cee8f75d98eb08a2324286e57045f2beb7f9bdbacd538")
    try scratch.shell("sha256sum --check --strict --quiet SHA256SUMS")
  }

  @Test func theLockedDevicesWorkEndsSynced() throws {
    #expect(try run("device show \(id("draft"))")["payload"]?["fullness"] == 75)
    try run("device complete \(id("draft"))")
    #expect(try trip("device") == Array(repeating: "SYNCED", count: 7))
    #expect(try conditions(at: "device", in: "device") == ["dry", "broken", "working", "working"])
    try run("device check")
    try run("depot check")
  }

  @Test func aDeviceFollowsTheChangeOfKeysByItsReceipt() throws {
    #expect(
      try run("device receive stick --store late-device").column("warnings", "code").contains(
        "KEYS_REPLACED"))
    try run("device add --store late-device --form tank --set fullness=5")
    #expect(try trip("late-device") == ["SYNCED", "SYNCED"])
  }

  @Test func theDepotKeepsItsListItsRenameItsErasureAndItsStaff() throws {
    #expect(
      try run("depot entities show wells").list("entities").map { $0["conflict"] } == [
        true, false, false, false,
      ])
    #expect(try levels(at: "depot", in: "depot") == ["40", "60"])
    #expect(try run("depot erase \(id("erased")) --reason Again").get("alreadyErased") == true)
    #expect(try run("depot staff list").column("staff", "name") == ["Reviewer"])
  }

  @Test func theInviteEnrolsADeviceWithTheList() throws {
    try run("device init --no-lock --store east --invite east.invite --code \(fact("inviteCode"))")
    #expect(try conditions(at: "device", in: "east") == ["dry", "broken", "working"])
    try run("device add --store east --form tank --set fullness=5")
    #expect(try trip("east") == ["SYNCED"])
  }

  @Test func theEncryptedBackupRestoresOnlyWithItsSheet() throws {
    #expect(try run("depot restore backup --store new", status: 1).errorCode == "STORE_LOCKED")
    try run("depot restore backup --store new", withCode: true)
    #expect(try run("depot keys --store new").get("fingerprint") == fact("fingerprint"))
    #expect(try run("depot show \(id("kept")) --store new")["payload"]?["flow"] == 12.5)
    try run("depot check --store new")
  }

  @Test func theEvidenceVerifiesAcrossTheChangeOfKeys() throws {
    try run("verify older.zip --depot \(fact("formerFingerprint"))")
    #expect(
      try run("verify evidence.zip --against older.zip --depot \(fact("fingerprint"))").get(
        "status") == "verified")
    try run("verify evidence.zip --depot \(fact("formerFingerprint"))", status: 1)
  }

  @Test func theArchiveFollowsTheChangeOfKeysByAShipment() throws {
    try run("archive import shipping --store archive")
    #expect(try run("depot import shipping").get("archiveReceipts") == 1)
    #expect(try levels(at: "archive", in: "archive") == ["40", "60"])
    #expect(try conditions(at: "archive", in: "archive") == ["dry", "broken", "working"])
    try run("archive check --store archive")
  }

  @Test func theRefillGivesTheRestoredDepotWhatItLost() throws {
    #expect(try levels(at: "depot", in: "restored-depot") == ["40"])
    try run("depot import refilling --store restored-depot", withCode: true)
    #expect(try levels(at: "depot", in: "restored-depot") == ["40", "60"])
    #expect(
      try run("depot reports --review approved --store restored-depot").column(
        "reports", "reportId") == [id("kept")])
  }

  @Test func theDumpOfTheArchiveOnPostgreSQLOpens() throws {
    let server = try PostgresServer()
    let url = try server.newDatabase()
    try server.load(dump: scratch.path / "postgres.sql", at: url)
    try scratch.shell("sed -i 's|postgresql://[^\"]*|\(url)|' postgres-archive/archive.json")
    try run("archive check --store postgres-archive")
    #expect(try server.psql("SELECT fullness FROM forms.tank", at: url) == ["40"])
    #expect(try server.psql("SELECT count(*) FROM forms.list_wells", at: url) == ["3"])
  }
}
