import Foundation
import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelDevice
import SatchelPlatform
import Synchronization
import Testing

@testable import TestSupport

/// `device sync URL`, as a process against a real depot.
@Suite(.failsOnHang) struct DeviceSyncTests {
  @Test(.rule("N1")) func reportsAndPhotosAreConfirmedAndNewsComesBack() throws {
    let world = try World()
    let id = try world.device.add(photos: [world.photo(700_000), world.photo(1_500_000)])
    let server = try world.serve()
    let result = try world.scratch.satchel("device sync \(server.syncUrl)/")
    #expect(["operations", "photos", "receipts", "remaining"].map { result[$0] } == [1, 2, 3, 0])
    try world.expectLevel(id)

    try world.assign("A")
    #expect(try world.scratch.satchel("device sync \(server.syncUrl)").get("receipts") == 1)
    #expect(try world.device.assignments.all().map(\.assignment.id) == ["A"])
    #expect(try (world.depot.folder / "tmp").files() + (world.device.folder / "tmp").files() == [])
  }

  @Test(.rule("N2")) func noNetworkIsANormalState() throws {
    let world = try World()
    for _ in 0..<3 { try world.device.add() }

    let (socket, url) = try Connection.unanswered()
    defer { close(socket) }
    let result = try world.scratch.start("device sync \(url)").finish()
    #expect(result.status == 0)
    #expect(result.errors == "")
    #expect(result.output.hasPrefix("Waiting for network. 3 reports pending. [SYNC_OFFLINE]\n"))
    #expect(try world.scratch.satchel("device sync \(url)").get("code") == "SYNC_OFFLINE")
    #expect(try world.device.reports.all().map(\.label) == ["Queued", "Queued", "Queued"])
    #expect(try world.device.overview.status().reportsNeedingAttention.isEmpty)
  }

  @Test func aCutAfterTheCommitAndThenALateStickLeaveOneReport() throws {
    let world = try World()
    let id = try world.device.add(photos: [world.photo()])
    _ = try world.device.exporter.export(to: world.stick)
    let server = try world.serve()
    let proxy = try FaultyProxy(to: server.syncUrl, [.cutAfterCommit, .cutAfterCommit])
    #expect(
      try world.scratch.satchel("device sync \(proxy.url) --retries 0", status: 3).get("code")
        == "SYNC_FAILED")
    #expect(try world.depot.verdicts(id) == [.accepted(revision: 1)])
    #expect(try world.device.states() == [.pending])
    try world.scratch.satchel("device sync \(proxy.url)")
    #expect(proxy.requests.count == 4)
    try world.expectLevel(id)

