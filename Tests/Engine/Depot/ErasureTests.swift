import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelDevice
import SatchelEvidence
import SatchelFormat
import SatchelPlatform
import Testing

@testable import TestSupport

@Suite(.failsOnHang) struct ErasureTests {
  private let world: World
  private var depot: DepotEngine { world.depot }
  private var scratch: Scratch { world.scratch }

  init() throws { world = try World() }

  private func photo(_ text: String) throws -> NewPhoto {
    NewPhoto(
      try scratch.file("\(world.unique("p").name)/\(text).bin", "The picture \(text)"),
      caption: "\(text) caption")
  }

  @discardableResult
  private func add(_ text: String = "secret", photos: [NewPhoto]? = nil) throws -> ReportID {
    try world.device.add(
      #"{"condition": "good", "note": "\#(text)"}"#, photos: photos ?? [photo(text)])
  }

  private func traces(in folders: Path...) throws -> [String] {
    try folders.flatMap {
      try scratch.files(in: $0, holding: ["secret-", "secret\"", "secret.bin", "picture secret"])
    }
  }

  private func expectWhole(at source: SourceLocation = #_sourceLocation) throws {
    #expect(try depot.checker.check().faults == [], sourceLocation: source)
    #expect(try world.device.checker.check().faults == [], sourceLocation: source)
  }

  @Test(.rule("E1"), .rule("E3")) func noByteIsLeftInAnyStoreOrInTheNextBackup() throws {
    try world.assign("A")
    let id = try world.device.add(
      #"{"condition": "good", "note": "secret-first"}"#, assignment: "A", photos: [photo("secret")])
    // Enough neighbours that pages split round it.
    let other = try NewReport(
      .form("pump"), edits: [.patch(json(#"{"condition": "good", "note": "stays"}"#))], photos: [])
    _ = try world.device.adder.add(Array(repeating: other, count: 200))
    try world.trip()
    let second = try world.enrol("north")
    _ = try depot.uploads.add(
      PhotoUpload(MemorySource(Bytes("secret-upload")), name: "secret-name"), toReport: "\(id)",
      from: depot.accounts.all()[0])
    _ = try depot.amendments.amend(
      id, .edits([.set(field: "note", text: String(repeating: "secret-long ", count: 2000))]),
      by: "clerk", reason: "secret-why")
    try world.device.change(id, #"{"note": "secret-proposal"}"#)
    try world.trip()
    _ = try depot.decisions.decide(
      depot.decisions.waiting().list[0].operation.id, .dismissed, by: "clerk",
      reason: "secret-decision")
    try depot.mark(id, as: .returned, reason: "secret-review")
    for device in [try world.device, second] { try world.trip(device) }
    try world.device.drafts.amend(id, edits: [.set(field: "note", text: "secret-draft")])
    #expect(try scratch.satchel("depot reports --search secret").list("reports").count == 1)
    let backup = try depot.backups.backUp(to: scratch.path / "backup", isEncrypted: false).path
    _ = try depot.evidence.write(of: [id], to: scratch.path / "case.zip")
    _ = try depot.evidence.write(
      of: [depot.reports.all()[1].id], to: scratch.path / "unrelated.zip")
    for folder in [depot.folder, backup, try world.device.folder, second.folder] {
      #expect(try traces(in: folder) != [])
    }

    let question = try scratch.satchel("depot erase \(id.short) --reason Asked", status: 1)
    #expect(question.errorCode == "CONFIRMATION_NEEDED")
    #expect(
      question.description.contains("case.zip") && !question.description.contains("unrelated"))
    #expect(try depot.reports.all().count == 201)
    let result = try scratch.satchel("depot erase \(id.short) --reason Asked --yes")
    #expect([result["operations"], result["filesErased"]] == [3, 2])
    #expect(
      try result.column("outOfReach", "kind") == [
        "package", "backup", "backup", "device", "device", "stick", "table", "plan",
      ])
    #expect(try traces(in: depot.folder) == [])
    #expect(try traces(in: depot.backups.backUp(to: backup, isEncrypted: false).path) == [])

    #expect(try depot.flags(second) == ["ERASURE_PENDING"])
    for device in [try world.device, second] { try world.trip(device) }
    #expect(try traces(in: world.device.folder, second.folder) == [])
    for device in [try world.device, second] { try world.trip(device) }
    #expect(try depot.flags(second) == [])
    #expect(try depot.erase(id).outOfReach.map(\.kind) == [.package, .backup, .stick, .table])

    try expectWhole()
    #expect(try world.device.assignments.all().isEmpty)
    #expect(try depot.overview.status().reports == 200)
    #expect(
      try scratch.satchel("depot show \(id.short)", status: 1).description.contains(
        "erased by clerk"))
    #expect(try scratch.satchel("depot reports --search stays").list("reports").count == 200)
    #expect(try scratch.satchel("depot export --form pump --out table.csv")["rows"] == 200)
    try scratch.satchel("depot evidence --all --whole-ledger --out all.tar")
    #expect(
      try scratch.satchel("verify all.tar --depot", depot.signingKey.fingerprint)["reports"] == 200)
  }

  @Test(.rule("E2")) func anOldStickOrALateEditDoesNotBringItBack() throws {
    let id = try add()
    _ = try world.device.exporter.export(to: world.stick)
    try world.trip()
    try depot.erase(id)
    let again = try depot.importer.importBundles(under: [world.stick])
    #expect(again.tally.counts + [again.tally.photosStored] == [0, 0, 0, 1, 0])
    #expect(again.warnings.map(\.code) == [.reportErased])
    try world.device.change(id, #"{"note": "secret-late"}"#, photos: [photo("secret-late")])
    #expect(try world.trip().tally.photosStored == 0)
    #expect(try traces(in: depot.folder, world.device.folder) == [])
    #expect(try world.device.reports.all().isEmpty && depot.reports.all().isEmpty)
    try add("next")
    try world.trip()
    #expect(try depot.flags(world.device) == [])
    try expectWhole()
  }

  @Test(.rule("E4"), arguments: [true, false])
  func aFileThatAnotherReportHasIsKeptOrSentAgain(hasArrived: Bool) throws {
    let shared = try photo("shared")
    let id = try add(photos: [shared])
    try world.trip()
    let other = try add("other", photos: [shared])
    if hasArrived { try world.trip() }
    let result = try depot.erase(id)
    #expect(result.outcome.contains("1 file is kept") == hasArrived)
    try world.trip()
    #expect(try world.device.states() == [hasArrived ? .synced : .pending])
    try world.trip()
    try world.expectLevel(other)
    #expect(try depot.reports.show(other).photos.map(\.isHeld) == [true])
    try expectWhole()
  }

  @Test(.rule("E5"), arguments: [1, 30]) func aRestoreBringsItBackUntilADeviceReturnsTheNotice(
    count: Int
  ) throws {
    let ids = try (0..<count).map { try add("secret-\($0)") }
    try world.trip()
    _ = try depot.backups.backUp(to: scratch.path / "backup")
    for id in ids { try depot.erase(id) }
    try world.trip()
    let restored = try scratch.satchel("depot restore backup --store restored")
    #expect(
      try restored.column("warnings", "code") == [
        "ERASURE_UNDONE", "QUESTION_OPEN", "QUESTION_OPEN",
      ])
    world.depot = try world.open(depot: scratch.path / "restored")
    #expect(try depot.reports.all().count == count)
    #expect(try world.trip().warnings.contains { $0.code == .reportErased })
    #expect(try depot.reports.all().isEmpty == (count == 1))
    #expect(try traces(in: world.device.folder) == [])
    try world.trip()
    #expect(try traces(in: depot.folder) == [])
    #expect(try depot.erase(ids[0]).earlier?.reason == "Asked to")
    try expectWhole()
  }

  @Test func rescuingADevicesFolderDoesNotBringItBack() throws {
    let id = try add()
    try world.trip()
    try world.device.drafts.amend(id, edits: [])
    _ = try world.device.drafts.start(.form("pump"))
    try depot.erase(id)
    #expect(try scratch.satchel("depot recover device --drafts drafts")["drafts"] == 1)
    #expect(try traces(in: depot.folder, scratch.path / "drafts") == [])
  }

  @Test func aNoticeThatTheDepotDidNotSignErasesNothing() throws {
    let id = try add()
    try world.trip()
    let forger = try Forger(world, as: world.device)
    let line = ErasureNotice(
      depotID: depot.id, reportID: id, account: "north", by: "a", reason: "b",
      time: TestClock.start, photos: [], instances: []
    ).json.line
    let pages = PageWriter()
    try pages.add(line, signature: forger.keys.signing.sign(line, as: .erasure), to: .erasures)
    #expect(
      try !depot.importer.importBundles(under: [forger.bundle(extra: pages.finish())]).leftSomething
    )
    #expect(try depot.reports.all().count == 1)
  }

  @Test(.rule("E2")) func aPhoneDoesNotBringItBackByAnyDevice() throws {
    let world = try World.forPhones()
    let filled = Filled(
      "1", "<front>secret-a.jpg</front>", files: [("secret-a.jpg", Bytes("secret-picture"))])
    let devices = try [
      world.device, world.enrol("south"), world.enrol("west"), world.enrol("east"),
    ]
    let id = try devices[0].take(filled).record.reportID
    try devices[1].take(filled)
    try devices[2].take(Filled("2", "<front>secret-edit</front>", editing: "1"))
    for device in devices { try world.trip(device) }
    #expect(try world.depot.erase(id).reports.count == 3)
    try devices[3].take(filled)
    for device in devices { try world.trip(device) }
    for again in [
      filled, Filled("3", "<front>secret-3</front>", editing: "1"),
      Filled("4", "<front>secret-4</front>", editing: "3"),
    ] {
      #expect(failure { try devices[0].take(again) }?.code == .reportErased)
    }
    for folder in devices.map(\.folder) + [world.depot.folder] {
      #expect(try traces(in: folder) == [])
    }
    #expect(try world.depot.overview.status().reports == 0)
    #expect(try world.depot.checker.check().faults == [])
  }

  @Test func anAppWithNoKeysIsToldThatItIsErased() throws {
    func send() throws -> JSONValue {
      let batch =
        #"{"deviceId": "a", "appVersion": "1", "schemaVersion": 1, "reports": [{"localId": "secret-id", "formId": "pump", "payload": {"condition": "good", "note": "secret"}}]}"#
      let reply = Spool.inMemory()
      try depot.keylessReports.submit(
        KeylessBatch(parsing: Bytes(batch)), from: depot.accounts.all()[0], reply: reply)
      return try JSONValue(parsing: reply.finish().allBytes()).list("results")[0]
    }
    try world.assign("A")
    #expect(try depot.erase(send().get("serverId")).outOfReach.contains { $0.kind == .app })
    #expect(try send()["errorCode"] == "REPORT_ERASED".json)
    #expect(try traces(in: depot.folder) == [])
  }

  @Test func aBackupFinishesAnErasureThatWasStopped() throws {
    let id = try add()
    try world.trip()
    let index = try scratch.file("depot/index.sqlite/in the way", "").folder
    #expect(try depot.erase(id).warnings.map(\.code) == [.erasureUnfinished])
    #expect(try depot.overview.status().warnings.contains { $0.code == .erasureUnfinished })
    #expect(try traces(in: depot.folder) != [])
    try disk.removeTree(index)
    #expect(
      try traces(
        in: depot.backups.backUp(to: scratch.path / "backup", isEncrypted: false).path, depot.folder
      ) == [])
  }
}
