import SatchelCore
import SatchelFormat
import SatchelPlatform

extension Depot {
  /// Returns the reports that fit a filter, in the order of their arrival.
  public func reports(matching filter: ReportFilter = ReportFilter()) async throws -> [DepotReport]
  {
    try await engines.run { try $0.reports.all($0.narrowed(filter)) }
  }

  /// Returns one page of those reports. One that arrives meanwhile shifts no page.
  ///
  /// - Parameters:
  ///   - filter: Which reports are meant.
  ///   - last: The end of the page before, or nil for the first.
  ///   - limit: The most to return.
  public func reports(
    matching filter: ReportFilter = ReportFilter(), after last: DepotReport?, limit: Int
  )
    async throws -> [DepotReport]
  {
    try await engines.run { try $0.reports.page($0.narrowed(filter), after: last, limit: limit) }
  }

  /// Returns all that the depot knows of a report.
  public func detail(of report: ReportID) async throws -> DepotReportDetail {
    try await engines.run { try $0.reports.detail(of: report) }
  }

  /// Returns the operations that wait for a person's decision, oldest first. One that is damaged
  /// in the store is left out, and `check` names it.
  public func openProposals() async throws -> [OpenProposal] {
    try await engines.run { try $0.decisions.waiting().list }
  }

  /// Makes an open proposal its report's head, and returns what the person should know.
  ///
  /// - Parameters:
  ///   - proposal: One of `openProposals()`.
  ///   - revision: The report's `revision` as the person was shown it.
  ///   - person: Who decides.
  ///   - reason: Why, for the report's history.
  /// - Throws: `reportConflict` if the head is no longer that revision.
  @discardableResult
  public func accept(
    _ proposal: OperationID, over revision: Int?, by person: String, reason: String
  ) async throws -> [Warning] {
    try await engines.run {
      try $0.decisions.decide(
        proposal, .accepted, by: person, reason: reason, shownHead: revision ?? 0
      ).warnings
    }
  }

  /// Rejects an open proposal. It stays in its report's history.
  public func dismiss(_ proposal: OperationID, by person: String, reason: String) async throws {
    _ = try await engines.run {
      try $0.decisions.decide(proposal, .dismissed, by: person, reason: reason)
    }
  }

  /// Approves a report, sends it back or makes it void, and returns what the person should know. Its
  /// inspector hears of it with the next receipt.
  ///
  /// - Parameters:
  ///   - report: As the person was shown it.
  ///   - state: What they make of it.
  ///   - person: Who they are.
  ///   - reason: Why. Sending it back needs one.
  /// - Throws: `reportConflict` if it has had a new revision since.
  @discardableResult
  public func mark(
    _ report: DepotReport, as state: ReviewState, by person: String, reason: String? = nil
  )
    async throws -> [Warning]
  {
    try await engines.run {
      try $0.reviews.mark(
        [(report.id, report.revision ?? 0)], as: state, by: person, reason: reason
      ).warnings
    }
  }

  /// Changes a report's answers, in a revision that the depot signs.
  ///
  /// - Parameters:
  ///   - report: The report's ID.
  ///   - patch: A JSON Merge Patch on its answers.
  ///   - person: Who changes them.
  ///   - reason: Why, for the report's history.
  ///   - dryRun: Whether to return the changes and make none. Show them to the person first.
  ///   - leavingAnswersBehind: Whether it may move to a newer version of its form that has no place
  ///     for some of its answers.
  /// - Throws: `reportRejected`, with a fault for each field, or `confirmationNeeded`.
  @discardableResult
  public func amend(
    _ report: ReportID, with patch: JSONValue, by person: String, reason: String? = nil,
    dryRun: Bool = false,
    leavingAnswersBehind: Bool = false
  ) async throws -> Amendment {
    try await engines.run {
      var options = Amendments.Options()
      options.isDryRun = dryRun
      options.mayLeaveAnswersBehind = leavingAnswersBehind
      return try $0.amendments.amend(
        report, .edits([.patch(patch)]), by: person, reason: reason, options)
    }
  }

  /// Ties a report to another of its account's assignments, or with nil to none.
  ///
  /// - Throws: `notFound`, or `assignmentChanged` if that is another account's or on another form.
  @discardableResult
  public func move(
    _ report: ReportID, toAssignment assignment: String?, by person: String, reason: String
  ) async throws -> Amendment {
    try await engines.run {
      var options = Amendments.Options()
      options.assignment = assignment ?? ""
      return try $0.amendments.amend(report, .edits([]), by: person, reason: reason, options)
    }
  }

  /// Writes one row for each report on a form. The file appears whole or not at all.
  ///
  /// - Parameters:
  ///   - form: The form's ID.
  ///   - format: One of those that `SatchelTables` adds.
  ///   - file: The table's path.
  ///   - photoFolder: Where to write the photos that the rows point to.
  ///   - cursor: An earlier export's cursor, for only what has changed since.
  ///   - replacingAnything: Whether it may replace a file that is not as an earlier export left it.
  ///   - progress: Is told how far it has come.
  /// - Throws: `cursorUnknown` if the ledger does not have the cursor, and `confirmationNeeded` if a file
  ///   is in the way.
  @discardableResult
  public func exportTable(
    ofForm form: String, as format: TableFormat, to file: String, photoFolder: String? = nil,
    since cursor: String? = nil, replacingAnything: Bool = false, progress: ProgressHandler? = nil
  ) async throws -> TableExport {
    try await engines.run(progress) {
      var request = TableRequest(
        format.writer, to: Path(file), photosTo: photoFolder.map(Path.init(_:)))
      request.mayReplaceAnything = replacingAnything
      return try $0.tables.export(of: form, request, since: cursor)
    }
  }

  /// Writes a package that a stranger can verify, whole or not at all.
  ///
  /// - Parameters:
  ///   - reports: The reports whose whole history it holds.
  ///   - path: A new folder, `.zip` or `.tar`.
  ///   - progress: Is told how far it has come.
  /// - Throws: `notFound` if the depot lacks one of the reports.
  @discardableResult
  public func writeEvidence(
    of reports: [ReportID], to path: String, progress: ProgressHandler? = nil
  ) async throws -> EvidenceResult {
    try await engines.run(progress) { try $0.evidence.write(of: reports, to: Path(path)) }
  }
}
