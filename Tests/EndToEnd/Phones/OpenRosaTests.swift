import SatchelCore
import SatchelDepot
import SatchelDevice
import SatchelPlatform
import Testing

@testable import TestSupport

extension World {
  func phone(_ name: String = "helper", of server: Server) throws -> CollectClient {
    CollectClient(
      scratch: scratch, server: server.phonesUrl,
      token: try scratch.satchel("device phone add", name).get("token"))
  }
}

@Suite(.failsOnHang) struct OpenRosaTests {
  private func setUp() throws -> (World, Server, CollectClient) {
    let world = try World.forPhones()
    try world.assign("A")
    _ = try world.device
    let server = try world.servePhones()
    return (world, server, try world.phone(of: server))
  }

  @Test func aPhoneGetsOnlyTheFormsThatSuitItWithItsAssignments() throws {
    let (world, server, phone) = try setUp()
    let folder = world.unique("forms")
    #expect(
      try phone.fetchForms(into: folder).map { [$0["formID"], $0["name"], $0["version"]] } == [
        ["pump", "Pump", "1"]
      ])
    #expect(try (folder / "pump.xml").bytes == phoneForm())
    #expect(try (folder / "pump-media/assignments.csv").bytes.text == "name,label,due\nA,A,\n")
    try phone.send(Filled("1", "<assignment>A</assignment>"))
    try phone.fetchForms(into: folder)
    #expect(try (folder / "pump-media/assignments.csv").bytes.text == "name,label,due\n")
    try world.depot.publish(phoneForm(version: "2", model: #"<submission auto-delete="true"/>"#))
    try world.trip()
    #expect(try phone.fetchForms(into: folder) == [])
    let item = try #require(
      world.scratch.satchel("depot show \(world.device.reports.all()[0].id)").list("history").first)
    #expect(item["by"] == "helper")
    #expect(item["submission"]?["phone"] == "helper")
    withExtendedLifetime(server) {}
  }

