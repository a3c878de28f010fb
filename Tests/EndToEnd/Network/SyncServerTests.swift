import SatchelCore
import SatchelDepot
import SatchelDevice
import Testing

@testable import TestSupport

@Suite(.failsOnHang) struct SyncServerTests {
  @Test func assignmentsComeInPagesAndAnUnknownCursorRefreshesAll() throws {
    let world = try World()
    _ = try world.depot.assignments.save(
      Rows(
        (0..<250).map { Assignment(id: "N\($0)", account: "north", formID: "pump") } + [
          Assignment(id: "S", account: "south", formID: "pump")
        ]))
    let server = try world.serve()
    let app = try world.client(of: server)
    func page(_ cursor: String?) throws -> (
      ids: [String], flags: [Bool], cursor: String, json: JSONValue
    ) {
      let json = try app.call("/v1/assignments" + (cursor.map { "?since=\($0)" } ?? "")).json
      return (
        try json.column("assignments", "id"), try [json.get("fullRefresh"), json.get("hasMore")],
        try json.get("cursor"), json
      )
    }
    let first = try page(nil)
    #expect(first.flags == [true, true])
    #expect(try first.json.column("forms", "id") == ["pump"])
    _ = try world.depot.assignments.assign("N0", to: "south")
    let second = try page(first.cursor)
    #expect(first.ids + second.ids == (0..<250).map { "N\($0)" })
    #expect(second.flags == [false, false])
    #expect(try second.json.get("removals") == ["N0"])
    let quiet = try page(second.cursor)
    #expect(quiet.ids == [])
    #expect(try quiet.json.list("forms") == [])
    #expect(try quiet.json.list("removals") == [])

    _ = try world.depot.forms.add(json(World.form).merging(json(#"{"version": 2}"#)).line)
    #expect(try page(quiet.cursor).json.column("forms", "version") == ["1", "2"])
    for cursor in ["nonsense", "9" + quiet.cursor, "1" + quiet.cursor.drop { $0 != "-" }] {
      let again = try page(cursor)
      #expect(again.flags == [true, true])
      #expect(again.ids.first == "N1")
    }
  }

  @Test func eachListenerServesOnlyItsOwnRoutes() throws {
    let world = try World()
    let server = try world.serve()
    var app = try world.client(of: server)
    let console = String(server.url.dropFirst("http://".count).drop { $0 != "/" })
    #expect(
      try [app.call(console), app.call("/"), app.call("/v1/bundles")].map(\.status) == [
        404, 404, 405,
      ])
    app.url = String(server.url.dropLast(console.count))
    #expect(try app.call("/v1/assignments").status == 403)
    #expect(try Server("depot", in: world.scratch).syncUrl == "")
  }

  @Test func whatIsTooLargeOrNoBundleIsRefusedAndAStalledClientHoldsUpNobody() throws {
    let world = try World()
    try world.assign("A")
    let server = try world.serve()
    let app = try world.client(of: server)
    let stalled = try Connection(to: server.syncUrl)
    stalled.write(
      Bytes("POST /v1/bundles HTTP/1.1\r\nHost: depot\r\nContent-Length: 900000\r\n\r\n")
        + world.random.bytes(100_000))
    #expect(try app.send("1").outcome == "ACCEPTED 1")

    let large = Bytes(repeating: 32, count: 8_000_001)
    for header in ["Expect:", "Expect: 100-continue", "Transfer-Encoding: chunked"] {
      #expect(
        try app.call("/v1/reports/sync", ["-H", header, "--json", "@-"], input: large).json
          .errorCode == "LIMIT_EXCEEDED")
    }
    #expect(try app.post(Array(repeating: "{}", count: 1001).joined(separator: ",")).status == 413)
    #expect(try app.call("/v1/reports/sync", ["--json", "{"]).status == 400)
    let huge = try Connection(to: server.syncUrl)
    huge.write(
      Bytes("POST /v1/bundles HTTP/1.1\r\nHost: depot\r\nContent-Length: 3000000000\r\n\r\n"))
    #expect(huge.readMessage().text.hasPrefix("HTTP/1.1 413"))

    let elsewhere = try World(seed: 2)
    let foreign = try elsewhere.device.exporter.export(to: elsewhere.stick).files[0]
    #expect(
      try app.call("/v1/bundles", ["--data-binary", "@\(foreign)"]).json.errorCode
        == "NOT_FOR_THIS_DEPOT")
    #expect(
      try app.call("/v1/bundles", ["--data-binary", "holiday"]).json.errorCode == "FILE_DAMAGED")
    withExtendedLifetime(stalled) {}
  }

  @Test func reportsDoNotWaitWithAPhotoForAnImportOfSticks() throws {
    let world = try World()
    try world.assign("A")
    let server = try world.serve()
    let app = try world.client(of: server)
    let id = try app.send("1").serverID
    let photo = try world.photo(200_000).path
    let importing = try Running(
      ["bash", "-c", "exec 9>depot/transfer.lock; flock 9; echo held; exec sleep 100"],
      in: world.scratch.path)
    _ = try eventually("the lock") { importing.outputSoFar.isEmpty ? nil : true }
    let upload = try Running(
      [
        "curl", "-s", "-H", "Authorization: Bearer \(app.token)", "-F", "photo=@\(photo)",
        "\(app.url)/v1/reports/\(id)/photos",
      ], in: world.scratch.path)
    for number in 2...6 { #expect(try app.send("\(number)").outcome == "ACCEPTED 1") }
    #expect(upload.outputSoFar == "")
    importing.stop()
    #expect(try upload.finish().json.get("size") == 200_000)
  }

  @Test func aNearlyFullDiskIsAReasonToComeBackLater() throws {
    let world = try World()
    _ = try world.depot.settings.set("storageFloorBytes", to: "900000TB")
    let server = try world.serve()
    let reply = try world.client(of: server).call(
      "/v1/bundles", ["--data-binary", "@-"], input: world.random.bytes(200_000))
    #expect(reply.status == 503)
    #expect(reply.json.errorCode == "DEPOT_UNAVAILABLE")
    #expect(!reply.json.description.contains("\(world.scratch.path)"))
  }

  @Test func curlCarriesABundleFromAStick() throws {
    let world = try World()
    let id = try world.device.add(photos: [world.photo()])
    let bundle = try world.device.exporter.export(to: world.stick).files[0]
    let server = try world.serve()
    try world.scratch.shell(
      "curl -sf --data-binary @\(bundle) -o stick/a.receipt \(server.syncUrl)/v1/bundles")
    #expect(try world.device.receiver.receive(from: [world.stick]).receiptCount == 1)
    try world.expectLevel(id)
  }

  @Test func schemathesisFindsNothingOutsideTheDescription() throws {
    let world = try World()
    try world.assign("P-001")
    let scratch = world.scratch
    let server = try Server("depot", in: world.scratch, ["--sync", "localhost:0"])
    let token: String = try scratch.satchel("depot token north").get("token")
    let report = try SyncClient(scratch: scratch, url: server.syncUrl, token: token)
      .send("1", #"{"serial": "007-A", "condition": "good"}"#, on: "P-001").serverID
    try scratch.file("schemathesis.toml", "[parameters]\nserverId = \"\(report)\"\n")
    // A bad report is a 200 with a verdict, and valid JSON can still be refused, so those two checks do not apply.
    let output = try scratch.shell(
      """
      \(python.folder)/schemathesis run \(projectFolder)/Formats/openapi.yaml --url \(server.syncUrl) --seed 1 --max-examples 40 \
        -H 'Authorization: Bearer \(token)' --checks all --exclude-checks negative_data_rejection,positive_data_acceptance \
        --generation-database none --suppress-health-check all --request-timeout 120 --no-color
      """)
    #expect(output.contains("Tested: 4"))
    #expect(try scratch.satchel("depot check").get("photos") > 0)
  }

}
