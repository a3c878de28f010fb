import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelPlatform
import SatchelStorage

/// Erases a report's answers, files and reasons for good (E1).
package struct Erasures {
  package struct Result: Sendable, JSONRepresentable {
    /// The report, and then its copies from the same phone's submission.
    package var reports: [ReportID]
    var accounts: [ReportID: String] = [:]
    /// Set if it had been erased before.
    package var earlier: ErasureNotice?
    package var operations = 0
    package var filesErased = 0
    /// Files that another report also has.
    package var filesKept: [Digest] = []
    package var outOfReach: [OutOfReach] = []
    package var warnings: [Warning] = []

    package var json: JSONValue {
      .record([
        "reportId": reports[0], "reports": reports, "alreadyErased": earlier != nil,
        "operations": operations,
        "filesErased": filesErased, "filesKept": filesKept, "outOfReach": outOfReach,
      ])
    }

    /// What goes, as a person is asked about it.
    package var question: String {
      let main = tr(
        "This erases the report \(reports[0].short) for good, with its whole history and \(filesErased, "file")."
      )
      return ([main] + remarks).joined(separator: " ")
    }

    package var outcome: String {
      ([earlier?.sentence ?? tr("The report \(reports[0].short) is erased.")] + remarks).joined(
        separator: " ")
    }

    private var remarks: [String] {
      let copies = reports.dropFirst().map { "\($0.short) (\(accounts[$0] ?? ""))" }.joined(
        separator: ", ")
      return
        (copies.isEmpty
        ? []
        : [
          tr(
            "These reports have the same submission from a phone, or an edit of it, and go with it: \(copies)."
          )
        ])
        + (filesKept.isEmpty
          ? []
          : [
            tr(
              "\(filesKept.count, "file is", plural: "files are") kept for another report that has the same."
            )
          ])
    }
  }

  let store: DepotStore
  let identity: DepotIdentity
  let scrubber: Scrubber
  let scratch: ScratchFolder
  let locks: StoreLocks
  let environment: Environment

  /// Also of a report that is erased already.
  package func id(matching typed: String) throws -> ReportID {
    try store.read { db in
      do {
        return try db.reportID(matching: typed)
      } catch let error as SatchelError where error.code == .notFound {
        return try db.erasedReportID(matching: typed)
      }
    }
  }

  package func includes(_ id: ReportID) throws -> Bool {
    try store.read { try $0.erasure(of: id) != nil }
  }

  /// What erasing it would do.
  package func preview(_ id: ReportID) throws -> Result {
    try store.dryRun(if: true) { try record(id, by: "", reason: "", in: $0) }
  }

  /// For a report that is erased already, it finishes the work, and says what is still out of reach.
  package func erase(_ id: ReportID, by person: String, reason typed: String?, isConfirmed: Bool)
    throws -> Result
  {
    let person = try Name.checked(person, of: tr("Whoever signs"))
    let reason = try Reason.required(typed, for: tr("An erasure"))
    if !isConfirmed, case let preview = try preview(id), preview.earlier == nil {
      throw SatchelError(
        .confirmationNeeded, preview.question, remedy: .confirm,
        faults: preview.outOfReach.map { FieldFault(tr("Out of reach"), $0.message) })
    }
    // A backup that is under way would copy the report, and keep the database from being rewritten.
    return try locks.backingUp {
      try locks.transferring {
        var result = try record(id, by: person, reason: reason, in: store)
        result.warnings = .finishingErasure(scratch.removeAll) + scrubber.finish()
        return result
      }
    }
  }

  private func record(_ id: ReportID, by person: String, reason: String, in store: DepotStore)
    throws -> Result
  {
    try store.write { db in
      var result = Result(reports: [id], earlier: try db.erasure(of: id)?.notice())
      let assignment = try db.report(id)?.assignmentID
      if result.earlier == nil {
        result.operations = try db.operations(of: id).count
        let recorder = ErasureRecorder(db: db, ledger: try Ledger(db, environment), depot: identity)
        result.reports = try recorder.erase(id, by: person, reason: reason)
      }
      let erasures = try result.reports.compactMap(db.erasure(of:))
      for erasure in erasures { result.accounts[erasure.reportID] = erasure.account }
      let files = Set(try erasures.flatMap { try $0.notice().photos })
      result.filesKept = try files.subtracting(db.erasedPhotos()).sorted()
      result.filesErased = files.count - result.filesKept.count
      var seen = Set<OutOfReach>()
      result.outOfReach = try erasures.flatMap { try OutOfReach.all(after: $0, db) }.filter {
        seen.insert($0).inserted
      }
      if let assignment { result.outOfReach.append(.plan(assignment)) }
      return result
    }
  }
}
