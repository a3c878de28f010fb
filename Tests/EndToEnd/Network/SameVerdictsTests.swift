import SatchelCore
import SatchelDepot
import SatchelDevice
import Testing

@testable import TestSupport

/// One history, by each route.
@Suite(.failsOnHang) struct SameVerdictsTests {
  enum Route: CaseIterable { case stick, url, json }

  @Test(.rule("N3"), arguments: Route.allCases) func oneHistoryGetsTheSameVerdicts(by route: Route)
    throws
  {
    let world = try World()
    for id in ["A", "B", "C", "D", "E"] { try world.assign(id) }
    let server = try world.serve()
    let inspector: any Inspector =
      route == .json
      ? try Phone(world.client(of: server))
      : Laptop(world, url: route == .url ? server.syncUrl : nil)
    func report(_ assignment: String) throws -> ReportID {
      var filter = ReportFilter()
      filter.assignmentID = assignment
      filter.includesUnaccepted = true
      let reports = try world.depot.reports.all(filter)
      try #require(reports.count == 1)
      return reports[0].id
    }

    try inspector.write("A", #"{"condition": "good"}"#)
    try inspector.sync()
    try inspector.write("A", #"{"condition": "worn"}"#)
    try inspector.sync()
    _ = try world.depot.amend(report("A"), patch: json(#"{"flow": 2}"#), by: "clerk")
    try inspector.write("A", #"{"condition": "failed"}"#)
    try inspector.write("B", #"{"condition": "good"}"#)
    _ = try world.depot.assignments.assign("B", to: nil)
    try inspector.sync()
    try inspector.keepOwn("A")
    try inspector.sync()
    _ = try world.depot.decisions.decide(
      world.depot.decisions.waiting().list[0].operation.id, .accepted, by: "clerk",
      reason: "It was done.")

    try inspector.write("C", #"{"condition": "good"}"#)
    _ = try world.depot.forms.add(json(World.form).merging(json(#"{"version": 2}"#)).line)
    _ = try world.depot.forms.retire("pump", version: 1, isConfirmed: true)
    try inspector.sync()
    try inspector.write("C", #"{"condition": "good"}"#)
    try inspector.sync()

    try inspector.write("D", #"{"condition": "good"}"#)
    _ = try world.depot.accounts.revoke(world.depot.devices.all()[0].id.description)
    try inspector.sync()

    let history = try ["A", "B", "C", "D"].map { assignment in
      try world.depot.reports.show(report(assignment)).history.map {
        "\($0.verdict?.code?.rawValue ?? "revision \($0.verdict?.revision ?? 0)")\($0.isOpen ? " open" : "")"
      }
    }
    #expect(
      history == [
        ["revision 1", "revision 2", "revision 3", "REPORT_CONFLICT", "revision 4"], ["revision 1"],
        ["SCHEMA_UNSUPPORTED", "revision 1"], ["ACCESS_REVOKED open"],
      ])
    #expect(try world.depot.payload(report("A")) == json(#"{"condition": "failed"}"#))
    #expect(try world.depot.checker.check().faults == [])
  }
}

private protocol Inspector {
  func write(_ assignment: String, _ answers: String) throws
  func keepOwn(_ assignment: String) throws
  func sync() throws
}

private struct Laptop: Inspector {
  let world: World
  let url: String?

  init(_ world: World, url: String?) { (self.world, self.url) = (world, url) }

  private func report(_ assignment: String) throws -> ReportID? {
    try world.device.reports.all().first { $0.assignmentID == assignment }?.id
  }

  func write(_ assignment: String, _ answers: String) throws {
    if let id = try report(assignment) {
      try world.device.change(id, answers)
    } else {
      try world.device.add(answers, assignment: assignment)
    }
  }

  func keepOwn(_ assignment: String) throws {
    _ = try world.device.conflicts.resolve(#require(try report(assignment)), .keepLocal)
  }

  func sync() throws {
    if let url { try world.scratch.satchel("device sync \(url)") } else { try world.trip() }
  }
}

/// It sends every report at every sync, changed or not, as a careless app would.
private final class Phone: Inspector {
  private let client: SyncClient
  private var reports: [(assignment: String, answers: String, base: Int?, version: Int)] = []
  private var revisions: [String: Int] = [:]
  private var version = 1

  init(_ client: SyncClient) { self.client = client }

  func write(_ assignment: String, _ answers: String) {
    reports.removeAll { $0.assignment == assignment }
    reports.append((assignment, answers, revisions[assignment], version))
  }

  func keepOwn(_ assignment: String) throws {
    write(assignment, try #require(reports.first { $0.assignment == assignment }).answers)
  }

  func sync() throws {
    for report in reports {
      let result = try client.send(
        "draft-\(report.assignment)", report.answers, on: report.assignment, base: report.base,
        version: report.version)
      revisions[report.assignment] = try result.optional("revision")
    }
    version =
      try client.call("/v1/assignments").json.list("forms").map { try $0.get("version") }.max()
      ?? version
  }
}
