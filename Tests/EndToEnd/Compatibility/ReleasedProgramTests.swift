import Foundation
import SatchelCore
import SatchelDepot
import SatchelDevice
import SatchelPlatform
import Testing

@testable import TestSupport

private let released = ProcessInfo.processInfo.environment["SATCHEL_1_0_0"]

/// The released 1.0.0, built from the project's history, beside this program.
@Suite(.failsOnHang, .enabled(if: released != nil, "`make promises` runs it"))
struct ReleasedProgramTests {
  enum Release: CaseIterable { case old, new }

  private let scratch: Scratch

  init() throws {
    scratch = try Scratch()
    try scratch.file("form.json", World.form)
    try scratch.file("plan.csv", "id,account,form\nA,north,pump\nB,north,pump\n")
    try scratch.file("photo", Seeded(1).bytes(200_000))
    _ = try scratch.folder("stick")
  }

  @discardableResult
  private func run(
    _ release: Release, _ words: String, status: Int = 0,
    at source: SourceLocation = #_sourceLocation
  ) throws -> JSONValue {
    let path = release == .old ? try #require(released) : "satchel"
    let result = try scratch.run(
      [path] + words.split(separator: " ").map(String.init) + ["--json"],
      variables: [
        "SATCHEL_DEPOT": "depot", "SATCHEL_DEVICE": "device", "SATCHEL_PASSPHRASE": "blue kettle",
      ])
    try #require(result.status == status, "\(words): \(result.output)", sourceLocation: source)
    return try result.json
  }

  private func setUp(device: Release, depot: Release, initFlags: String = "") throws {
    try run(depot, "depot init --name Test")
    try run(depot, "depot form add form.json")
    try run(depot, "depot assignments import plan.csv")
    let code: String = try run(depot, "depot invite north --out north.invite").get("code")
    try run(device, "device init --invite north.invite --code \(code) \(initFlags)")
  }

  private func add(_ release: Release, on assignment: String) throws -> String {
    try run(release, "device add --assignment \(assignment) --set condition=good --photo photo")
      .get("reportId")
  }

  private func trip(device: Release, depot: Release) throws {
    try run(device, "device export stick")
    try run(depot, "depot import stick")
    #expect(try run(device, "device receive stick").get("receipts") == 1)
  }

  private func states(_ release: Release) throws -> [String] {
    try run(release, "device reports").column("reports", "state")
  }

  @Test func itIsTheReleasedVersion() throws {
    #expect(try run(.old, "--version").get("version") == "1.0.0")
  }

  @Test(arguments: [(Release.old, Release.new), (.new, .old)])
  func theLoopWithAConflictRunsBetweenReleases(device: Release, depot: Release) throws {
    try setUp(device: device, depot: depot)
    let id = try add(device, on: "A")
    try trip(device: device, depot: depot)
    try run(depot, "depot amend \(id) --set flow=1")
    try run(device, "device amend \(id) --set flow=2")
    try run(device, "device complete \(id)")
    try trip(device: device, depot: depot)
    #expect(try states(device) == ["CONFLICT"])

    try run(device, "device resolve \(id) --keep-local")
    try trip(device: device, depot: depot)
    #expect(try states(device) == ["SYNCED"])
    #expect(try run(depot, "depot show \(id)")["payload"]?["flow"] == 2)
    #expect(try (scratch.path / "stick").files() == [])
    try run(device, "device check")
    try run(depot, "depot check")
  }

  @Test(arguments: Release.allCases) func eachMendsTheOthersBundleFromItsParity(device: Release)
    throws
  {
    let depot: Release = device == .old ? .new : .old
    try setUp(device: device, depot: depot)
    _ = try add(device, on: "A")
    try run(device, "device export stick")
    try (scratch.path / "stick").files("satchel")[0].zero(0..<2000)
    #expect(try run(depot, "depot import stick").column("files", "status") == ["repaired"])
  }

  @Test func anOldDeviceWorksOnBesideReviewsAndHearsOfThemOnceItIsUpdated() throws {
    try setUp(device: .old, depot: .new)
    let (returned, void) = try (add(.old, on: "A"), add(.old, on: "B"))
    try trip(device: .old, depot: .new)
    #expect(
      try run(.new, "depot mark \(returned) returned --reason Blurred").description.contains(
        "cannot be told"))
    try run(.new, "depot mark \(void) void")
    try trip(device: .old, depot: .new)
    #expect(try states(.old) == ["SYNCED", "SYNCED"])
    try run(.old, "device check")
    try run(.new, "depot evidence --all --out package")
    try run(.old, "verify package --depot \(run(.new, "depot keys").get("fingerprint") as String)")

