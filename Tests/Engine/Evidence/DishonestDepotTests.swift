import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelDevice
import SatchelEvidence
import SatchelFormat
import SatchelPlatform
import Testing

@testable import TestSupport

/// Each test alters a package, and signs it again with the depot's real key.
@Suite(.failsOnHang) struct DishonestDepotTests {
  private let world: World
  /// Revision 1 with a photo and an upload, revision 2, a dismissed proposal, a review and revision 3.
  private let id: ReportID
  private var scratch: Scratch { world.scratch }
  private var fingerprint: String { world.depot.signingKey.fingerprint }

  init() throws {
    world = try World()
    try world.assign("A")
    // What a reader with no real parser would take for the operation's own fields.
    let decoy = JSONValue.record([
      "sha256": String(repeating: "a", count: 64), "formHash": "}\\\":{",
    ])
    let answers = JSONValue.record([
      "condition": "good", "note": decoy.description,
    ])
    id = try world.device.add(answers.description, assignment: "A", photos: [world.photo()])
    try world.trip()
    _ = try world.depot.uploads.add(
      PhotoUpload(MemorySource([1]), name: "a"), toReport: "\(id)",
      from: world.depot.accounts.all()[0])
    _ = try world.depot.amend(id, patch: .record(["note": "second"]), by: "clerk")
    try world.device.change(id, #"{"note": "proposed"}"#)
    try world.trip()
    _ = try world.depot.decisions.decide(
      world.depot.decisions.waiting().list[0].operation.id, .dismissed, by: "clerk", reason: "No")
    try world.depot.mark(id, as: .approved, reason: "Fine")
    _ = try world.depot.amend(id, patch: .record(["note": "third"]), by: "clerk")
  }

  private func package(_ name: String, withWholeLedger: Bool = false) throws {
    _ = try world.depot.evidence.write(
      of: [id], to: scratch.path / name, withWholeLedger: withWholeLedger)
  }

  private func alter(_ script: String) throws {
    try scratch.shell(
      """
      cd bag; listing="find data -type f"; report=data/reports/\(id)
      photo=$(find data/photos -size +1 -type f)
      edit() { python3 -c "import json; r = json.load(open('$report/report.json')); $1; json.dump(r, open('$report/report.json', 'w'))"; }
      drop_entries() { for entry in $(grep -l $1 data/ledger/*.json); do rm $entry ${entry%json}proof; done; }
      drop() {
        operation=$(basename $(grep -l "note.:.$1" $report/operations/*.json) .json)
        rm $report/*/$operation.*; drop_entries $operation; edit "r['operations'].remove('$operation')"
      }
      \(script)
      \(signPackageAgain)
      """)
  }

  /// Whether `verify` passes it, and whether the recipe does.
  private func passes(against older: String? = nil) throws -> [Bool] {
    let result = try Verification(
      of: scratch.path / "bag", depotFingerprint: fingerprint,
      against: older.map { scratch.path / $0 })
    let recipe = try scratch.run([
      "sh", "-c", "cd bag; sh verify.txt \(fingerprint) \(older.map { "../\($0)" } ?? "")",
    ])
    #expect(recipe.output.contains("VERIFIED") == (recipe.status == 0))
    return [result.status == .verified, recipe.status == 0]
  }

  private static let dropLast = #"drop third; edit "r['revision'] = 2; r['review'] = 'approved'""#

  @Test func signingAgainAloneChangesNothing() throws {
    let long = String(repeating: "\"x ", count: 200_000)
    _ = try world.depot.amend(id, patch: .record(["serial": long]), by: "clerk")
    try package("older")
    try package("bag", withWholeLedger: true)
    try alter("echo Forged > index.html; echo Forged > data/pages/\(id).html")
    try scratch.file("bag/data/photos/Thumbs.db", "")
    #expect(try passes(against: "older") == [true, true])
  }

  @Test(arguments: [
    "echo other > $photo", "rm $photo", "echo other > ${photo%bin}jpg",
    #"rm $photo; edit "r['absent'] = ['$photo']"; echo other > data/photos/$(echo other | sha256sum | cut -c1-64).bin"#,
    "sed -i s/Condition/Colour/ data/forms/*",
    #"form=$(ls data/forms/*); rm $form; edit "r['absent'] = ['$form']""#,
    "sed -i s/north/south/ data/assignments/*", "sed -i s/good/worn/ $report/operations/*.json",
    "sed -i s/clerk/other/ $report/decisions/*", "sed -i s/Fine/Poor/ $report/reviews/*",
    "sed -i s/CONFLICT/ACCEPTED/ data/ledger/*.json", "drop proposed", "drop second",
    "echo other > $photo; listing='find ./data -type f'",
    "cp $photo ${photo%bin}png; echo other > $photo; listing=\"$listing ! -path $photo\"",
    "sed -i s/good/worn/ $report/operations/*.json; listing='find data/pages -type f'",
    "drop third; rm $report/report.json",
    #"""
    rm -r $report/*/ data/photos data/forms data/assignments; drop_entries reportId
    edit "r.update(operations=[], uploads=[], reviews=[], revision=None)"
    """#,
    #"drop proposed; sed -i 's/,"previous":[0-9]*//' data/ledger/*.json"#,
    #"rm $report/reviews/*; drop_entries reviewHash; edit "r['reviews'] = []""#,
    #"rm $report/uploads/* $(find data/photos -size 1 -type f); drop_entries uploadHash; edit "r['uploads'] = []""#,
  ])
  func bothVerifiersFailIt(script: String) throws {
    try package("bag")
    try alter(script)
    #expect(try passes() == [false, false])
  }

  @Test func aPhotoThatItClaimsToHaveLostIsNeverPassedInSilence() throws {
    try package("older")
    try package("bag")
    try alter(#"rm $photo; edit "r['absent'] = ['$photo']""#)
    for script in ["cd bag; sh verify.txt", "satchel verify bag --depot"] {
      let run = try scratch.run(["sh", "-c", "\(script) \(fingerprint)"])
      #expect(
        run.status == 3 && run.output.contains("INCOMPLETE") && !run.output.contains("VERIFIED"))
    }
    let result = try scratch.satchel("verify bag --against older --depot", fingerprint, status: 3)
    #expect([result["photosMissing"], result["filesLostSince"]] == [1, 1])
  }

  @Test func theLastRevisionLeftOutShowsAgainstAnotherPackage() throws {
    try package("older")
    try package("bag")
    try alter(Self.dropLast)
    #expect(try passes() == [true, true])
    #expect(try passes(against: "older") == [false, false])
    #expect(
      try scratch.satchel("verify older --against bag --depot", fingerprint, status: 1).description
        .contains("the older package leaves out"))
  }

