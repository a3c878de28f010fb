import SatchelApp
import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelDevice
import SatchelPlatform
import Testing

@testable import TestSupport

@Suite(.failsOnHang) struct ForwardTests {
  /// Another organisation's device stands in for the server.
  private struct Target {
    let world: World
    let server: Server
    let token: String

    init() throws {
      world = try World.forPhones()
      _ = try world.device
      server = try world.servePhones()
      token = try world.phone(of: server).token
    }

    func url(through proxy: FaultyProxy? = nil) -> String {
      "\(proxy?.url ?? server.phonesUrl)/key/\(token)"
    }

    /// Each submission's instance and files, in the order of their arrival.
    func arrivals() throws -> [String] {
      try world.device.submissions.newest(skipping: 0, limit: 99).reversed().map {
        ([$0.submission.instanceID] + $0.files.withoutSubmission.map(\.name)).joined(separator: " ")
      }
    }
  }

  private func counts(_ result: JSONValue) throws -> [Int] {
    try [result.get("sent"), result.get("repeats"), result.list("problems").count]
  }

  @Test(arguments: [
    ("http://central.invalid/key/t", true), ("HTTP://127.0.0.1.invalid:80/key/t", true),
    ("http://localhost@central.invalid/", true), ("https://central.invalid/key/t", false),
    ("http://127.0.0.1:8080/key/t", false), ("http://[::1]/key/t", false),
  ])
  func onlyThisMachineIsReachedWithNoEncryption(url: String, isExposed: Bool) throws {
    #expect(try ODKAddress(url).isExposed == isExposed)
  }

  @Test(.rule("P6")) func itSendsTheOriginalBytesInOrderAndOnlyOnce() throws {
    let (world, target) = try (World.forPhones(), Target())
    let south = try world.enrol("south")
    let first = Filled("1", files: [("a \"1\".jpg", [1])])
    let id = try world.device.take(first).record.reportID
    try world.device.take(Filled("2", "<flow>8</flow>", editing: "1"))
    try world.device.take(Filled("3"))
    try world.device.take(Filled("held", "<flow>plenty</flow>"))
    let own = try world.device.add(#"{"flow": 1}"#)
    try south.take(Filled("3", files: [("extra.jpg", [2])]))
    try world.trip()
    try world.trip(south)
    func forward(_ url: String = target.url()) throws -> JSONValue {
      try world.scratch.satchel("depot forward", url, status: 3)
    }
    #expect(
      try counts(world.scratch.satchel("depot forward --form other", target.url())) == [0, 0, 0])
    let held = try forward()
    #expect(try counts(held) == [4, 0, 1])
    #expect(try held.column("problems", "message")[0].contains("waits for a decision"))
    #expect(
      try Set(target.arrivals()) == [
        "uuid:1 a \"1\".jpg", "uuid:2", "uuid:3 extra.jpg", "uuid:\(own)",
      ])
    #expect(try target.world.device.take(Filled(xml: first.xml)).change == .nothing)
    #expect(try counts(forward(target.url() + "/")) == [0, 4, 1])

    try world.device.take(Filled("3", files: [("late.jpg", [3])]))
    try world.trip()
    _ = try world.depot.amend(id, patch: json(#"{"flow": 9}"#), by: "clerk")
    #expect(try counts(forward()) == [2, 3, 1])
    #expect(try target.arrivals().contains("uuid:3 extra.jpg late.jpg"))
    try target.world.trip()
    let there = try target.world.depot.reports.all()
    #expect(
      try there.compactMap { try target.world.depot.payload($0.id)?["flow"]?.number?.int }.sorted()
        == [1, 7, 9])
  }