    try trip(device: .new, depot: .new)
    #expect(
      try run(.new, "device reports").column("reports", "label") == ["Needs correction", "Void"])
  }

  @Test(.rule("E3")) func anOldDeviceIsToldThatAllIsSettledAndErasesOnceItIsUpdated() throws {
    try setUp(device: .old, depot: .new)
    let id = try add(.old, on: "A")
    try trip(device: .old, depot: .new)
    try run(.new, "depot amend \(id) --set flow=1")
    func change(to note: String) throws {
      try run(.old, "device amend \(id) --set note=\(note)")
      try run(.old, "device attach \(id) \(scratch.file("later", note))")
      try run(.old, "device complete \(id)")
      try trip(device: .old, depot: .new)
    }
    try change(to: "erased-first")
    #expect(try states(.old) == ["CONFLICT"])
    #expect(
      try run(.new, "depot erase \(id) --reason Asked --yes").column("outOfReach", "kind").contains(
        "oldDevice"))
    try trip(device: .old, depot: .new)
    #expect(try states(.old) == ["SYNCED"])
    try change(to: "erased-second")
    #expect(try states(.old) == ["SYNCED"])
    #expect(try run(.old, "device export stick")["operations"] == 0)
    try run(.old, "device check")

    // It believes that the depot holds this photo.
    let other = try add(.old, on: "B")
    for _ in 0..<2 { try trip(device: .old, depot: .new) }
    #expect(try run(.new, "depot show \(other)").column("photos", "missing") == ["false"])
    try trip(device: .new, depot: .new)
    #expect(
      try scratch.files(in: scratch.path / "depot", scratch.path / "device", holding: ["erased-"])
        == [])
    #expect(try states(.new) == ["SYNCED"])
  }

  @Test func theOldVerifierPassesAPackageWithAllThatIsNew() throws {
    try setUp(device: .old, depot: .old)
    let id = try add(.old, on: "A")
    try trip(device: .old, depot: .old)
    try run(.old, "depot backup backup")
    try run(.old, "depot amend \(id) --set flow=1")
    let key: String = try run(.old, "depot evidence --all --out lost").get("fingerprint")
    try disk.removeTree(scratch.path / "depot")
    try run(.old, "depot restore backup")
    try run(.new, "depot amend \(id) --set flow=2")
    try run(.new, "depot stamp --request request")
    try TimeStampAuthority(in: scratch).answer("request", as: "reply")
    try run(.new, "depot stamp --reply reply")
    try run(.new, "depot evidence --all --whole-ledger --out new")
    try run(.old, "verify new --depot \(key)")
    try scratch.shell("cd new; sh verify.txt \(key); grep -q previous data/ledger/*.json")
    #expect(
      try run(.new, "verify new --depot \(key) --against lost", status: 1)["restored"] != .null)
    try run(.new, "verify lost --depot \(key) --view view")
  }

  @Test(arguments: ["", "--lock"]) func oldStoresOpenWithWorkOnItsWay(initFlags: String) throws {
    try setUp(device: .old, depot: .old, initFlags: initFlags)
    _ = try add(.old, on: "A")
    try trip(device: .old, depot: .old)
    _ = try add(.old, on: "B")
    let draft: String = try run(.old, "device new --form pump").get("reportId")
    try run(.old, "device answer \(draft) --set condition=worn")
    try run(.old, "device export stick")
    try run(.old, "depot import stick")

    #expect(try run(.new, "device assignments").column("assignments", "done") == ["true", "false"])
    try run(.new, "device receive stick")
    try run(.new, "device complete \(draft)")
    try trip(device: .new, depot: .new)
    #expect(try states(.new) == ["SYNCED", "SYNCED", "SYNCED"])
    #expect(try run(.new, "depot check").get("operations") == 3)
    try run(.new, "device check")
  }

  @Test func anOldBackupRestoresAndTakesANewBackupOverIt() throws {
    try setUp(device: .old, depot: .old)
    _ = try add(.old, on: "A")
    try trip(device: .old, depot: .old)
    try run(.old, "depot backup backup")
    #expect(try run(.new, "depot restore backup --store first").get("photos") == 1)

    _ = try add(.old, on: "B")
    try trip(device: .old, depot: .new)
    try run(.new, "depot backup backup")
    #expect(try run(.new, "depot restore backup --store second").get("operations") == 2)
  }

  @Test func aNewDepotRescuesAnOldDevicesFolderAndLeavesItToTheOldProgram() throws {
    try setUp(device: .old, depot: .new, initFlags: "--lock")
    _ = try add(.old, on: "A")
    #expect(try run(.new, "depot recover device").get("accepted") == 1)
    try run(.old, "device check")
  }

  @Test(arguments: ["zip", "tar", "folder"]) func eachVerifiesTheOthersPackages(kind: String) throws
  {
    try setUp(device: .old, depot: .old)
    let id = try add(.old, on: "A")
    try trip(device: .old, depot: .old)
    let key: String = try run(.old, "depot evidence --all --out old.\(kind)").get("fingerprint")
    try run(.new, "verify old.\(kind) --depot \(key)")

    _ = try add(.new, on: "B")
    try trip(device: .new, depot: .new)
    try run(.new, "depot amend \(id) --set flow=1")
    try run(.new, "depot evidence --all --out new.\(kind)")
    let verified = try run(.old, "verify new.\(kind) --depot \(key) --against old.\(kind)")
    #expect(try verified.get("reports") == 2)
  }

  @Test(arguments: Release.allCases)
  func whatIsDoneReachesADeviceOnceBothSidesAreUpdated(depotBefore: Release) throws {
    try setUp(device: .old, depot: depotBefore)
    _ = try add(.old, on: "A")
    for _ in 0..<2 { try trip(device: .old, depot: depotBefore) }
    try run(.old, "device cleanup --all-synced --yes")
    try trip(device: .new, depot: .new)
    #expect(try run(.new, "device assignments").column("assignments", "done") == ["true", "false"])
  }

  @Test func aNewDeviceRemembersItsOwnFinishedWorkWithAnOldDepot() throws {
    try setUp(device: .new, depot: .old)
    _ = try add(.new, on: "A")
    try trip(device: .new, depot: .old)
    try run(.new, "device cleanup --all-synced --yes")
    #expect(try run(.new, "device assignments").column("assignments", "done") == ["true", "false"])
  }

  @Test(.enabled(if: Mount.isAllowed, "mounting is not allowed here"))
  func anOldSupervisorGetsAllOfALargePlanInShortenedReceipts() throws {
    try setUp(device: .old, depot: .new)
    try run(.new, "depot invite north --role supervisor --out other.invite")
    try run(.new, "depot invite south --out south.invite")
    _ = try run(.old, "device add --form pump --set condition=good")
    try scratch.file(
      "large.csv",
      "id,account,form,title\n" + (0..<4000).map { "P\($0),north,pump,Pump \($0)\n" }.joined())
    try run(.new, "depot assignments import large.csv")
    try Mount.with(.memory("256k"), at: "stick", in: scratch) {
      var counts = [2]
      while counts.count < 8, counts.last != 4002 {
        try trip(device: .old, depot: .new)
        counts.append(try run(.old, "device assignments").list("assignments").count)
        #expect(try states(.old) == ["SYNCED"])
        #expect(try run(.old, "device team").list("team").count == 1)
      }
      #expect(counts.count > 2)
      #expect(counts.last == 4002)
    }
  }

  @Test(arguments: [(Release.old, Release.new), (.new, .old)])
  func aDeviceSyncsWithTheOthersDepotOverANetwork(device: Release, depot: Release) throws {
    try setUp(device: device, depot: depot)
    _ = try add(device, on: "A")
    let path = depot == .old ? try #require(released) : "satchel"
    let server = try Running(
      [path, "depot", "serve", "--store", "depot", "--sync", "127.0.0.1:0", "--json"],
      in: scratch.path)
    defer { server.stop() }
    let url = try eventually("the address") {
      try? json(server.outputSoFar).get("syncUrl") as String
    }
    try run(device, "device sync \(url)")
    #expect(try states(device) == ["SYNCED"])
  }

  /// The next trip must leave room for the old device's receipt, though its bundle has no note.
  @Test(.enabled(if: Mount.isAllowed, "mounting is not allowed here"))
  func aNewDeviceLeavesRoomForAnOldDevicesReceipt() throws {
    try setUp(device: .old, depot: .new)
    let code: String = try run(.new, "depot invite south --out south.invite").get("code")
    try run(.new, "device init --store south --invite south.invite --code \(code)")
    try scratch.file(
      "many.jsonl",
      String(repeating: #"{"form": "pump", "answers": {"condition": "good"}}"# + "\n", count: 600))
    try run(.old, "device add --batch many.jsonl")
    for seed in 0..<30 {
      try scratch.file("photo", Seeded(seed).bytes(50_000))
      try run(.new, "device add --store south --form pump --set condition=good --photo photo")
    }
    try Mount.with(.memory("2m"), at: "stick", in: scratch) {
      try run(.old, "device export stick")
      try run(.new, "device export stick --store south", status: 3)
      #expect(try run(.new, "depot import stick").list("receipts").count == 2)
      #expect(try run(.old, "device receive stick")["counts"]?["SYNCED"] == 600)
    }
  }

  private func writeWorkbooks() throws {
    let choices = "list_name|name|label\nyn|y|Yes\nyn|n|No"
    let settings = { (id: String) in ["settings": "form_id|version\n\(id)|1"] }
    _ = try scratch.xlsform(
      "type|name|label|relevant|required|appearance\nstart|start\nselect_one yn|works|Works?\ntext|why|Why?|${works} = 'n'|yes|multiline\nimage|front|Front",
      choices: choices, more: settings("simple"), named: "simple.xlsx")
    _ = try scratch.xlsform(
      "type|name|label|calculation\ninteger|n|N\ncalculate|depth||pulldata('wells', 'depth', 'name', 'w1') + ${n}",
      more: settings("real"), named: "real.xlsx")
    try scratch.file("media/wells.csv", "name,depth\nw1,10\n")
    try scratch.file("real.csv", "id,account,form\nB,north,real\nC,north,real\n")
  }

  @Test(.rule("R9"), arguments: [true, false])
  func anXFormIsWithheldFromAnOldDeviceUntilItIsUpdated(isInInvite: Bool) throws {
    try writeWorkbooks()
    try run(.new, "depot init --name Test")
    try run(.new, "depot form add form.json")
    try run(.new, "depot assignments import plan.csv")
    func publish() throws {
      try run(.new, "depot form add real.xlsx --media media")
      try run(.new, "depot assignments import real.csv")
    }
    func enrol(_ release: Release, _ store: String) throws {
      let code: String = try run(.new, "depot invite north --out \(store).invite").get("code")
      try run(release, "device init --store \(store) --invite \(store).invite --code \(code)")
    }
    if isInInvite { try publish() }
    try enrol(.old, "device")
    if !isInInvite { try publish() }
    try enrol(.new, "second")
    try run(.new, "device add --store second --assignment C --set n=1")
    try run(.new, "device export stick --store second")
    _ = try add(.old, on: "A")
    for _ in 0..<2 { try trip(device: .old, depot: .new) }
    #expect(try states(.old) == ["SYNCED"])
    #expect(try run(.old, "device assignments").column("assignments", "id") == ["A"])
    #expect(
      try run(.new, "depot devices").column("devices", "flags").sorted() == [
        #"["NEEDS_UPDATE"]"#, "[]",
      ])
    let key: String = try run(.new, "depot evidence --all --out new.zip").get("fingerprint")
    #expect(try run(.old, "verify new.zip --depot \(key)").get("reports") == 2)

    try trip(device: .new, depot: .new)
    #expect(try states(.new) == ["SYNCED", "SYNCED"])
    let id: String = try run(.new, "device add --assignment B --set n=2").get("reportId")
    #expect(try run(.new, "device show \(id)")["payload"] == ["n": 2, "depth": "12"])
  }

  @Test func aWorkbookThatTheOldProgramPublishedServesBothKindsOfDevice() throws {
    try writeWorkbooks()
    try setUp(device: .old, depot: .old)
    let first = try run(.old, "depot form add simple.xlsx")
    let again = try run(.new, "depot form add simple.xlsx")
    #expect([again["hash"], again["added"]] == [first["hash"], false])
    let code: String = try run(.new, "depot invite north --out second.invite").get("code")
    try run(.new, "device init --store second --invite second.invite --code \(code)")
    try run(.new, "device add --store second --form simple --set works=y")
    try run(.new, "device export stick --store second")
    try trip(device: .old, depot: .new)
    try run(.old, "device add --form simple --set works=n why=dry")
    try trip(device: .old, depot: .new)
    #expect(try states(.old) == ["SYNCED", "SYNCED"])
    for id in try run(.new, "depot reports").column("reports", "reportId") {
      #expect(try run(.new, "depot show \(id)")["flags"] == [])
    }
  }

  @Test(PublicData.isNeeded) func eachRealWorkbookThatItConvertedKeepsItsHash() throws {
    for release in Release.allCases {
      try run(release, "depot init --name Test --store \(release)")
    }
    var count = 0
    for path in try PublicData.forms.files("xlsx") {
      let old = try scratch.run([
        #require(released), "depot", "form", "add", "\(path)", "--store", "old", "--json",
      ])
      guard old.status == 0 else { continue }
      #expect(
        try run(.new, "depot form add \(path) --store new")["hash"] == old.json["hash"],
        "\(path.name)")
      count += 1
    }
    #expect(count > 0)
  }
}
