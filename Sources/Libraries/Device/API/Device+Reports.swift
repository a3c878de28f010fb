import SatchelCore

extension Device {
  /// Starts a draft, on the newest version of its form.
  ///
  /// - Throws: `notFound`, `assignmentTaken`, or `accessRevoked` and `appVersionUnsupported` if the
  ///   depot has barred new reports.
  public func startReport(on subject: ReportSubject) async throws -> ReportID {
    try await engines.run { try $0.drafts.start(subject) }
  }

  /// Saves answers in a draft at once, valid or not, and returns what the person should know. Await each edit before the next, since calls
  /// that run side by side may land in either order.
  ///
  /// - Parameters:
  ///   - report: A report that has a draft.
  ///   - patch: A JSON Merge Patch on the answers that are there. `null` removes one.
  ///   - step: Which of the form's steps the person is on, from 0.
  @discardableResult
  public func answer(_ report: ReportID, with patch: JSONValue, step: Int? = nil) async throws
    -> [Warning]
  {
    try await engines.run { try $0.drafts.answer(report, edits: [.patch(patch)], step: step) }
  }

  /// Saves one answer in a draft at once, valid or not, and returns what the person should know.
  ///
  /// - Parameters:
  ///   - report: A report that has a draft.
  ///   - path: Its keys and list positions, such as `["taps", "0", "size"]`.
  ///   - value: Nil removes it, or that entry of a list.
  @discardableResult
  public func answer(_ report: ReportID, at path: [String], with value: JSONValue?) async throws
    -> [Warning]
  {
    try await engines.run { try $0.drafts.answer(report, edits: [.put(value, at: path)]) }
  }

  /// Copies photos into a draft: all of them or none.
  ///
  /// - Throws: `photoLimit`, `storageLow` or `photoUnreadable`. The report can still be completed.
  @discardableResult
  public func attach(_ photos: [NewPhoto], to report: ReportID, progress: ProgressHandler? = nil)
    async throws -> AttachResult
  {
    try await engines.run(progress) { try $0.attachments.attach(photos, to: report) }
  }

  /// Takes a photo off a draft.
  public func detach(_ photo: Photo, from report: ReportID) async throws {
    try await engines.run { try $0.attachments.detach(photo, from: report) }
  }

  /// Returns all of a photo's bytes in memory, or nil if only the depot has them.
  ///
  /// - Throws: `photoUnreadable` if its file has changed on the disk.
  public func contents(of photo: Photo) async throws -> [UInt8]? {
    try await engines.run { try $0.reports.contents(of: photo) }
  }

  /// Checks a draft against its form, signs it, and queues it for the next export.
  ///
  /// - Parameters:
  ///   - report: A report that has a draft.
  ///   - person: Who signs. By default it is the person's name in the invite.
  ///   - warn: Is told of answers that were left out, and of what the depot will flag.
  /// - Returns: The ID of the signed operation.
  /// - Throws: `reportRejected`, with a fault for each field. The draft is kept.
  @discardableResult
  public func complete(
    _ report: ReportID, by person: String? = nil, warn: (Warning) -> Void = { _ in }
  ) async throws -> OperationID {
    let completion = try await engines.run { try $0.drafts.complete(report, by: person) }
    completion.warnings.forEach(warn)
    return completion.operationID
  }

  /// Returns each answer in which a draft differs from the signed version that it amends, calculated
  /// ones included. Show them to the person before `complete`.
  public func changes(in report: ReportID) async throws -> [AnswerChange] {
    try await engines.run { try $0.drafts.changes(in: report) }
  }

  /// Opens a draft of a completed report. A warning tells of answers for which the form no longer
  /// has a place.
  ///
  /// - Throws: `wrongState` if it is in conflict.
  @discardableResult
  public func amend(_ report: ReportID) async throws -> EditResult {
    try await engines.run { try $0.drafts.amend(report) }
  }

  /// Throws a report's draft away. What was completed before stays.
  public func discardDraft(of report: ReportID) async throws {
    try await engines.run { try $0.drafts.discard(report) }
  }

  /// Returns all that the device knows of a report.
  public func detail(of report: ReportID) async throws -> DeviceReportDetail {
    try await engines.run { try $0.reports.detail(of: report) }
  }

  /// Settles a conflict, or gives up a rejected report. The next export tells the depot.
  ///
  /// - Parameters:
  ///   - report: A report that is in conflict or rejected.
  ///   - resolution: The person's choice.
  ///   - revision: The `revision` in the summary that they were shown.
  ///   - person: Who signs. By default it is the person's name in the invite.
  /// - Throws: `reportConflict` if the depot's version is no longer that revision.
  @discardableResult
  public func resolve(
    _ report: ReportID, with resolution: Resolution, over revision: Int?, by person: String? = nil
  ) async throws -> EditResult {
    try await engines.run {
      try $0.conflicts.resolve(report, resolution, shownHead: revision ?? 0, by: person)
    }
  }
}
