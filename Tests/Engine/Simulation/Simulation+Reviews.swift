import SatchelCore

@testable import SatchelDepot
@testable import SatchelDevice
@testable import TestSupport

extension Simulation {
  struct Mark: Equatable {
    let revision: Int
    let state: ReviewState
    let reason: String
  }

  func markReport() throws {
    guard let report = random.pick(try depot.reports.all()), let revision = report.revision else {
      return
    }
    let state = [ReviewState.returned, .returned, .void, .void, .approved, .received][
      random.below(6)]
    let mark = Mark(revision: revision, state: state, reason: "Step \(log.count)")
    try depot.mark(report.id, as: state, reason: mark.reason)
    marks?[report.id] = mark
    reasons.insert(mark.reason)
    if state == .void, let assignment = report.assignmentID { everVoid.insert(assignment) }
  }

  func clear(_ inspector: Inspector) throws {
    let returned = try inspector.device.reports.returned().map(\.id)
    _ = try inspector.device.cleanup.removeAllSynced(isConfirmed: true)
    try require(
      inspector.device.reports.returned().map(\.id) == returned, "a returned report was cleared")
  }

  /// A refill brings old marks back, and a visit's earlier half becomes void by itself (P7).
  private func noteMarksThatNobodyMadeJustNow() throws {
    try depot.store.read { db in
      let refilled = try db.refillEntries()
      try db.forEachReview { kept in
        guard try db.reviews(of: kept.reportID).last?.entry == kept.entry else { return }
        let review = try kept.review()
        let reason = review.reason ?? ""
        guard
          reason.hasSuffix("last edit.")
            || (refilled.contains(kept.entry) && reasons.contains(reason))
        else { return }
        marks?[kept.reportID] = Mark(revision: review.revision, state: review.state, reason: reason)
        if review.state == .void, let id = try db.report(kept.reportID)?.assignmentID {
          everVoid.insert(id)
        }
      }
    }
  }

  /// The last mark holds for as long as its revision is the head.
  func checkReviews() throws {
    let reports = try depot.reports.all()
    try noteMarksThatNobodyMadeJustNow()
    for report in reports {
      try require(
        report.review == mark(on: report)?.state ?? .received,
        "\(report.id) is wrongly \(report.review)")
    }
    try require(
      depot.overview.status().reports == reports.count { $0.review != .void },
      "the depot miscounts its reports")
  }

  /// Once all is level, a device has every returned report of its account, and no mark that is out of date.
  func checkReviews(on device: DeviceEngine) throws {
    for report in try depot.reports.all(ReportFilter(account: device.account)) {
      let mark = mark(on: report)
      let mine = try device.reports.summary(ifKept: report.id)
      try require(
        mine?.returned?.reason == (mark?.state == .returned ? mark?.reason : nil),
        "the two sides differ on whether \(report.id) is returned")
      try require(
        mine == nil || (mine?.voided != nil) == (mark?.state == .void),
        "the two sides differ on whether \(report.id) is void")
    }
  }

  /// The index, which is brought level now and then, says what the records say.
  func checkIndex() throws {
    let office = try depot.office()
    let rows = try office.rows(ReportFilter(), limit: .max).map {
      "\($0.id) \($0.revision ?? 0) \($0.review ?? .void)"
    }
    let counted = try depot.reports.all().filter { $0.review != .void }
    try require(
      Set(rows) == Set(counted.map { "\($0.id) \($0.revision ?? 0) \($0.review)" }),
      "the table differs from the records")
    let planned = try depot.assignments.all().list.filter { !$0.isCancelled }.map(\.assignment.id)
    try require(
      office.progress(by: nil).first?.done ?? 0
        == Set(counted.compactMap(\.assignmentID)).intersection(planned).count,
      "progress differs from the records")
  }

  private func mark(on report: DepotReport) -> Mark? {
    marks?[report.id].flatMap { $0.revision == report.revision ? $0 : nil }
  }
}
