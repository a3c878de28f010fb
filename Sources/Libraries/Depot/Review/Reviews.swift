import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelPlatform

/// Lets a person at the depot approve reports, send them back, or make them void (W1 to W4).
package struct Reviews {
  /// A report, with the revision that the person saw. By default it is the one that `show` last gave.
  package typealias Seen = (id: ReportID, revision: Int?)

  package struct Result: Sendable {
    package var marked: [ReportID] = []
    /// How many had this very mark already.
    package var unchanged = 0
    package var warnings: [Warning] = []
  }

  let store: DepotStore
  let environment: Environment

  /// Marks all of them or none.
  package func mark(
    _ reports: [Seen], as state: ReviewState, by person: String, reason typed: String?
  ) throws -> Result {
    let person = try Name.checked(person, of: tr("A review"))
    let reason =
      try state == .returned
      ? Reason.required(typed, for: tr("A report that is sent back")) : Reason.checked(typed)
    return try store.write { db in
      let ledger = try Ledger(db, environment)
      var result = Result()
      var accounts = Set<String>()
      for (index, seen) in reports.enumerated() {
        try environment.report(
          ProgressEvent(tr("Marking"), done: index, of: reports.count, countsBytes: false))
        let (report, revision) = try markable(seen, db)
        accounts.insert(report.account)
        let lastReason = try? db.reviews(of: report.id).last?.review().reason
        guard report.review != state || (reason != nil && reason != lastReason) else {
          result.unchanged += 1
          continue
        }
        let review = Review(
          state: state, revision: revision, by: person, reason: reason, time: ledger.time)
        try ledger.record(review, of: report, in: db)
        result.marked.append(report.id)
      }
      if state == .returned {
        result.warnings = try accounts.sorted().flatMap { try Self.warnings(onReturningTo: $0, db) }
      }
      return result
    }
  }

  /// Of an account that will not hear that a report is returned.
  static func warnings(onReturningTo account: String, _ db: DepotReadTransaction) throws
    -> [Warning]
  {
    let devices = try db.devices(of: account).filter { !$0.isRevoked }
    let person = try db.account(account)?.person ?? account
    var warnings = [Warning(onThoseNeedingUpdate: devices)].compactMap { $0 }
    let remedy = Remedy.advice(tr("Tell them by another way."))
    if devices.isEmpty {
      let problem = tr(
        "\(person) has no device in use, and so cannot be told that a report is returned.")
      warnings.append(Warning(.needsUpdate, problem, remedy: remedy))
    } else if devices.contains(where: \.isKeyless) {
      let problem = tr(
        "\(person) uses an app with no keys, which cannot be told that a report is returned.")
      warnings.append(Warning(.needsUpdate, problem, remedy: remedy))
    }
    return warnings
  }

  private func markable(_ seen: Seen, _ db: DepotReadTransaction) throws -> (
    DepotReport, revision: Int
  ) {
    let id = seen.id
    guard let report = try db.report(id) else { throw SatchelError.noSuchReport(id) }
    if let original = report.duplicateOf {
      throw SatchelError.onlyADuplicate(id, of: original)
    }
    guard let revision = report.revision else {
      throw SatchelError(
        .wrongState, tr("The report \(id.short) has no revision to mark. Nothing was changed."),
        remedy: .decideFirst)
    }
    guard try (seen.revision ?? db.shownRevision(of: id)).isNil(or: revision) else {
      throw SatchelError.changedSinceShown(id, head: revision)
    }
    return (report, revision)
  }

}

extension Ledger {
  /// - Parameter line: As it was first written, if it comes back in a refill.
  func record(
    _ review: Review, line: Bytes? = nil, of report: DepotReport, in db: DepotWriteTransaction
  ) throws {
    let line = line ?? salted(JSONValue.record(["reportId": report.id]).adding(review.json))
    let entry = try appendToReport(
      .review(
        report.id, revision: review.revision, state: review.state, reviewHash: Digest(of: line)))
    try db.insert(review: line, of: report.id, entry: entry)
    try db.setReview(of: report, to: review.state, entry: entry)
    if (report.review == .void) != (review.state == .void) {
      try EntityKeeper(db: db).touchRows(of: report.id)
    }
  }
}
