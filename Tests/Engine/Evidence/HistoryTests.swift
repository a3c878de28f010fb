import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelDevice
import SatchelEvidence
import SatchelFormat
import SatchelPlatform
import Testing

@testable import TestSupport

@Suite(.failsOnHang) struct HistoryTests {
  private let world: World
  private let id: ReportID

  /// The older package has a revision that came after the backup.
  init() throws {
    world = try World()
    id = try world.device.add()
    try world.trip()
    _ = try world.depot.backups.backUp(to: world.scratch.path / "backup")
    try world.device.change(id, #"{"flow": 2}"#)
    try world.trip()
    _ = try world.depot.evidence.write(of: nil, to: world.scratch.path / "older")
  }

  private func restore(from backup: String = "backup") throws {
    world.depot = try DepotCreator(
      in: world.unique("restored"), environment: world.depotEnvironment
    )
    .restore(from: world.scratch.path / backup).depot
  }

  private func compare() throws -> Finished {
    let newer = try world.depot.evidence.write(of: nil, to: world.unique("newer")).path
    return try world.scratch.start(
      "verify \(newer) --against older --depot \(world.depot.signingKey.fingerprint)"
    ).finish()
  }

  @Test func anHonestRestoreIsExplainedAndPassesOnceTheWorkIsBack() throws {
    try restore()
    let early = try compare()
    #expect(early.status == 1)
    #expect(
      early.output.contains(
        /restored from a backup.*\n.*lost in the restore.*\n.*Keep both packages/))
    for _ in 0..<2 { try world.trip() }
    let late = try compare()
    #expect(late.status == 0)
    #expect(late.output.contains("restored from a backup") && !late.output.contains("rewritten"))
  }

  @Test func aRestoreCannotPutAnotherRevisionInThePlaceOfOne() throws {
    try restore()
    _ = try world.depot.amend(id, patch: .record(["flow": 3]), by: "clerk")
    for _ in 0..<2 { try world.trip() }
    #expect(try compare().status == 1)
  }

  @Test func anEarlierRestoreDoesNotExcuseALaterRewrite() throws {
    try restore()
    for _ in 0..<2 { try world.trip() }
    let copy = try world.snapshot(world.depot.folder)
    try world.assign("A")
    try disk.removeTree(world.scratch.path / "older")
    _ = try world.depot.evidence.write(of: nil, to: world.scratch.path / "older")
    world.depot = try world.open(depot: copy)
    try world.assign("B")
    let result = try compare()
    #expect(result.status == 1)
    #expect(result.output.contains("rewritten"))
  }

  @Test func manyReportsHaveAShortFirstPageThatLeadsToEach() throws {
    let report = try NewReport(
      .form("pump"), edits: [.patch(json(#"{"condition": "good"}"#))], photos: [])
    _ = try world.device.adder.add(Array(repeating: report, count: 501))
    try world.trip()
    let bag = try world.depot.evidence.write(of: nil, to: world.scratch.path / "bag").path
    var reached: Set<String> = ["index.html"]
    var waiting = ["index.html"]
    while let name = waiting.popLast() {
      for match in try (bag / name).bytes.text.matches(of: /href="(?:\.\.\/\.\.\/)?([^"]+)"/) {
        let target = String(match.1)
        #expect(disk.exists(bag / target))
        if target.hasSuffix(".html"), reached.insert(target).inserted { waiting.append(target) }
      }
    }
    #expect(reached.count == 502 + 5)
    #expect(try (bag / "index.html").bytes.count < 5000)
    #expect(
      try (bag / "data/pages/keys.html").bytes.text.contains(world.device.signingKey.fingerprint))
  }
}