    #expect(
      try world.depot.importer.importBundles(under: [world.stick]).tally.counts == [0, 0, 0, 1])
    _ = try world.device.receiver.receive(from: [world.stick])
    #expect(try world.depot.reports.all().map(\.revision) == [1])
    #expect(try world.stick.files() == [])
    #expect(try world.depot.flags(world.device) == [])
    try world.expectLevel(id)
  }

  @Test(.rule("N2")) func retryAfterIsHonouredAndASignInPageIsNoReceipt() throws {
    let world = try World()
    let id = try world.device.add()
    let server = try world.serve()
    let proxy = try FaultyProxy(
      to: server.syncUrl, [.answer("429 Slow\r\nRetry-After: 2"), .answer("200 OK")])
    try world.scratch.satchel("device sync \(proxy.url)")
    try #require(proxy.requests.count == 3)
    #expect(proxy.requests[1].timeIntervalSince(proxy.requests[0]) >= 2)
    try world.expectLevel(id)
  }

  @Test(
    .rule("N2"),
    arguments: ["404 Not Found", "413 Too Large", "302 Found\r\nLocation: /elsewhere", "501 No"])
  func aPermanentFailureIsNotRetried(head: String) throws {
    let world = try World()
    try world.device.add()
    let proxy = try FaultyProxy(to: "", [.answer(head), .answer(head)])
    #expect(
      try world.scratch.satchel("device sync \(proxy.url)", status: 1).errorCode == "SYNC_FAILED")
    #expect(proxy.requests.count == 1)
    #expect(try world.device.overview.status().reportsNeedingAttention.map(\.state) == [.pending])
  }

  @Test(.rule("A2")) func anUnknownDeviceWaitsForApproval() throws {
    let world = try World()
    let id = try world.device.add()
    _ = try world.depot.invites.cancel("north")
    let server = try world.serve()
    #expect(
      try world.scratch.satchel("device sync \(server.syncUrl)", status: 1).errorCode
        == "UNKNOWN_DEVICE")
    #expect(
      try world.depot.approvals.approve(world.device.signingKey.fingerprint, account: "north").tally
        .accepted
        == 1)
    try world.scratch.satchel("device sync \(server.syncUrl)")
    try world.expectLevel(id)
    #expect(try world.device.overview.status().reportsNeedingAttention.isEmpty)
  }

  @Test func itGoesThroughAProxyAndTrustsOnlyAKnownCertificate() throws {
    let world = try World()
    let first = try world.device.add()
    let server = try world.serve()
    let proxy = try FaultyProxy(to: server.syncUrl, [])
    try world.scratch.satchel("device sync \(server.syncUrl)", variables: ["http_proxy": proxy.url])
    #expect(proxy.requests.count == 1)
    try world.expectLevel(first)

    let second = try world.device.add()
    try world.scratch.shell(
      "openssl req -x509 -newkey ed25519 -nodes -subj /CN=depot -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem"
    )
    let tls = try Running(
      [
        "socat", "-d", "-d", "-lf", "/dev/stdout",
        "OPENSSL-LISTEN:0,bind=127.0.0.1,fork,verify=0,cert=cert.pem,key=key.pem",
        "TCP:\(server.syncUrl.dropFirst("http://".count))",
      ], in: world.scratch.path)
    defer { tls.stop() }
    let url =
      "https://127.0.0.1:\(try eventually("the port") { tls.outputSoFar.firstMatch(of: /listening on .*:(\d+)/)?.1 })"
    #expect(try world.scratch.satchel("device sync \(url)", status: 1).errorCode == "SYNC_FAILED")
    try world.scratch.satchel("device sync \(url)", variables: ["CURL_CA_BUNDLE": "cert.pem"])
    try world.expectLevel(second)

    // With the depot's certificate in the system's folder, naming another must shut it out.
    guard Mount.isAllowed else { return }
    let statuses = try world.scratch.shell(
      """
      mkdir system; cp cert.pem system/ca-certificates.crt; cp cert.pem system; openssl rehash system 2>/dev/null
      openssl req -x509 -newkey ed25519 -nodes -subj /CN=other -keyout other.key -out other.pem 2>/dev/null
      unshare --mount sh -c 'mount --bind system /etc/ssl/certs
        for file in "" other.pem; do CURL_CA_BUNDLE=$file satchel device sync \(url) --store device >/dev/null 2>&1; echo $?; done'
      """)
    #expect(statuses == "0\n1\n")
  }

  @Test func theFieldAppSyncsAtLaunchAndOnDemand() throws {
    let world = try World()
    let first = try world.device.add()
    let depot = try world.serve()
    let app = try Server("device", in: world.scratch, ["--sync", depot.syncUrl])
    func curl(_ words: String) throws -> String {
      try world.scratch.shell("curl -sfL -b jar -c jar \(words)")
    }
    _ = try curl("'\(app.url)'")
    _ = try eventually("the first sync") {
      try curl("\(app.base)sync").contains("Sent to the depot: 1 report") ? true : nil
    }
    try world.expectLevel(first)
    let second = try world.device.add()
    #expect(try curl("\(app.base)sync").contains(#"action="sync-network""#))
    _ = try curl(
      "-d '' -H 'Origin: \(app.base.split(separator: "/").prefix(2).joined(separator: "//"))' '\(app.base)sync-network'"
    )
    _ = try eventually("the second") {
      try world.device.summary(second).state == .synced ? true : nil
    }
  }

  @Test(arguments: [
    "ftp://127.0.0.1/", "http://", "http://127.0.0.1:port", "http://127.0.0.1/?a=b",
  ])
  func aBadAddressIsNamed(url: String) throws {
    let world = try World()
    _ = try world.device
    #expect(try world.scratch.satchel("device sync", url, status: 1).errorCode == "INPUT_INVALID")
  }

  @Test(.rule("N2"), arguments: ["http", "https"]) func aProxyThatWantsAPasswordIsNotTriedAgain(
    scheme: String
  ) throws {
    let world = try World()
    try world.device.add()
    let proxy = try FaultyProxy(
      to: "", Array(repeating: .answer("407 Proxy Authentication Required"), count: 5))
    let result = try world.scratch.satchel(
      "device sync \(scheme)://127.0.0.1:9", status: 1, variables: ["\(scheme)_proxy": proxy.url])
    #expect(result["error"]?["message"]?.string?.contains("name and password") == true)
    #expect(proxy.requests.count == 1)
  }

  @Test(.rule("N2"), arguments: ["1999", "2099"]) func aRetryAfterDateIsMeasuredByTheServersClock(
    year: String
  ) throws {
    let world = try World()
    try world.device.add()
    let head =
      "503 Busy\r\nDate: 01 Jan \(year) 10:00:00 GMT\r\nRetry-After: 01 Jan \(year) 10:07:00 GMT"
    let proxy = try FaultyProxy(to: "", [.answer(head)])
    let result = try world.scratch.satchel("device sync \(proxy.url)", status: 3)
    #expect(try (result.get("hint") as String).contains("in 7 minutes"))
  }
}
