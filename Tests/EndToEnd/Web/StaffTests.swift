import SatchelCore
import SatchelDepot
import SatchelDevice
import SatchelPlatform
import SatchelProcess
import Testing

@testable import SatchelApp
@testable import SatchelCrypto
@testable import SatchelWeb
@testable import TestSupport

/// The console on the local network.
@Suite(.failsOnHang) final class StaffTests {
  private let world: World
  private let clock = TestClock()
  private let screens: Screens

  init() throws {
    world = try World.withWells()
    var setup = Screens.Setup()
    setup.media = try world.scratch.folder("media")
    _ = try world.scratch.folder("media/STICK")
    setup.lan = Endpoint(loopbackPort: 0)
    setup.environment.now = clock.now
    screens = try Screens.console(store: world.depot.folder, clerk: "clerk", setup)
  }

  deinit { screens.stop() }

  private var staff: Staff { screens.lan.staff }

  private func browser() throws -> LANClient {
    try LANClient(of: #require(screens.lan.address).url, servedFrom: world.depot.folder)
  }

  private func join(_ name: String, as role: Colleague.Role) throws -> LANClient {
    let client = try browser()
    try #require(client.get("join/\(staff.add(name, as: role).token)").status == 303)
    return client
  }

  private func everyRank() throws -> [(Rank, LANClient)] {
    let keeper = try join("Keeper", as: .manager)
    try #require(keeper.post("keeper", "code=\(World.recoveryCode)").status == 303)
    return try Colleague.Role.allCases.map { try (Rank($0), join($0.rawValue, as: $0)) } + [
      (.keeper, keeper)
    ]
  }

  @Test(.rule("S1")) func aLinkWorksOnceForADayAndOnlyItsHashIsKept() throws {
    let (first, second) = try (browser(), browser())
    let token = try staff.add("Asha", as: .viewer).token
    #expect(try first.get("").status == 403)
    #expect(try first.get("join/\(token)").status == 303)
    #expect(try first.get("").text.contains("<bdi>Asha</bdi> (Viewer)"))
    #expect(try second.get("join/\(token)").status == 403)
    #expect(try first.get("join/\(token)").status == 303)
    let cookie = try #require(first.cookies.firstMatch(of: /\t([0-9a-f]{32})/)?.1)
    #expect(
      try world.scratch.files(in: world.depot.folder, holding: [token, String(cookie)]) == [])

    let old = try staff.add("asha", as: .reviewer).token
    clock.advance(days: 1)
    #expect(try second.get("join/\(old)").status == 403)
    #expect(try first.get("").text.contains("<bdi>Asha</bdi> (Reviewer)"))
    let unused = try staff.add("Asha", as: nil).token
    _ = try staff.revoke("ASHA")
    _ = try staff.add("Asha", as: nil)
    #expect(try [first.get("").status, second.get("join/\(unused)").status] == [403, 403])
  }

