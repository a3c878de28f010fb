import SatchelCore
import SatchelCrypto
import SatchelDevice
import SatchelPlatform
import Testing

@testable import TestSupport

/// Format 1 as it was released. These go through the program alone, so they need not change when
/// the code does. If one fails, mend the code: the files are never made again.
@Suite(.failsOnHang) struct GoldenFileTests {
  private let scratch: Scratch
  private let facts: JSONValue

  init() throws {
    scratch = try Scratch()
    try scratch.shell("cp -R \(projectFolder)/Formats/golden/1/. . && chmod -R u+w .")
    facts = try JSONValue(parsing: (scratch.path / "facts.json").bytes)
  }

  private func id(_ name: String) throws -> String {
    try (facts.get("reports") as JSONValue).get(name)
  }

  private func states(_ store: String = "device") throws -> [String] {
    try run("device reports --store \(store)").column("reports", "state")
  }

  @discardableResult
  private func run(_ words: String) throws -> JSONValue {
    try scratch.satchel(words, variables: ["SATCHEL_PASSPHRASE": facts.get("passphrase")])
  }

  private func trip(_ store: String = "device", depot: String = "depot") throws {
    try run("device export stick --store \(store)")
    try run("depot import stick --store \(depot)")
    try run("device receive stick --store \(store)")
  }

  @Test func nothingHasChanged() throws {
    #expect(
      try Digest(of: (scratch.path / "SHA256SUMS").bytes).description
        == "7ede29764b9c6c023930d70944aaf258612a14005bc0969b3538a7c835dbf462")
    try scratch.shell("sha256sum --check --strict --quiet SHA256SUMS")
  }

  @Test func theWorkInBothStoresAndOnTheStickEndsSynced() throws {
    #expect(try states() == ["CONFLICT", "PENDING", "PENDING", "DRAFT"])
    #expect(try run("depot review").column("open", "reportId") == [id("conflict")])
    #expect(try run("device receive stick --keep").get("receipts") == 1)
    #expect(try states() == ["CONFLICT", "SYNCED", "PENDING", "DRAFT"])
    let imported = try run("depot import stick")
    #expect(
      ["accepted", "duplicates", "photosStored"].map { imported[$0] } == [
        1, 1, 1,
      ])

    let draft = try run("device show \(id("draft"))")
    #expect(try draft.get("step") == 1)
    #expect(try draft.column("photos", "caption") == ["From the road"])
    try run("device complete \(id("draft"))")
    #expect(try run("device show \(id("conflict"))")["serverPayload"]?["flow"] == 9)
    try run("device resolve \(id("conflict")) --keep-local")
    try trip()
    #expect(try states() == ["SYNCED", "SYNCED", "SYNCED", "SYNCED"])
    #expect(try run("depot review").list("open") == [])
    #expect(try run("depot show \(id("conflict"))")["payload"]?["flow"] == 11)
    #expect(
      try run("depot show \(id("pending"))")["payload"]?["notes"] == "No water, près du puits")
    try run("device check")
    try run("depot check")
    try run("depot evidence --all --out newer.zip")
    #expect(
      try run(
        "verify newer.zip --against evidence.zip --depot \(facts.get("fingerprint") as String)"
      ).get("reports") == 5)
  }

  @Test func theLockedStoreOpensWithItsPassphraseAndIsRescuedWithout() throws {
    #expect(
      try scratch.satchel("depot recover locked-device --drafts rescued").get("photosStored") == 1)
    #expect(try (scratch.path / "rescued").filesContaining(Bytes("801-L")).count == 2)
    try run("device complete \(id("lockedDraft")) --store locked-device")
    try trip("locked-device")
    #expect(try states("locked-device") == ["SYNCED", "SYNCED"])
    try run("device check --store locked-device")
  }

  @Test func theInviteEnrolsADeviceWhoseReportIsConfirmed() throws {
    try run(
      "device init --no-lock --store office --invite office.invite --code \(facts.get("inviteCode") as String)"
    )
    try run("device add --store office --form pump --set serial=100 condition=good")
    try trip("office")
    #expect(try states("office") == ["SYNCED"])
    #expect(try run("device team --store office").list("team").count == 3)
  }

  @Test func theEvidenceVerifies() throws {
    let result = try run("verify evidence.zip --depot \(facts.get("fingerprint") as String)")
    #expect(
      ["reports", "operations", "photos"].map { result[$0] } == [3, 5, 2])
  }

  @Test func aCopyThatLacksItsEmptyFoldersWorks() throws {
    try scratch.shell("rm -rf depot/photos depot/tmp")
    #expect(try run("depot import stick").get("photosStored") == 1)
  }

  @Test func theParityMendsItsBundle() throws {
    try (scratch.path / "stick").files("satchel")[0].zero(1000..<3000)
    #expect(try run("depot import stick").column("files", "status") == ["repaired"])
  }

  @Test func theBackupRestoresAndTheDeviceRefillsIt() throws {
    try run("depot restore backup --store restored")
    try run("device receive stick")
    for _ in 0..<2 { try trip(depot: "restored") }
    #expect(try states() == ["CONFLICT", "SYNCED", "SYNCED", "DRAFT"])
    #expect(try run("depot reports --store restored").list("reports").count == 4)
  }

  @Test func aNewBackupGoesOverTheOldOne() throws {
    try run("depot import stick")
    #expect(try run("depot status").column("warnings", "code").contains("RECOVERY_SHEET_NEEDED"))
    #expect(
      try scratch.satchel("depot backup backup", status: 1).errorCode == "RECOVERY_SHEET_NEEDED")
    try scratch.file("code", run("depot recovery new").get("recoveryCode") as String)
    let result = try scratch.satchel("depot backup backup --recovery-code-file code", status: 3)
    #expect(try result.column("warnings", "code") == ["TRACES_MAY_REMAIN", "SAME_DISK"])
    #expect(
      try disk.list(scratch.path / "backup").map(\.name).sorted() == ["backup.json", "encrypted"])
    try run("depot restore backup --store restored --recovery-code-file code")
    #expect(
      try run("depot reports --store restored").list("reports")
        == run("depot reports").list("reports"))
  }

  @Test func theDeviceKnowsWhatIsDoneBeforeAnyReceiptSaysSo() throws {
    let done = try run("device assignments").column("assignments", "done")
    #expect(done.contains("true") && done.contains("false"))
  }

  @Test func theAppsTokenAndReportStillStand() throws {
    let server = try Server("depot", in: scratch, ["--sync", "127.0.0.1:0"])
    let app = SyncClient(
      scratch: scratch, url: server.syncUrl, token: try facts.get("token"), deviceID: "phone-1")
    let again = try app.send("draft-17", #"{"serial": "22-118", "condition": "good"}"#, on: "P-004")
    #expect(again.outcome == "ACCEPTED 1")
    #expect(try again.get("serverId") == id("keyless"))
    #expect(try run("depot show \(id("keyless"))").column("photos", "name") == ["plate.jpg"])
  }
}