  @Test(arguments: ["", "sed -i '$d' data/whole-ledger.jsonl"])
  func theLastRevisionLeftOutShowsInTheWholeLedger(more: String) throws {
    let made = try scratch.satchel("depot evidence --all --whole-ledger --out bag")
    #expect(try made.column("warnings", "code") == ["LEDGER_EXPOSED"])
    #expect(try scratch.satchel("verify bag --depot", fingerprint)["wholeLedger"] == true)
    try alter("\(Self.dropLast); \(more)")
    #expect(try passes() == [false, false])
  }

  @Test(arguments: [true, false]) func aRevocationLeftOutShows(inWholeLedger: Bool) throws {
    _ = try world.depot.accounts.revoke("north")
    try package("older")
    try package("bag", withWholeLedger: inWholeLedger)
    try alter("drop_entries revocation")
    #expect(try passes(against: inWholeLedger ? nil : "older") == [false, false])
  }

  @Test func theViewIsDrawnFromTheRecordsAndNotFromItsPages() throws {
    try package("honest.zip")
    try package("bag")
    try scratch.shell("cp -r bag honest")
    try alter("sed -i s/third/forged/ data/pages/*.html")
    try scratch.satchel("verify bag --view view --depot", fingerprint)
    try scratch.satchel("verify honest.zip --view zipped --depot", fingerprint)
    try scratch.shell(
      """
      diff -r view zipped; diff -r view/data/photos honest/data/photos; cmp view/verify.txt honest/verify.txt
      diff -r -I 'class="origin"' view/data/pages honest/data/pages; diff -I 'class="origin"' view/index.html honest/index.html
      """)
    try alter("echo other > $photo")
    try scratch.satchel("verify bag --view none --depot", fingerprint, status: 1)
    #expect(
      try !disk.list(scratch.path).contains { $0.name == "none" || $0.name.hasSuffix(".tmp") })
  }

  @Test func everyOperationAndUploadHasASaltOfItsOwn() throws {
    try world.depot.keylessReports.submit(
      KeylessBatch(
        parsing: Bytes(
          #"{"deviceId": "a", "appVersion": "1", "schemaVersion": 1, "reports": [{"localId": "1", "formId": "pump", "payload": {}}]}"#
        )),
      from: world.depot.accounts.all()[0], reply: .inMemory())
    let bag = try world.depot.evidence.write(of: nil, to: scratch.path / "bag").path
    let salts: [String] = try bag.files("json").filter {
      ["operations", "uploads"].contains($0.folder.name)
    }.map {
      try JSONValue(parsing: $0.bytes).get("salt")
    }
    #expect(Set(salts).map(\.count) == Array(repeating: 32, count: 6))
  }
}