  @Test(.rule("P1")) func onlyAKnownTokenGetsInAndEachListenerServesItsOwn() throws {
    let (world, server, phone) = try setUp()
    #expect(try world.device.folder.filesContaining(Bytes(phone.token)) == [])
    let page = server.url.dropFirst("http://".count).drop { $0 != "/" }
    let fieldApp = server.url.dropLast(page.count)
    let others = [
      server.phonesUrl + page, server.phonesUrl + "/formList",
      server.phonesUrl + "/key/guess/formList", "\(fieldApp)/key/\(phone.token)/formList",
    ]
    #expect(try others.map { try phone.call($0).status } == [404, 404, 403, 403])
    let head = try phone.call(phone.base + "/submission", ["--head"])
    #expect(head.head.contains("x-openrosa-accept-content-length: 100000000"))
    try world.scratch.satchel("device phone revoke Helper")
    #expect(
      try [phone.call(phone.base + "/formList"), phone.post(Filled("1"))].map(\.status) == [
        403, 403,
      ])
    #expect(try world.scratch.satchel("device phone list").column("phones", "revoked") == ["true"])
    #expect(try world.device.states() == [])
  }

  @Test func whatCannotBeCarriedIsRefusedInWordsForThePhonesPerson() throws {
    let (world, server, phone) = try setUp()
    let many = (0...1000).map { ("\($0)", Bytes("\($0)")) }
    let replies = try [
      phone.post(Filled("1", version: "9")), phone.post(Filled(xml: Bytes("<data id='pump'>"))),
      phone.post(Filled(xml: phoneForm())), phone.call(phone.base + "/submission", ["-F", "a=b"]),
      phone.post(Filled("2", files: many)),
      phone.post(Filled(xml: Bytes(repeating: 32, count: 32_000_001))),
      phone.call(phone.base + "/submission", ["-H", "Content-Length: 3000000000", "-d", ""]),
    ]
    #expect(replies.map(\.status) == [404, 400, 400, 400, 400, 413, 413])
    #expect(replies.allSatisfy { $0.body.text.contains("It is still on this phone.") })
    _ = try world.depot.settings.set("storageFloorBytes", to: "900000TB")
    try world.trip()
    let full = try phone.post(Filled("3", files: [("a.jpg", world.random.bytes(400_000))]))
    #expect(full.status == 507)
    #expect(!full.body.text.contains("\(world.scratch.path)"))
    #expect(try world.device.states() == [])
    withExtendedLifetime(server) {}
  }

  @Test func aLockedDeviceKeepsAnswersSealedWhileTheyArrive() throws {
    let world = try World.forPhones()
    let device = try world.enrol(
      "north", as: "device", keyStorage: PassphraseLock("a made-up phrase"))
    try world.scratch.file("phrase", "a made-up phrase")
    let token = try device.phones.add("helper", at: "http://laptop").token
    let locked = try world.servePhones()
    #expect(
      try CollectClient(scratch: world.scratch, server: locked.phonesUrl, token: token).post(
        Filled("1")
      ).status == 503)
    let server = try Server(
      "device", in: world.scratch, ["--phones", "127.0.0.1:0", "--passphrase-file", "phrase"])
    let phone = CollectClient(scratch: world.scratch, server: server.phonesUrl, token: token)
    let secret = "a-private-answer"
    let content = Bytes(String(repeating: secret, count: 100_000))
    let filled = Filled(
      "1", "<assignment>\(secret)</assignment>", files: [("a.txt", content), ("b.txt", [1])])
    let halfWay = try phone.beginPost(filled)
    _ = try eventually("the spool") {
      try device.folder.files("tmp").first { try $0.bytes.count > 1_000_000 }
    }
    #expect(try phone.post(filled, files: 0..<1, isLast: false).status == 201)
    #expect(try device.folder.filesContaining(Bytes(secret)) == [])
    try phone.send(filled)
    let photo = try device.reports.show(device.reports.all()[0].id).photos[0]
    #expect(try device.reports.openPhoto(photo.sha256).allBytes() == content)
    withExtendedLifetime(halfWay) {}
  }

  @Test func zbarReadsTheTerminalsCodeBackToTheSettings() throws {
    let world = try World.forPhones()
    _ = try world.device
    let output = try world.scratch.start("device phone add helper --url http://192.0.2.7:8751/")
      .finish().output
    let lines = output.split(separator: "\n").filter { $0.allSatisfy(" ▄▀█".contains) }
    let rows = lines.flatMap { line in
      ["▀█", "▄█"].map { dark in line.map { dark.contains($0) ? "1111" : "0000" }.joined() }
    }
    let picture = rows.flatMap { Array(repeating: $0, count: 4) }.joined(separator: "\n")
    try world.scratch.file("code.pbm", "P1 \(rows[0].count) \(4 * rows.count)\n\(picture)\n")
    let settings = try world.scratch.settings(inCode: "code.pbm")
    let address = try #require(settings["general"]?["server_url"]?.string)
    #expect(output.contains("\n\(address)\n"))
    #expect(
      try world.device.phones.phone(
        withToken: String(address.trimmingPrefix("http://192.0.2.7:8751/key/")))?.name == "helper")
    #expect(settings["general"]?["delete_send"] == false)
    #expect(settings["general"]?["form_update_mode"] == "match_exactly")
    #expect(try settings["admin"] == json(#"{"delete_after_send": false}"#))
    #expect(settings["general"]?["image_size"] == nil)
    #expect(settings["project"]?["name"] == "Test depot")
  }

  @Test func aButtonServesPhonesAtThePortThatTheyKnow() throws {
    let world = try World.forPhones()
    _ = try world.device
    let port = try #require(world.servePhones().phonesUrl.split(separator: ":").last)
    let token: String = try world.scratch.satchel("device phone add Helper").get("token")

    let server = try Server("device", in: world.scratch)
    let browser = try Browser()
    try browser.setWidth(360)
    try browser.open(server.url)
    try browser.click("Sync")
    try browser.click("Take reports from phones")
    try browser.see("Phones cannot send by Wi-Fi just now.")
    #expect(try !browser.text.contains("Add a phone"))
    try browser.snap("phones-off")
    try browser.click("Let phones send by Wi-Fi")
    try browser.see("Add a phone")
    try CollectClient(scratch: world.scratch, server: "http://127.0.0.1:\(port)", token: token)
      .send(Filled("1"))
    #expect(try world.device.reports.all().count == 1)
    // A listener on every address would answer here too.
    let elsewhere = try world.scratch.run([
      "curl", "-s", "--noproxy", "*", "http://127.0.0.2:\(port)",
    ])
    #expect(elsewhere.status == 7)
  }

  @Test func aCopyOfAPhoneOnAStickIsCollectedFromThePage() throws {
    let world = try World.forPhones()
    _ = try world.device
    try world.scratch.file("media/PHONE/instances/visit/visit.xml", Filled("1").xml)
    let (server, browser) = try (Server("device", in: world.scratch), Browser())
    try browser.open(server.url)
    try browser.open(server.base + "phones")
    try browser.type("Helper", into: "Whose phone?")
    try browser.follow("Collect")
    try browser.see("Take them all")
    try browser.look(at: "cable")
    #expect(try world.device.reports.all().isEmpty)
    try browser.follow("Take them all")
    try browser.see("New: 1.")
    #expect(try world.device.reports.all().map(\.filledBy) == ["Helper"])
  }

  @Test func thePhonesPageSetsOneUpAndShowsWhatCame() throws {
    let world = try World.forPhones()
    _ = try world.device
    let server = try world.servePhones()
    let browser = try Browser()
    try browser.setWidth(360)
    try browser.open(server.url)
    try browser.click("Phones")
    try browser.see("Nothing has come from a phone yet.")
    try browser.type("Helper <1>", into: "Whose phone?")
    try browser.click("Add a phone")
    try browser.see("The code for Helper <1>")
    try browser.snap("phones-code")
    try world.scratch.file("screen.png", browser.screenshot())
    let address = try #require(
      world.scratch.settings(inCode: "screen.png")["general"]?["server_url"]?.string)
    let phone = CollectClient(
      scratch: world.scratch, server: server.phonesUrl,
      token: String(address.trimmingPrefix(server.phonesUrl + "/key/")))
    try phone.send(Filled("1"))
    #expect(try phone.post(Filled("2", files: [("a.jpg", [1])]), isLast: false).status == 201)
    try browser.click("Done")
    try browser.see("These did not come whole")
    try browser.snap("phones")
    try browser.click("Send on")
    try browser.call("/alert/accept")
    try browser.see("2 not yet confirmed")
    try browser.click("Revoke")
    try browser.call("/alert/accept")
    _ = try eventually("the revocation") { try phone.post(Filled("3")).status == 403 ? true : nil }
    try browser.click("Open")
    try browser.see("for the phone of Helper <1>")
    try browser.snap("phones-report")
  }

  @Test func theConsoleSaysWhyOneIsHeldAndWhichIsADuplicate() throws {
    let world = try World.forPhones()
    let south = try world.enrol("south")
    let id = try world.device.take(Filled("1")).record.reportID
    try south.take(Filled("1"))
    try south.take(Filled("2", "<flow>plenty</flow>"))
    try world.trip()
    try world.trip(south)
    let server = try Server("depot", in: world.scratch)
    let browser = try Browser()
    try browser.open(server.url)
    try browser.open(server.base + "report?id=\(id)")
    try browser.see("A phone also sent this to another device")
    try browser.snap("phones-duplicate")
    try browser.click("Decide")
    try browser.see("It came from a phone, and failed a check")
    try browser.click("Compare")
    try browser.see("Flow: must be a whole number")
    try browser.snap("phones-held")
  }
}

extension Scratch {
  fileprivate func settings(inCode picture: String) throws -> JSONValue {
    try json(
      shell(
        """
        zbarimg --quiet --raw --nodbus \(picture) | base64 -d |
          python3 -c 'import sys, zlib; print(zlib.decompress(sys.stdin.buffer.read()).decode())'
        """))
  }
}
