import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelDevice
import SatchelPlatform
import Testing

@testable import TestSupport

/// `POST /v1/reports/sync`, and the tokens.
@Suite(.failsOnHang) struct KeylessTests {
  let world: World
  let server: Server
  let app: SyncClient

  init() throws {
    world = try World()
    try world.assign("A")
    try world.assign("S", to: "south")
    server = try world.serve()
    app = try world.client(of: server)
  }

  @Test(.rule("N4")) func sendingAgainGivesTheVerdictAgainAndNoRevision() throws {
    var cutOff = app
    let proxy = try FaultyProxy(to: server.syncUrl, [.cutAfterCommit])
    cutOff.url = proxy.url
    #expect(
      try cutOff.post(
        #"{"localId": "1", "assignmentId": "A", "payload": {"condition": "good", "flow": 1}}"#
      ).status == 0)
    let id = try #require(world.depot.reports.all().first).id
    let again = try app.send("1", #"{"flow": 1.0, "condition": "good"}"#)
    #expect(again.outcome == "ACCEPTED 1")
    #expect(try again.serverID == id)
    #expect(
      try app.send("1", #"{"condition": "worn"}"#, base: 1, serverID: id).outcome == "ACCEPTED 2")
    #expect(try app.send("1", #"{"condition": "worn"}"#, base: 1).outcome == "ACCEPTED 2")
    #expect(
      try app.send("1", #"{"condition": "good", "flow": 1}"#, base: 0, serverID: id).outcome
        == "ACCEPTED 1")
    #expect(try world.depot.verdicts(id) == [.accepted(revision: 1), .accepted(revision: 2)])
    #expect(try world.depot.devices.all().map(\.flags.count) == [0])
  }

  @Test func aConflictGivesTheHeadAndTellsOfADecision() throws {
    let id = try app.send("1").serverID
    var other = app
    other.deviceID = "tablet"
    #expect(
      try other.send("1", #"{"condition": "worn"}"#, base: 1, serverID: id).outcome == "ACCEPTED 2")
    let conflict = try app.send("1", #"{"condition": "failed"}"#, base: 1)
    #expect(conflict.outcome == "CONFLICT REPORT_CONFLICT")
    #expect(try conflict.get("revision") == 2)
    #expect(try conflict["serverPayload"] == json(#"{"condition": "worn"}"#))
    _ = try world.depot.decisions.decide(
      world.depot.decisions.waiting().list[0].operation.id, .accepted, by: "clerk", reason: "Newer")
    #expect(try app.send("1", #"{"condition": "failed"}"#, base: 1).outcome == "ACCEPTED 3")
    for stale in [nil, 2] {
      #expect(
        try app.send("1", #"{"condition": "worn"}"#, base: stale).outcome
          == "CONFLICT REPORT_CONFLICT")
    }
    #expect(try conflict.get("serverPayloadVersion") == 1)
    // The tablet's own ID is enough, once it has named the report.
    #expect(try other.send("1", #"{"condition": "worn"}"#, base: 1).outcome == "ACCEPTED 2")
    #expect(try world.depot.reports.all().count == 1)
  }

  @Test(.rule("N4")) func aLateRepeatChangesNothing() throws {
    let id = try app.send("1").serverID
    _ = try world.depot.amend(id, patch: ["flow": 1], by: "clerk")
    let outcomes = try ["odd", "worn", "failed", "worn", "odd"].map {
      try app.send("1", #"{"condition": "\#($0)"}"#, base: 1).outcome
    }
    #expect(outcomes[3] == outcomes[1])
    #expect(outcomes[4] == "REJECTED REPORT_REJECTED")
    #expect(
      try world.depot.decisions.waiting().list.map(\.operation.payload) == [["condition": "failed"]]
    )

    // Nor does a new form version or a returned assignment undo what a person has dismissed.
    _ = try world.depot.assignments.assign("A", to: nil)
    let dismissed = try app.send("2").serverID
    _ = try world.depot.decisions.decide(
      world.depot.decisions.waiting().list[1].id, .dismissed, by: "clerk", reason: "Cancelled")
    try world.assign("A")
    _ = try world.depot.forms.add(json(World.form).merging(["version": 2]).line)
    #expect(try app.send("2", version: 2).outcome == "REJECTED DISMISSED")
    #expect(
      try app.send("1", #"{"condition": "failed"}"#, base: 1, version: 2).outcome
        == "CONFLICT REPORT_CONFLICT")
    #expect(try world.depot.verdicts(id).count == 5)
    #expect(try world.depot.verdicts(dismissed).count == 1)
  }

  @Test(.rule("R7")) func anAppLearnsOfARestoreAndItsWorkGoesBackInAnyOrder() throws {
    let id = try app.send("1").serverID
    let other = try app.send("2").serverID
    let old = try world.snapshot(world.depot.folder)
    try app.send("1", #"{"condition": "worn"}"#, base: 1)
    let tag = try app.send("2", #"{"condition": "worn"}"#, base: 1)["revisionTag"]
    let later = try app.send("3").serverID
    let cursor = try app.post("").json.get("cursor") as String
    #expect(try app.post("", cursor: cursor).json.get("depotRestored") == false)

    let restored = try Server(
      "depot", in: world.scratch, ["--store", "\(old)", "--sync", "127.0.0.1:0"])
    var app = app
    world.depot = try world.open(depot: old)
    app.url = restored.syncUrl
    #expect(try app.post("", cursor: cursor).json.get("depotRestored") == true)
    #expect(try app.send("3", serverID: later).serverID == later)
    #expect(
      try app.send("1", #"{"condition": "failed"}"#, base: 2).outcome == "CONFLICT BASE_UNKNOWN")
    #expect(try app.send("1", #"{"condition": "worn"}"#, base: 1).outcome == "ACCEPTED 2")
    #expect(try world.depot.decisions.waiting().list.map(\.reportID) == [id])
    #expect(try app.send("1", #"{"condition": "failed"}"#, base: 2).outcome == "ACCEPTED 3")
    #expect(try world.depot.decisions.waiting().list.isEmpty)
    // Revision 2 is now somebody else's, which only the tag can tell.
    _ = try world.depot.amend(other, patch: json(#"{"flow": 1}"#), by: "clerk")
    #expect(
      try app.send("2", #"{"condition": "failed"}"#, base: 2, tag: tag).outcome
        == "CONFLICT BASE_UNKNOWN")
  }

  @Test(.rule("V9")) func aReportKeepsTheFormThatItWasFilledInOn() throws {
    #expect(try app.send("1", version: 2).outcome == "REJECTED SCHEMA_UNSUPPORTED")
    _ = try world.depot.forms.add(json(World.form).merging(["version": 2]).line)
    #expect(try app.send("1", version: 2).outcome == "ACCEPTED 1")
    _ = try world.depot.forms.add(
      Bytes(
        #"{"id": "well", "version": 1, "schema": {"type": "object", "properties": {"depth": {"type": "number"}}}}"#
      ))
    _ = try world.depot.assignments.save(
      Rows([Assignment(id: "A", account: "north", formID: "well")]))
    #expect(try app.send("2").outcome == "CONFLICT ASSIGNMENT_CHANGED")
    #expect(try app.send("3", #"{"depth": 4}"#).outcome == "ACCEPTED 1")
    let free = try app.post(
      #"{"localId": "4", "formId": "pump", "payload": {"condition": "good"}}"#)
    #expect(try free.json.list("results").map(\.outcome) == ["ACCEPTED 1"])
  }

  @Test func anIDCanBeNeitherForeseenNorChosenNorPassedOffAsADevices() throws {
    let elsewhere = try World(seed: 2)
    try elsewhere.assign("A")
    let twin = try elsewhere.serve()
    let guess = try elsewhere.client(of: twin).send("1").serverID
    let id = try app.send("1", serverID: guess).serverID
    #expect(id != guess)
    #expect(try app.send("1").serverID == id)

    try world.trip()
    var decoy = try world.client(of: server, account: "south")
    for name in [try world.device.id.description, try world.device.id.short] {
      decoy.deviceID = name
      try decoy.send("1", on: "S")
    }
    #expect(
      failure { try world.depot.accounts.revoke(world.device.id.short) }?.code == .ambiguousID)
    #expect(
      try world.depot.accounts.revoke(world.device.id.description).devices == [world.device.id])
  }

  @Test func reportsAreListedInTheOrderOfTheirArrival() throws {
    let ids = try (1...8).map { try app.send("\($0)").serverID }
    #expect(try world.depot.reports.all().map(\.id) == ids)
    #expect(ids != ids.sorted())

  }

  @Test func aReplyStopsRepeatingLargeHeads() throws {
    try app.send(
      "1", #"{"condition": "good", "note": "\#(String(repeating: "x", count: 900_000))"}"#)
    let stale = #"{"localId": "1", "assignmentId": "A", "payload": {"condition": "worn"}}"#
    try world.scratch.file(
      "request",
      #"{"deviceId": "phone", "appVersion": "1", "schemaVersion": 1, "reports": [\#(Array(repeating: stale, count: 21).joined(separator: ","))]}"#
    )
    let counts = try world.scratch.shell(
      "curl -s -H 'Authorization: Bearer \(app.token)' --json @request \(app.url)/v1/reports/sync | grep -owE 'serverPayload|REPORT_CONFLICT' | sort | uniq -c"
    )
    #expect(
      counts.split(whereSeparator: \.isWhitespace) == [
        "21", "REPORT_CONFLICT", "18", "serverPayload",
      ])
  }

  @Test func oneBadReportBlocksNoOther() throws {
    let south = try world.client(of: server, account: "south").send("1", on: "S").serverID
    func report(_ payload: String, _ more: String = #""assignmentId": "A""#) -> String {
      #"{"localId": "\#(world.unique("r").name)", \#(more), "payload": \#(payload)}"#
    }
    let good = #"{"condition": "good", "note": "}\"]"}"#
    let cases = [
      (report(#"{"condition": "odd"}"#), "REJECTED REPORT_REJECTED"),
      (report(#"{"condition": "good", "condition": "worn"}"#), "REJECTED OPERATION_MALFORMED"),
      (report(#"{"condition": "good", "note": "\ud83d"}"#), "REJECTED OPERATION_MALFORMED"),
      (report(#"{"flow": NaN}"#), "REJECTED OPERATION_MALFORMED"),
      (#"{"localId": "\ud83d", "payload": {}}"#, "REJECTED OPERATION_MALFORMED"),
      (report("[1]"), "REJECTED OPERATION_MALFORMED"), ("7", "REJECTED OPERATION_MALFORMED"),
      (report(good, #""serverId": "nonsense""#), "REJECTED OPERATION_MALFORMED"),
      (report(good, #""assignmentId": null"#), "REJECTED OPERATION_MALFORMED"),
      (
        report(
          #"{"a": \#(String(repeating: "[", count: 99) + String(repeating: "]", count: 99))}"#),
        "REJECTED LIMIT_EXCEEDED"
      ),
      (
        report(#"{"note": "\#(String(repeating: "x", count: 1_000_000))"}"#),
        "REJECTED LIMIT_EXCEEDED"
      ),
      (report(good, #""assignmentId": "A", "schemaVersion": 5"#), "REJECTED SCHEMA_UNSUPPORTED"),
      (report(good, #""assignmentId": "nowhere""#), "CONFLICT ASSIGNMENT_CHANGED"),
      (report(good, #""assignmentId": "S""#), "CONFLICT ASSIGNMENT_CHANGED"),
      (
        report(good, #""assignmentId": "A", "serverId": "\#(south)", "baseRevision": 1"#),
        "REJECTED NOT_OWNER"
      ),
      (
        report(good, #""assignmentId": "A", "schemaVersion": 1.0, "baseRevision": 0.0"#),
        "ACCEPTED 1"
      ),
      (report(good, #""assignmentId": "A", "schemaVersion": 1.5"#), "REJECTED OPERATION_MALFORMED"),
      (report(good), "ACCEPTED 1"),
    ]
    _ = try world.depot.forms.add(json(World.form).merging(json(#"{"version": 2}"#)).line)
    _ = try world.depot.settings.set("minSupportedAppVersion", to: "3.1")
    let reply = try app.post(cases.map(\.0).joined(separator: ",")).json
    let results = try reply.list("results")
    #expect(results.map(\.outcome) == cases.map(\.1))
    #expect(try results[0].column("faults", "field") == ["condition"])
    #expect(results[1]["localId"]?.string != nil)
    #expect(results.allSatisfy { $0["serverPayload"] == nil && $0["serverId"] != south.json })
    #expect(try reply.get("serverSchemaVersion") == 2)
    #expect(try reply.get("minSupportedAppVersion") == "3.1.0")
    try world.scratch.satchel("depot evidence --all --out all")
    try world.scratch.satchel("verify all --depot", world.depot.signingKey.fingerprint)
    for report in try world.scratch.satchel("depot reports --all").column("reports", "reportId") {
      #expect(try world.scratch.start("depot show \(report)").finish().status == 0)
    }
  }

  @Test(.rule("N4")) func aReportIsTheSameByStickAndByJSON() throws {
    let id = try world.device.add(assignment: "A", photos: [world.photo()])
    try world.trip()
    #expect(
      try app.send(id.description.uppercased(), #"{"condition": "worn"}"#, base: 1).outcome
        == "ACCEPTED 2")
    try world.trip()
    try world.expectLevel(id)
    #expect(try world.depot.reports.all().count == 1)
    #expect(try world.depot.reports.show(id).photos.count == 1)
    #expect(try world.device.checker.check().faults == [])
    // The same names mean other reports for another account, and a plain name does for another device.
    var south = try world.client(of: server, account: "south")
    var tablet = app
    south.deviceID = "phone"
    tablet.deviceID = "tablet"
    let ids = try [
      south.send("\(id)", on: "S"), app.send("1"), tablet.send("1"), south.send("1", on: "S"),
    ]
    #expect(try Set(ids.map { try $0.serverID } + [id]).count == 5)
    #expect(ids.allSatisfy { $0.outcome == "ACCEPTED 1" })
    #expect(try world.depot.receipts.write(to: world.stick).receipts.count == 1)
  }

  @Test(.rule("N3")) func theDepotSignsAndSaysSo() throws {
    let id = try app.send("1").serverID
    let item = try world.scratch.satchel("depot show \(id)").list("history")[0]
    #expect(try item.get("signedByDepot"))
    #expect(try item["keyless"] == json(#"{"deviceId": "phone", "localId": "1"}"#))
    let words = "the depot, for the app phone, which has no keys"
    #expect(
      try world.scratch.start("depot show \(id)").finish().output.contains("signed by \(words)"))
    try world.scratch.satchel("depot evidence \(id) --out bag")
    #expect(try (world.scratch.path / "bag/data/pages/\(id).html").bytes.text.contains(words))
    #expect(
      try world.scratch.satchel("verify bag --depot", world.depot.signingKey.fingerprint).get(
        "signedByDepot") == 1)
  }

  @Test(.rule("V1")) func aDeviceCannotPassItsWorkOffAsAnApps() throws {
    try app.send("1")
    let forger = try Forger(world, as: world.device)
    let phone = try world.depot.devices.all()[0].id
    let lines = try [phone, world.device.id].map { author in
      var operation = try forger.operation()
      operation.author.deviceID = author
      operation.keyless = ReportOperation.Keyless(deviceID: "phone", localID: "2")
      return try forger.signed(operation.line())
    }
    #expect(
      try world.depot.importer.importBundles(under: [forger.bundle(lines: lines)]).tally.counts == [
        0, 0, 2, 0,
      ])
    #expect(try world.depot.reports.all().count == 1)
  }

  @Test(.rule("R7")) func aRestoredDepotTakesBackWhatItSignedForAnApp() throws {
    try world.trip()
    let old = try world.snapshot(world.depot.folder)
    let id = try app.send("1").serverID
    try world.trip()
    world.depot = try world.open(depot: old)
    for _ in 0..<2 { try world.trip() }
    try world.expectLevel(id)
    #expect(try world.depot.devices.all().compactMap(\.keylessName) == ["phone"])
    #expect(try world.depot.checker.check().faults == [])
  }

  @Test(.rule("V4")) func devicesAccountsAndTokensCanBeRevoked() throws {
    var tablet = app
    var stranger = app
    tablet.deviceID = "tablet"
    stranger.token = "satchel_wrong"
    let id = try app.send("1").serverID
    try world.scratch.satchel("depot revoke phone")
    #expect(try app.send("2").outcome == "REJECTED ACCESS_REVOKED")
    #expect(try tablet.send("2").outcome == "ACCEPTED 1")
    #expect(try app.upload(world.photo().path, to: id).status == 403)
    try world.scratch.satchel("depot revoke north")
    tablet.deviceID = "new"
    #expect(try tablet.send("3").outcome == "REJECTED ACCESS_REVOKED")
    #expect(try app.call("/v1/assignments").status == 403)
    #expect(try world.depot.decisions.waiting().list.count == 2)

    #expect(try world.scratch.satchel("depot token north", status: 1).errorCode == "ACCESS_REVOKED")
    tablet.token = try world.scratch.satchel("depot token north --reinstate").get("token")
    #expect(try app.post("").status == 401)
    #expect(try stranger.post("").status == 401)
    #expect(try tablet.post("").status == 200)
    #expect(try world.snapshot(world.depot.folder).filesContaining(Bytes(tablet.token)) == [])
    try world.scratch.satchel("depot token --revoke", Digest(of: Bytes(tablet.token)).short)
    #expect(try tablet.post("").json.errorCode == "TOKEN_INVALID")
  }
}
