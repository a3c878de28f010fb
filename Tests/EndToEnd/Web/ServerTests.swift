import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelDevice
import SatchelHTTP
import SatchelPlatform
import Testing

@testable import TestSupport

@Suite(.failsOnHang) struct ServerTests {
  private let world: World

  init() throws { world = try World() }

  /// The head and body of the reply, with the cookie jar unless `withCookie` is false.
  @discardableResult
  private func fetch(_ url: String, _ more: String..., withCookie: Bool = true) throws -> String {
    try world.scratch.run(
      ["curl", "-si", "--noproxy", "*"] + (withCookie ? ["-b", "jar", "-c", "jar"] : []) + more + [
        url
      ]
    ).output
  }

  @discardableResult
  private func post(_ page: String, _ body: String = "", to server: Server) throws -> String {
    try fetch(
      server.base + page, "-H",
      "Origin: \(server.base.split(separator: "/").prefix(2).joined(separator: "//"))",
      "--data-binary", body)
  }

  private func enter(_ side: String, _ more: String...) throws -> Server {
    let server = try Server(side, in: world.scratch, more)
    try fetch(server.url)
    return server
  }

  @Test func onlyTheBrowserThatUsedTheSecretGetsInAndOnlyFromItsOwnPages() throws {
    let server = try Server("depot", in: world.scratch)
    let host = server.base.split(separator: "/")[1]
    let folder = server.base.split(separator: "/")[2]
    #expect(try fetch(server.base).hasPrefix("HTTP/1.1 403"))
    #expect(try fetch(server.base + "?key=0").hasPrefix("HTTP/1.1 403"))
    #expect(try fetch(server.url).contains("Path=/\(folder)/; HttpOnly; SameSite=Strict"))
    let page = try fetch(server.base)
    #expect(page.hasPrefix("HTTP/1.1 200"))
    #expect(page.contains("Content-Security-Policy: default-src 'none'; script-src 'self'"))
    let refused = [
      try fetch(server.url, withCookie: false),
      try fetch(server.base + "app.js", withCookie: false), try fetch("http://\(host)/"),
      try fetch(server.base, "-H", "Origin: http://127.0.0.1:1"),
      try fetch(server.base, "-H", "Sec-Fetch-Site: same-site"),
      try fetch(server.base + "revoke?device=north", "-d", ""),
      try fetch(server.base + "revoke?device=north", "-d", "", "-H", "Origin: null"),
      try world.scratch.shell(
        "curl -si --noproxy '*' -H 'Host: elsewhere.example' -H \"Cookie: satchel=$(awk '/satchel/ {print $NF}' jar)\" \(server.base)"
      ),
    ]
    #expect(refused.map { $0.prefix(12) } == Array(repeating: "HTTP/1.1 403", count: 8))
    try world.scratch.file("large", Bytes(repeating: 97, count: 4_000_001))
    #expect(try post("decide", "@large", to: server).contains("HTTP/1.1 413"))
    let port = try #require(UInt16(host.split(separator: ":")[1]))
    #expect(
      try world.scratch.shell("cat /proc/net/tcp").contains(
        "0100007F:\(Hex.encode([UInt8(port >> 8), UInt8(port & 255)]).uppercased()) 00000000:0000 0A"
      ))
  }

  @Test func anAttachmentIsNeverServedAsAPage() throws {
    let html = Bytes("<html><script>alert(1)</script>")
    let id = try world.device.add(photos: [
      NewPhoto(world.scratch.file("a\"\r\nX-Evil: 1.jpg", html))
    ])
    try world.trip()
    for side in ["device", "depot"] {
      let server = try enter(side)
      let reply = try fetch(server.base + "photo?id=\(id)&hash=\(Digest(of: html))")
      for header in [
        "Content-Type: application/octet-stream", "attachment; filename=\"a-X-Evil-1.bin\"",
        "nosniff", "sandbox",
      ] { #expect(reply.contains(header)) }
    }
  }

  @Test func aLockedStoreShowsOnlyTheUnlockScreenUntilItIsUnlocked() throws {
    try world.assign("secret job")
    _ = try world.enrol(
      "north", as: "device",
      keyStorage: PassphraseLock("blue kettle", cost: SecretBox.Cost(passes: 1, memoryBytes: 8192)))
    let server = try enter("device")
    #expect(try fetch(server.base).contains("is locked"))
    #expect(try post("unlock", "passphrase=red", to: server).contains("does not open"))
    #expect(try !fetch(server.base).contains("secret job"))
    #expect(try post("unlock", "passphrase=blue+kettle", to: server).hasPrefix("HTTP/1.1 303"))
    #expect(try fetch(server.base).contains("secret job"))
  }

  @Test func theFieldAppTellsOfTheTeamAndOfWhatBarsNewReports() throws {
    let device = try world.enrol("office", role: .supervisor, as: "device")
    _ = try world.invite("north")
    let server = try enter("device")
    #expect(try fetch(server.base + "team").contains("No roll-up has arrived"))
    for (key, value) in [("minSupportedAppVersion", "99"), ("storageFloorBytes", "900TB")] {
      _ = try world.depot.settings.set(key, to: value)
    }
    try world.trip(device)
    let page = try fetch(server.base)
    #expect(try fetch(server.base + "team").contains("north"))
    #expect(
      ["Nothing is assigned", "Satchel must be updated", "Storage is low"].allSatisfy(page.contains)
    )
    _ = try world.depot.accounts.revoke("office")
    try world.trip(device)
    #expect(try fetch(server.base).contains("revoked this device"))
  }

  @Test func mergingFieldByFieldLeavesTheOtherAnswersJustAsTheyAre() throws {
    let id = try world.device.add(#"{"condition": "good", "1.1": "a", "flow": 1}"#)
    try world.trip()
    _ = try world.depot.amend(id, patch: json(#"{"flow": 2}"#), by: "clerk")
    try world.device.change(id, #"{"condition": "worn"}"#)
    try world.trip()
    try post("resolve?id=\(id)&choice=merge&head=2", "f0=mine&f2=theirs", to: enter("device"))
    #expect(
      try world.device.reports.show(id).content.payload
        == json(#"{"condition": "worn", "1.1": "a", "flow": 2}"#))
  }

  @Test func theConsoleDecidesOnlyWithAReasonAndOnTheHeadThatWasShown() throws {
    let id = try world.conflict()
    let server = try enter("depot")
    let address =
      "decide?operation=\(try world.depot.decisions.waiting().list[0].operation.id)&head="
    #expect(
      try post(address + "2", "outcome=accept&name=clerk&reason=+", to: server).contains(
        "reason is missing"))
    #expect(
      try post(address + "1", "outcome=accept&name=clerk&reason=Seen", to: server).contains(
        "has changed since"))
    try post(address + "2", "outcome=accept&name=clerk&reason=Seen", to: server)
    #expect(try world.depot.reports.show(id).report.revision == 3)
    #expect(try post("table", "form=pump&format=csv", to: server).contains("\(id),north"))
    #expect(try post("evidence?id=\(id)", to: server).contains("bagit.txt"))
    #expect(try (world.depot.folder / "tmp").files() == [])
  }

  @Test func theConsoleApprovesRevokesSearchesAndPages() throws {
    _ = try world.device.adder.add(
      (0..<60).map {
        NewReport(
          .form("pump"),
          edits: [.set(field: "condition", text: "good"), .set(field: "note", text: "Well n\($0)")])
      })
    _ = try world.depot.invites.cancel("north")
    _ = try world.device.exporter.export(to: world.stick)
    _ = try world.depot.importer.importBundles(under: [world.stick])
    let server = try enter("depot")
    #expect(
      try post(
        "approve?account=north&fingerprint=\(URLCoding.encode(world.device.signingKey.fingerprint))",
        to: server
      ).contains("60 accepted"))
    func rows(_ page: String) -> Int { page.ranges(of: "report?id=").count }
    let first = try fetch(server.base + "reports")
    let older = try #require(first.firstMatch(of: /href="(reports\?start=[^"]+)"/)?.1)
    #expect(
      try [
        first, fetch(server.base + older), fetch(server.base + "reports?text=well+n5"),
        fetch(server.base + "reports?text=formHash"),
      ].map(rows) == [50, 10, 11, 0])
    try post("revoke?device=\(world.device.id)", to: server)
    #expect(try fetch(server.base + "devices").contains("Revoked"))
  }

  @Test func anAnswerThatNoLongerAppliesIsLeftOutUnlessTheSchemaWantsIt() throws {
    let text = Bytes(
      """
      {"id": "f", "version": 1, "schema": {"properties": {"a": {}, "b": {}, "c": {}, "list": {"items": {"properties": {"x": {}, "y": {}}}}},
       "dependentRequired": {"must": ["b"]}, "if": {"required": ["c"]}, "else": {"required": ["why"]}}, "showIf": {"b": {"required": ["a"]}, "c": {"required": ["b"]}, "list.y": {"required": ["x"]}}}
      """)
    let layout = FormLayout(try Form(text: text, hash: Digest(of: text)), language: nil)
    let result = layout.form.applicable(
      try json(#"{"b": 1, "c": 1, "list": [{"x": 1, "y": 1}, {"y": 2}]}"#))
    #expect(try result.payload == json(#"{"list": [{"x": 1, "y": 1}, {}]}"#))
    #expect(result.hidden == ["b", "c", "list.1.y"])
    #expect(try layout.form.applicable(json(#"{"b": 1, "must": 1}"#)).payload["b"] == 1.json)
  }

  @Test func theFieldAppResolvesOnlyOnTheHeadThatItsPageShowed() throws {
    let id = try world.conflict()
    let server = try enter("device")
    #expect(try fetch(server.base + "report?id=\(id)").contains("choice=mine&#38;head=2"))
    _ = try world.depot.amend(id, patch: json(#"{"flow": 9}"#), by: "clerk")
    try world.trip()
    // A second tab shows the newer head.
    try fetch(server.base + "report?id=\(id)")
    for query in ["choice=mine&head=2", "choice=theirs&head=2", "choice=merge&head=2"] {
      #expect(try post("resolve?id=\(id)&\(query)", to: server).contains("has changed since"))
    }
    for query in ["choice=mine", "head=3", "choice=thiers&head=3", "choice=merge&head=3"] {
      #expect(try post("resolve?id=\(id)&\(query)", to: server).hasPrefix("HTTP/1.1 422"))
    }
    #expect(try world.device.states() == [.conflict])
  }

  @Test func theConsoleTakesNoMissingOrFaultyValueForADefault() throws {
    _ = try world.conflict()
    let server = try enter("depot")
    let decide = "decide?operation=\(try world.depot.decisions.waiting().list[0].id)"
    let requests = [
      (decide + "&head=2", "name=clerk&reason=Seen"),
      (decide, "outcome=accept&name=clerk&reason=Seen"),
      ("evidence", "from=03/04/2026"), ("evidence", "until=2027-02-30"),
      ("table", "form=pump&format=xls"), ("mark", "mark=approved&name=clerk"),
      ("mark", "mark=fine&name=clerk&all=1"),
      ("mark", "mark=approved&name=clerk&report=1:1"), ("mark", "mark=void&name=clerk&all=1"),
      ("assign", "change=move&id=A"),
      ("assign", "change=cancel&all=1"), ("settings", "quietDays=soon"), ("spots", "south=1e99"),
      ("background", "file=/etc/passwd"),
    ]
    for (page, body) in requests {
      #expect(try post(page, body, to: server).hasPrefix("HTTP/1.1 422"), "\(page) \(body)")
    }
    #expect(try world.depot.decisions.waiting().list.count == 1)
  }

  @Test func aDownloadShowsItsWarningsFirst() throws {
    let id = try world.device.add()
    try world.trip()
    try world.scratch.shell("sqlite3 depot/depot.sqlite 'UPDATE operations SET line = line || 1'")
    let server = try enter("depot")
    #expect(try post("table", "form=pump", to: server).contains("\(id) does not match"))
    #expect(try post("table?anyway=1", "form=pump", to: server).contains("attachment; filename"))
  }

  @Test func anImportWithAConflictIsNotCalledDone() throws {
    let id = try world.device.add()
    try world.trip()
    _ = try world.depot.amend(id, patch: json(#"{"flow": 2}"#), by: "clerk")
    try world.device.change(id, #"{"flow": 3}"#)
    _ = try world.device.exporter.export(to: world.scratch.folder("media/USB"))
    let server = try enter("depot")
    try post("", "stick=media/USB", to: server)
    let page = try eventually("the result") {
      try? fetch(server.base).firstMatch(of: /<strong>([^<]*unplug\.)</)?.1
    }
    #expect(page == "Imported, with 1 conflict. It is safe to unplug.")
  }

  @Test func aReceiptThatCannotBeUsedIsShownThoughNobodyAskedForIt() throws {
    let stick = try world.scratch.folder("media/USB")
    _ = try world.device.exporter.export(to: stick)
    let receipt = try world.depot.importer.importBundles(under: [stick]).receipts[0]
    try disk.remove(receipt + ".parity")
    try receipt.zero(300..<400)
    let server = try enter("device")
    _ = try eventually("the refusal") {
      try fetch(server.base + "job").contains(receipt.name) ? true : nil
    }
  }

  @Test func theConsoleGivesTheCommandLinesWarningsInItsOwnWords() throws {
    try world.assign("A")
    try world.device.add(assignment: "A")
    try world.assign("A", to: "south")
    try world.trip()
    let proposal = try world.depot.decisions.waiting().list[0]
    let server = try enter("depot")
    try post(
      "decide?operation=\(proposal.id)&head=0", "outcome=accept&name=clerk&reason=Fine", to: server)
    let page = try fetch(server.base + "review")
    #expect(page.contains("south now has the assignment A"))
    #expect(!page.contains("--cancel"))
    let overview = try fetch(server.base)
    #expect(overview.contains("never been backed up"))
    #expect(!overview.contains("satchel depot"))
  }
}
