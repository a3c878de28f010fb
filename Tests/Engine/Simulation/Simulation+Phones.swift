import SatchelCore
import SatchelPlatform

@testable import SatchelDepot
@testable import SatchelDevice
@testable import TestSupport

/// Phones that split, repeat, edit and garble what they send, to any device that they meet.
extension Simulation {
  static let formForPhones = Bytes(
    phoneForm().text.replacing(#"id="pump""#, with: #"id="tank""#)
      .replacing(#" constraint=". &lt;= 100""#, with: "")
      .replacing("<flow/>", with: "<flow/><note/>"))

  func deliverFromPhone(to inspector: Inspector) throws {
    // One that stays on its phone for now, so that its edit can overtake it.
    if random.chance(25) { _ = fillIn() }
    var filled = random.chance(50) ? random.pick(onPhones ?? []) ?? fillIn() : fillIn()
    filled.files = filled.files.filter { _ in random.chance(75) }
    let taken: Submissions.Taken
    do {
      taken = try inspector.device.take(filled, isLastPart: random.chance(85))
    } catch let error as SatchelError where error.code == .reportErased {
      return try require(
        !everErased.isEmpty || thief?.erased.isEmpty == false,
        "a submission was refused as erased, and nothing is")
    }
    if taken.change == .signed { try noteSubmissions(on: inspector) }
    try require(
      inspector.device.take(filled, isLastPart: false).change != .signed,
      "the same bytes were signed twice")
  }

  func sendOnUnfinished(_ inspector: Inspector) throws {
    for record in try inspector.device.submissions.unfinished() {
      // An edit and what it edits share a report, so one ID can stand for several.
      guard
        try inspector.device.submissions.unfinished().contains(where: {
          $0.reportID == record.reportID
        })
      else { continue }
      _ = try inspector.device.submissions.sendOn(record.reportID.description)
      try noteSubmissions(on: inspector)
    }
  }

  /// Signing one can join it to another report, and withdraw the one that it began.
  private func noteSubmissions(on inspector: Inspector) throws {
    for report in try inspector.device.reports.all() where report.formID == "tank" {
      try note(report.id, inspector)
    }
  }

  /// Only a person can make one XML into two reports.
  func checkEachSubmissionCountsOnce() throws {
    var reports: [Digest: Set<ReportID>] = [:]
    for report in try depot.reports.all() {
      let history = try depot.store.read { try $0.operations(of: report.id) }
      guard history.allSatisfy({ $0.decision == nil }) else { continue }
      for kept in history where kept.verdict.isAccepted {
        guard let hash = try kept.operation().submission?.sha256 else { continue }
        reports[hash, default: []].insert(report.id)
      }
    }
    try require(reports.values.allSatisfy { $0.count == 1 }, "a submission counts twice")
  }

  private func fillIn() -> Filled {
    let count = onPhones?.count ?? 0
    let earlier = "\(random.below(count + 1))"
    let flow = random.chance(8) ? "plenty" : "\(random.below(1000))"
    var filled = Filled(
      random.chance(8) ? earlier : "\(count)",
      "<flow>\(flow)</flow><front>a.jpg</front><back>b.jpg</back>",
      editing: count > 0 && random.chance(30) ? "\(random.below(count))" : nil,
      files: ["a.jpg", "b.jpg"].map { ($0, random.bytes(1 + random.below(20_000))) })
    filled.xml = Bytes(filled.xml.text.replacing(#"id="pump""#, with: #"id="tank""#))
    onPhones?.append(filled)
    return filled
  }
}
