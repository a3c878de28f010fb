import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelDevice
import SatchelPlatform
import SatchelXForms
import Synchronization
import Testing

@testable import TestSupport

/// What holds when forms are run on several cores, and in many versions.
@Suite(.failsOnHang) struct ManyReportsTests {
  @Test func eachReportOfABatchReadsTheOneBeforeIt() throws {
    let world = try World { _ in
      xform(
        "<count/><note/>",
        model: """
          <instance id="last" src="jr://instance/last-saved"/><bind nodeset="/data/count" type="int"/>
          <setvalue event="odk-instance-first-load" ref="/data/count" value="coalesce(instance('last')/data/count, 0) + 1"/>
          """, body: #"<input ref="/data/count"/><input ref="/data/note"/>"#)
    }
    let reports = (0..<30).map { _ in NewReport(.form("pump"), edits: [.patch(["note": "a"])]) }
    let counts = try world.device.adder.add(reports).added.map {
      try world.device.reports.show($0.reportID).content.payload["count"]?.number?.int
    }
    #expect(counts == Array(1...30))
  }

  @Test func versionsThatComeInTurnAreHeldOnlyOnceTheyKeepComing() throws {
    let form = xform(
      "<a/>", model: #"<instance id="l" src="jr://file-csv/l.csv"/>"#,
      body: #"<input ref="/data/a"/>"#)
    func list(_ version: Int) -> Bytes {
      Bytes("name\n" + (0..<200_000 + version).map { "v\($0)\n" }.joined())
    }
    let world = try World(publishing: { _ in form }, media: ["l.csv": list(0)])
    var files = [Digest(of: form): form]
    for version in 0..<4 {
      files[Digest(of: list(version))] = list(version)
      try world.depot.publish(form, media: ["l.csv": list(version)])
    }
    var runner = FormRunner(cache: FormCache())
    runner.engine = XFormEngine()
    let loads = Mutex(0)
    let logics = JobLogics(runner) { hash in
      if files[hash] == form { loads.withLock { $0 += 1 } }
      return try #require(files[hash])
    }
    let versions = try world.depot.forms.catalog().versions(of: "pump")
    func loadCount(afterRounds rounds: Int) -> Int {
      for _ in 0..<rounds {
        for version in versions { #expect(logics.logic(of: version).obstacle == nil) }
      }
      return loads.withLock { $0 }
    }
    #expect(loadCount(afterRounds: 2) == 8)
    #expect(loadCount(afterRounds: 50) <= 20)
  }
}