  @Test(.rule("P6")) func aLaptopsReportGoesWithItsPhotosAndAVoidOneIsNamed() throws {
    let (world, target) = try (World.forPhones(), Target())
    let photos = try ["front", "back"].map { field in
      NewPhoto(
        try world.scratch.file(
          "\(world.scratch.folder(field).name)/same.bin", world.random.bytes(500)), field: field)
    }
    let sent = try world.device.add(#"{"flow": 1}"#, photos: photos)
    let unsent = try world.device.add(#"{"flow": 2}"#)
    try world.trip()
    try world.depot.mark(unsent, as: .void)
    let result = try world.scratch.satchel("depot forward", target.url())
    #expect(try counts(result) == [1, 0, 0])
    #expect(result["void"] == [unsent.json])

    try target.world.trip()
    let there = try target.world.depot.reports.show(target.world.depot.reports.all()[0].id)
    #expect(there.photos.map(\.photo.field).sorted { $0 ?? "" < $1 ?? "" } == ["back", "front"])
    #expect(there.flags == [])
    let xml: String = try world.scratch.satchel("depot show --xml \(sent)").get("xml")
    #expect(try target.world.device.take(Filled(xml: Bytes(xml))).change == .nothing)

    try world.depot.mark(sent, as: .void)
    let later = try world.scratch.satchel("depot forward", target.url(), status: 3)
    #expect(try later.column("problems", "reportId") == ["\(sent)"])
    #expect(
      try world.depot.erasures.preview(sent).outOfReach.contains {
        $0.message.contains("ODK server")
      })
  }

  @Test(.rule("P6")) func aPhonesAnswersThatAreAcceptedAgainGoAsAnEdit() throws {
    let world = try World.forPhones()
    let id = try world.device.take(Filled("1")).record.reportID
    try world.trip()
    _ = try world.depot.amend(id, patch: ["flow": 9], by: "clerk")
    try world.device.take(Filled("1", files: [("late.jpg", [1])]))
    try world.trip()
    let late = try #require(world.depot.decisions.waiting().list.first)
    _ = try world.depot.decisions.decide(
      late.id, .accepted, by: "clerk", reason: "Right", shownHead: 2)
    let xml = try world.depot.reports.xml(of: id).text
    #expect(xml.contains("<flow>7</flow>") && xml.contains("deprecatedID"))
    #expect(!xml.contains("<instanceID>uuid:1<"))
  }

  @Test(.rule("P6")) func aReportThatIsMadeVoidMeanwhileIsNotSent() throws {
    let (world, target) = try (World.forPhones(), Target())
    for name in ["1", "2"] { try world.device.take(Filled(name)) }
    try world.trip()
    let last = try world.depot.reports.all()[1].id
    var environment = world.depotEnvironment
    let folder = world.depot.folder
    environment.progress = { event in
      if event.done == 1 { _ = try? DepotEngine(opening: folder).mark(last, as: .void) }
    }
    let result = try Forwarder(
      world.depot.forwarding, to: ODKAddress(target.url()), backoff: Backoff(retries: 0),
      environment
    ).forward()
    #expect((result.sent, result.void) == (1, [last]))
  }

  @Test func aFormThatTheServerRefusesIsNamedOnceAndTheRestGo() throws {
    let (world, target) = try (World.forPhones(), Target())
    let kobos = phoneForm(model: #"<bind nodeset="/data/formhub/uuid" calculate="'abc'"/>"#).text
      .replacing(#"id="pump""#, with: #"id="tank""#).replacing(
        "<flow/>", with: "<flow/><formhub><uuid/></formhub>")
    for depot in [world.depot, target.world.depot] { try depot.publish(Bytes(kobos)) }
    try target.world.trip()
    for name in ["1", "2"] { try world.device.take(Filled(name)) }
    try world.trip()
    try world.device.take(
      Filled(xml: Bytes(Filled("3").xml.text.replacing(#""pump""#, with: #""tank""#))))
    world.depotClock.advance(days: 1)
    try world.trip()

    let central = try FaultyProxy(
      to: target.server.phonesUrl, [.answer("204 No Content"), .answer("401 Unauthorized")])
    let result = try world.scratch.satchel("depot forward", target.url(through: central), status: 3)
    #expect(try counts(result) == [1, 0, 1])
    #expect(try target.arrivals() == ["uuid:3"])

    _ = try world.depot.amend(
      world.depot.reports.all()[2].id, patch: json(#"{"flow": 9}"#), by: "clerk")
    let kobo = try FaultyProxy(
      to: target.server.phonesUrl, [.answer("204 No Content"), .answer("201 Created")])
    let messages = try world.scratch.satchel(
      "depot forward", "\(kobo.url)/collector/token", status: 3
    ).column("problems", "message")
    #expect(
      messages.map { [$0.contains("made itself"), $0.contains("It is an edit")] } == [
        [true, false], [false, true],
      ])
    #expect(kobo.requests.count == 2)
  }

  @Test func itSplitsAtTheAdvertisedLengthAndResumes() throws {
    let (world, target) = try (World.forPhones(), Target())
    try world.device.take(
      Filled("1", files: ["a", "b", "c"].map { ($0, world.random.bytes(30_000)) }))
    try world.trip()
    let head = FaultyProxy.Fault.answer("204 No Content\r\nX-OpenRosa-Accept-Content-Length: 50000")
    let proxy = try FaultyProxy(to: target.server.phonesUrl, [head, nil, .cutAfterCommit, head])
    let url = target.url(through: proxy)
    #expect(
      try world.scratch.satchel("depot forward --retries 0", url, status: 1).errorCode
        == "SYNC_FAILED")
    #expect(try target.world.device.submissions.unfinished().count == 1)
    #expect(try counts(world.scratch.satchel("depot forward", url)) == [1, 0, 0])
    #expect(proxy.requests.count == 6)
    #expect(try target.arrivals() == ["uuid:1 a b c"])
    #expect(try target.world.device.states() == [.pending])
  }

  @Test(arguments: [
    ("201 Created", 3), ("202 Accepted", 3), ("423 Locked", 3), ("503 Unavailable", 3),
    ("400 Bad Request", 1),
    ("403 Forbidden", 1), ("404 Not Found", 1), ("409 Conflict", 1), ("410 Gone", 1),
    ("413 Too Large", 1),
  ]) func eachReplyIsTakenForWhatItMeans(reply: String, sent: Int) throws {
    let (world, target) = try (World.forPhones(), Target())
    for filled in [Filled("1"), Filled("2", editing: "1"), Filled("3")] {
      try world.device.take(filled)
    }
    try world.trip()
    let words =
      "<OpenRosaResponse><message>Nothing at /key/\(target.token)/submission</message></OpenRosaResponse>"
    let proxy = try FaultyProxy(
      to: target.server.phonesUrl, [.answer("204 No Content"), .answer(reply, body: words)])
    let url = target.url(through: proxy)
    let result = try world.scratch.satchel("depot forward", url, status: sent == 3 ? 0 : 3)
    #expect(try counts(result) == [sent, 0, 3 - sent])
    #expect(!result.description.contains(target.token))
    guard sent < 3 else { return }
    #expect(try result.column("problems", "instanceId") == ["uuid:1", "uuid:2"])
    #expect(try result.column("problems", "status") == [String(reply.prefix(3)), "null"])
    #expect(
      try result.column("problems", "message")[0].hasSuffix("It says: Nothing at /key/…/submission")
    )
    #expect(try counts(world.scratch.satchel("depot forward", url)) == [2, 1, 0])
  }

  @Test func aServerThatIsNoneOrRefusesTheTokenStopsItAndTheTokenIsNeverShown() throws {
    let (world, target) = try (World.forPhones(), Target())
    try world.device.take(Filled("1"))
    try world.trip()
    let portal = try FaultyProxy(
      to: target.server.phonesUrl,
      [.answer("200 OK"), .answer("204 No Content"), .answer("200 OK")])
    let closed = try Connection.unanswered().url
    let urls = [
      target.url() + "x", target.url(through: portal), target.url(through: portal),
      "\(closed)/key/\(target.token)",
      target.url() + "?a", "htp://host/key/\(target.token)",
    ]
    let results = try urls.map {
      try world.scratch.satchel("depot forward --retries 0", $0, status: 1)
    }
    #expect(
      results.map(\.errorCode) == [
        "TOKEN_INVALID", "SYNC_FAILED", "SYNC_FAILED", "SYNC_FAILED", "INPUT_INVALID",
        "INPUT_INVALID",
      ])
    #expect(!results.contains { $0.description.contains(target.token) })
    #expect(try counts(world.scratch.satchel("depot forward", target.url())) == [1, 0, 0])
  }
}
