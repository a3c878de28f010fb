import SatchelCore
import SatchelCrypto
import SatchelPlatform
import Testing

@testable import TestSupport

/// What Satchel 1.1 added to format 1, through the program alone. If one fails, mend the code: the
/// files are never made again.
@Suite(.failsOnHang) struct GoldenAdditionTests {
  private let scratch: Scratch
  private let facts: JSONValue

  init() throws {
    scratch = try Scratch()
    try scratch.shell("cp -R \(projectFolder)/Formats/golden/1.1/. . && chmod -R u+w .")
    facts = try JSONValue(parsing: (scratch.path / "facts.json").bytes)
  }

  private func id(_ name: String) throws -> String {
    try (facts.get("reports") as JSONValue).get(name)
  }

  private func fact(_ name: String) throws -> String { try facts.get(name) }

  @discardableResult
  private func run(_ words: String, status: Int = 0) throws -> JSONValue {
    try scratch.satchel(words, status: status, variables: ["PGPASSWORD": PostgresServer.password])
  }

  private func trip(_ store: String = "device", depot: String = "depot") throws {
    try run("device export stick --store \(store)")
    try run("depot import stick --store \(depot)")
    try run("device receive stick --store \(store)")
  }

  /// One answer of every report on a form, as the archive exports them.
  private func answers(to field: String, on form: String, in store: String = "archive") throws
    -> String
  {
    try run("archive export --form \(form) --out all.jsonl --store \(store)")
    return try scratch.shell("jq -c --slurp 'map(.payload.\(field))' all.jsonl").trimmed
  }

  @Test func nothingHasChanged() throws {
    #expect(
      try Digest(of: (scratch.path / "SHA256SUMS").bytes).description
        == "aaa9b43e53234d892b9518bae68b4192beb1ed114489eb4cdb2b46ffc2c112f0")
    try scratch.shell("sha256sum --check --strict --quiet SHA256SUMS")
  }

  @Test func theReceiptBringsItsReviewsAndItsErasure() throws {
    let erased = Bytes("Words to be erased")
    #expect(try !(scratch.path / "device").filesContaining(erased).isEmpty)
    #expect(
      try run("device receive stick").column("warnings", "code") == [
        "REPORT_RETURNED", "REPORT_ERASED",
      ])
    #expect(try (scratch.path / "device").filesContaining(erased).isEmpty)
    let reports = try run("device reports").list("reports")
    #expect(reports.map { $0["returned"]?["reason"] }.compactMap(\.self) == ["Measure the flow"])
    #expect(
      try reports.filter { $0["void"] == true }.map { $0["reportId"]?.string } == [id("void")])
  }

  @Test func theWorkOnXFormsEndsSynced() throws {
    #expect(try run("depot import stick").get("accepted") == 1)
    #expect(try run("depot show \(id("pending"))")["payload"]?["level"] == 40)
    #expect(
      try run("device complete \(id("draft"))", status: 1)["error"]?["code"] == "REPORT_REJECTED")
    try run("device add --form tank --set level=101", status: 1)
    try trip()
    #expect(
      try run("device reports").column("reports", "state") == [
        "SYNCED", "SYNCED", "SYNCED", "SYNCED", "DRAFT", "SYNCED",
      ])
    try run("device check")
    try run("depot check")
  }

  @Test func theDepotKeepsItsMarksItsAmendmentAndItsDuplicate() throws {
    #expect(
      try run("depot reports").column("reports", "review") == [
        "received", "returned", "void", "received",
      ])
    #expect(try run("depot show \(id("approved"))")["payload"]?["flow"] == 14)
    #expect(try run("depot show \(id("duplicate"))").get("duplicateOf") == id("phone"))
  }

  @Test func thePhoneStillHasItsTokenAndItsForm() throws {
    let server = try Server("device", in: scratch, ["--phones", "127.0.0.1:0"])
    let phone = CollectClient(
      scratch: scratch, server: server.phonesUrl, token: try fact("phoneToken"))
    #expect(try phone.call("\(phone.base)/formList").body.text.contains("Tank check"))
  }

  @Test func theInviteBringsAnXFormWithItsMedia() throws {
    try run("device init --no-lock --store east --invite east.invite --code \(fact("inviteCode"))")
    try run("device new --store east --form well")
    try run("device add --store east --form tank --set level=5")
    try trip("east")
    #expect(
      try run("device reports --store east").column("reports", "state") == ["DRAFT", "SYNCED"])
  }

  @Test func theEvidenceVerifiesAndANewerPackageGrowsFromIt() throws {
    let trusting = try "--depot \(fact("fingerprint")) --tsa authority.pem"
    let result = try run("verify evidence.zip \(trusting)")
    #expect(
      [result["reports"], result["wholeLedger"], result["existedBy"]] == [
        5, true, "2026-12-29T12:40:36Z",
      ])
    try run("depot evidence --all --whole-ledger --out newer.zip")
    #expect(
      try run("verify newer.zip --against evidence.zip --depot \(fact("fingerprint"))").get(
        "stamps") == 1)
  }

  @Test func theSealedBackupRestores() throws {
    try scratch.file("passphrase", fact("passphrase"))
    for (passphrase, code) in [("", "STORE_LOCKED"), ("red kettle", "PASSPHRASE_INCORRECT")] {
      let refusal = try scratch.satchel(
        "depot restore backup --store restored", status: 1,
        variables: ["SATCHEL_PASSPHRASE": passphrase])
      #expect(refusal.errorCode == code)
    }
    try run("depot restore backup --store restored --passphrase-file passphrase")
    #expect(try run("depot keys --store restored").get("fingerprint") == fact("fingerprint"))
    #expect(
      try run("depot reports --store restored").column("reports", "review") == [
        "approved", "returned", "void", "received",
      ])
    try run("depot check --store restored")
  }

  @Test func theDepotTakesTheArchivesReceipt() throws {
    #expect(try run("depot import shipping").get("archiveReceipts") == 1)
    #expect(try run("depot ship shipping --to head-office.json").get("photos") == 0)
  }

  @Test func theArchiveTakesTheShipmentMendedByItsParity() throws {
    #expect(try answers(to: "flow", on: "pump") == "[12.5,null]")
    try (scratch.path / "shipping").files("shipment")[0].zero(1000..<3000)
    #expect(
      try run("archive import shipping --store archive").column("files", "status") == ["repaired"])
    #expect(try answers(to: "flow", on: "pump") == "[14,null]")
    let depot = try run("archive status --store archive").list("depots")[0]
    #expect(try depot.column("histories", "state") == ["current", "apart"])
    try run("archive check --store archive")
  }

  @Test func theDumpOfTheArchiveOnPostgreSQLOpens() throws {
    let server = try PostgresServer()
    let url = try server.newDatabase()
    try server.load(dump: scratch.path / "postgres.sql", at: url)
    try scratch.shell("sed -i 's|postgresql://[^\"]*|\(url)|' postgres-archive/archive.json")
    try run("archive check --store postgres-archive")
    #expect(try answers(to: "flow", on: "pump", in: "postgres-archive") == "[12.5,null]")
    #expect(
      try server.psql("SELECT review, flow FROM forms.pump ORDER BY 1", at: url) == [
        "approved|12.5", "returned|",
      ])
  }
}