  @Test(.rule("S1")) func failedJoinsBodiesAndOtherSitesAreRefused() throws {
    let client = try join("Asha", as: .manager)
    #expect(try client.get("reports", ["-H", "Sec-Fetch-Site: cross-site"]).status == 403)
    #expect(
      try client.get("settings", ["-d", "quietDays=3", "-H", "Origin: https://127.0.0.1:1"]).status
        == 403)
    #expect(try client.get("settings", ["-d", "quietDays=3"]).status == 403)
    let large = try world.scratch.file("large", Bytes(repeating: 97, count: Gate.maxFormBytes + 1))
    #expect(try client.post("settings", "@\(large)").status == 413)
    #expect(
      try world.scratch.run([
        "curl", "-s", "--noproxy", "*", client.url.replacing("https", with: "http"),
      ]).status != 0)

    let stranger = try browser()
    #expect(
      try stranger.statuses(of: (0..<21).map { ("GET", "join/\($0)") }) == repeatElement(
        403, count: 20) + [429])
    let token = try staff.add("Baraka", as: .viewer).token
    #expect(try stranger.get("join/\(token)").status == 429)
    #expect(try client.get("").status == 200)
    clock.set(Timestamp(milliseconds: clock.now().millisecondsSince1970 + 60_000))
    #expect(try stranger.get("join/\(token)").status == 303)
  }

  @Test(.rule("S2")) func everyRouteIsWalkedWithEachRoleWithARevokedOneAndWithNone() throws {
    // What the table of routes must never hand to a lower rank.
    let least: [String: Rank] = [
      "mark": .reviewer, "correct": .reviewer, "decide": .reviewer, "edit-complete": .reviewer,
      "entity-settle": .reviewer,
      "form-upload": .manager, "invite": .manager, "token": .manager, "erase": .manager,
      "entity-erase": .manager,
      "decide-erasure": .manager, "backup": .keeper, "replace-keys": .keeper,
      "recovery-sheet": .keeper,
      "check": .manager, "forward": .manager, "forward-server": .keeper, "sync-serve": .keeper,
      "erase-assignment": .manager,
      "staff-add": .keeper, "ship-first": .keeper, "restore": .atMachine,
    ]
    for (page, rank) in least { #expect(Routes.find("POST", page)?.rank == rank, "\(page)") }

    let requests =
      Routes.all.map { ($0.route.method, $0.route.page) } + [
        ("GET", "no-such-page"), ("POST", "reports"),
      ]
    let revoked = try join("Gone", as: .manager)
    _ = try staff.revoke("Gone")
    for client in try [revoked, browser()] {
      #expect(try client.statuses(of: requests) == requests.map { _ in 403 })
    }
    for (rank, client) in try everyRank() {
      let statuses = try client.statuses(of: requests)
      #expect(statuses.suffix(2) == [404, 404])
      for ((needed, route), status) in zip(Routes.all, statuses) {
        #expect(
          (status == 403) == (rank < needed) && status > 0 && status < 500,
          "\(rank) \(route.method) \(route.page) \(status)")
      }
    }
  }

  @Test(.rule("S2")) func aJobsResultIsOnlyForThoseWhoMayOpenItsPage() throws {
    let (manager, viewer) = try (join("Asha", as: .manager), join("Juma", as: .viewer))
    try #require(manager.post("check", "").status == 303)
    _ = try eventually("the result") {
      try manager.get("job").text.contains("Nothing is damaged") ? true : nil
    }
    #expect(try json(viewer.get("job").text)["html"] == "")
  }

  @Test(.rule("S2")) func aPageOffersOnlyWhatItsReaderMayDo() throws {
    let (north, south, well, _) = try world.twoLaptopsWithAWell()
    try north.visit(well, "dry")
    try south.visit(well, "broken")
    try world.assign("A")
    for device in [north, south] { try world.trip(device) }
    _ = try world.conflict(photos: [world.photo()])
    _ = try world.depot.forms.add(
      Bytes(
        World.form.replacing(#""version": 1"#, with: #""version": 2"#).replacing(
          "\"note\"", with: "\"remark\"")))
    _ = try world.invite("east")
    var offered: [Rank: Set<String>] = [:]
    for (rank, client) in try everyRank() {
      var (waiting, seen) = ([""], Set([""]))
      while let address = waiting.popLast() {
        let reply = try client.get(address)
        #expect(reply.status == 200, "\(rank) \(address)")
        for (method, target) in Self.targets(in: reply.text) {
          let page = String(target.prefix { $0 != "?" })
          #expect(
            Routes.find(method, page).map { $0.rank <= rank } == true,
            "\(rank) is offered \(method) \(page) on \(address)")
          offered[rank, default: []].insert("\(method) \(page)")
          // Each report and row has a page of its own.
          let kind =
            ["report", "entity"].contains(page) ? String(target.prefix { $0 != "&" }) : page
          if method == "GET", !page.contains("."), !["photo", "list-plan"].contains(page),
            seen.insert(kind).inserted
          {
            waiting.append(target)
          }
        }
      }
    }
    #expect(
      offered[.viewer]?.isSuperset(of: ["POST table", "GET entity", "GET questions"]) == true)
    #expect(
      offered[.reviewer]?.isSuperset(of: [
        "POST mark", "POST decide", "POST entity-settle", "GET correct",
      ]) == true)
    #expect(
      offered[.manager]?.isSuperset(of: [
        "POST erase", "POST invite", "POST form-upload", "GET keeper",
      ]) == true)
    #expect(offered[.keeper]?.isSuperset(of: ["POST backup", "POST staff-add"]) == true)
  }

  @Test(.rule("S2")) func theRecoveryCodeServesOneManagerForAQuarterOfAnHour() throws {
    let (manager, other, reviewer) = try (
      join("A", as: .manager), join("B", as: .manager), join("C", as: .reviewer)
    )
    #expect(
      try manager.post("keeper", "code=\(RecoveryCode(random: Seeded(9).bytes))").status == 422)
    #expect(try manager.get("staff").status == 403)
    for client in [manager, reviewer] { try client.post("keeper", "code=\(World.recoveryCode)") }
    #expect(try [manager, other, reviewer].map { try $0.get("staff").status } == [200, 403, 403])
    clock.set(Timestamp(milliseconds: clock.now().millisecondsSince1970 + 15 * 60_000))
    #expect(try manager.get("staff").status == 403)
  }

  @Test(.rule("S3")) func aColleaguesNameCannotBeTyped() throws {
    let id = try world.device.add()
    try world.trip()
    let client = try join("Asha", as: .reviewer)
    #expect(try !client.get("report?id=\(id)").text.contains(#"name="name""#))
    try client.post("mark", "report=\(id):1&mark=approved&name=Director")
    #expect(try world.depot.reports.show(id).reviews.map(\.by) == ["Asha"])
  }

  @Test func thePlanSaysWhenItLagsBehindAnImportAndShowsAChangeToItAtOnce() throws {
    for id in ["A", "B"] { try world.assign(id) }
    try world.trip()
    let client = try join("Asha", as: .manager)
    let (notice, tickForAll) = ("still being read", #"name="all""#)
    #expect(try client.get("plan?state=open").text.contains("of 2 assignments"))

    try world.device.add(assignment: "A")
    for _ in 0..<500 { try world.device.add() }
    try world.trip()
    let lagging = try client.get("plan?state=open").text
    #expect(lagging.contains(notice) && !lagging.contains(tickForAll))

    try world.assign("C")
    let level = try client.get("plan?state=open").text
    #expect(!level.contains(notice) && level.contains(tickForAll))
    #expect(["A", "B", "C"].filter { level.contains(#"name="id" value="\#($0)""#) } == ["B", "C"])
  }

  @Test(.rule("S1")) func aRestoreEndsEveryLinkAndNewKeysBringANewCertificate() throws {
    _ = try join("Asha", as: .manager)
    _ = try world.depot.backups.backUp(to: world.scratch.path / "backup")
    let restored = try DepotCreator(in: world.unique("new"), environment: world.depotEnvironment)
      .restore(from: world.scratch.path / "backup").depot
    #expect(try Staff(ofStoreIn: restored.folder, restored.environment).all().isEmpty)

    func fingerprint() throws -> String {
      try Certificate(ofStoreIn: world.depot.folder, for: ["box"], Environment()).fingerprint
    }
    #expect(try fingerprint() == screens.lan.address?.certificateFingerprint)
    _ = try world.depot.replaceKeys(by: World.recoveryCode)
    #expect(try fingerprint() != screens.lan.address?.certificateFingerprint)
  }

  /// Where a page's links and buttons lead.
  private static func targets(in page: String) -> [(method: String, address: String)] {
    page.matches(of: /<(a|form|button)\b([^>]*?)\b(href|action|formaction)="([^"]*)"/).compactMap {
      match in
      let address = match.4.replacing("&#38;", with: "&").prefix { $0 != "#" }
      guard !address.isEmpty else { return nil }
      let isPosted =
        match.3 == "formaction" || match.2.contains(#"method="post""#)
        || match.2.contains("data-upload")
      return (isPosted ? "POST" : "GET", String(address.trimmingPrefix("./")))
    }
  }
}
