import SatchelCore
import SatchelPlatform

/// Adds a batch within one transaction. Its forms are run on all cores, and the store is used on one.
/// It goes on past a faulty report, so that one run names them all.
final class AddingRun {
  private struct Begun: Sendable {
    let new: NewReport
    let start: Result<ReportStarter.Start, any Error>
    /// How many reports had been signed when it was given its lists.
    let listsAsOf: Int
  }

  private struct Filled: Sendable {
    let start: ReportStarter.Start
    let content: ReportContent
    /// Nil until it has its photos.
    var approved: ApprovedContent?
  }

  private static let mostFailures = 100
  private static let mostAtOnce = 200
  private static let remedy = Remedy.advice(
    "Nothing was added. Correct the fields named above, and add it again.")

  private(set) var added: [AddedReport] = []
  private(set) var warnings: [Warning] = []
  private(set) var subjects: [ReportSubject] = []
  private var failures: [(origin: String, error: SatchelError)] = []
  /// For each row that the batch has changed, how many reports it had signed by then.
  private var changedRows: [String: Int] = [:]
  /// How many it had signed when the lists were last read.
  private var listsAsOf = 0
  private let starter: ReportStarter
  private let signer: OperationSigner
  private let environment: Environment

  init(starter: ReportStarter, signer: OperationSigner, environment: Environment) {
    self.starter = starter
    self.signer = signer
    self.environment = environment
  }

  func add(_ batch: ReportBatch, attaching attacher: PhotoAttacher) throws {
    var waiting: [Begun] = []
    func finishWaiting() throws {
      try workInOrder(on: waiting, ahead: 8 * coreCount) { begun in
        (begun, Result { try Self.fill(begun) })
      } consume: { begun, filled in
        try environment.report(
          ProgressEvent("Adding reports", done: added.count, of: batch.count, countsBytes: false))
        try notingFailure(of: begun.new) {
          try sign(refilled(begun, after: filled), of: begun.new, attacher)
        }
      }
      waiting = []
    }

    for index in 0..<batch.count where failures.count < Self.mostFailures {
      let new = try batch.report(index)
      subjects.append(new.subject)
      var start = Result { try starter.begin(new.subject) }
      if case .success(let first) = start, first.rules.logic.readsLastReport, !waiting.isEmpty {
        // Its form reads the report before it, which must be signed first.
        try finishWaiting()
        start = Result { try starter.refreshed(first) }
      }
      waiting.append(Begun(new: new, start: start, listsAsOf: listsAsOf))
      if waiting.count == Self.mostAtOnce { try finishWaiting() }
    }
    try finishWaiting()
    if let first = failures.first { throw summary(code: first.error.code) }
  }

  private static func fill(_ begun: Begun) throws -> Filled {
    let start = try begun.start.get()
    let content = try start.rules.apply(begun.new.edits, to: start.draft().content)
    var filled = Filled(start: start, content: content)
    if begun.new.photos.isEmpty {
      filled.approved = try ApprovedContent(content, by: start.rules, ifFaulty: remedy)
    }
    return filled
  }

  /// A report is filled in again if it may have read a row that the batch has changed meanwhile.
  private func refilled(_ begun: Begun, after first: Result<Filled, any Error>) throws -> Filled {
    let start = try begun.start.get()
    guard !changedRows.isEmpty, !start.rules.context.lists.isEmpty else { return try first.get() }
    let answers = (try? first.get())?.content.payload.answers().flatMap { $1.array ?? [$1] }
    let lastChange =
      answers.map { $0.compactMap { changedRows[$0.string ?? ""] }.max() ?? 0 } ?? added.count
    guard lastChange > begun.listsAsOf else { return try first.get() }
    if lastChange > listsAsOf {
      try starter.readListsAgain()
      listsAsOf = added.count
    }
    return try Self.fill(
      Begun(new: begun.new, start: .success(starter.refreshed(start)), listsAsOf: listsAsOf))
  }

  private func sign(_ filled: Filled, of new: NewReport, _ attacher: PhotoAttacher) throws {
    let (report, rules) = (filled.start.report, filled.start.rules)
    var draft = Draft(formHash: rules.form.hash, payload: filled.content.payload)
    try attacher.attach(new.photos, to: &draft, logic: rules.logic)
    let approved =
      try filled.approved ?? ApprovedContent(draft.content, by: rules, ifFaulty: Self.remedy)
    let completion = try signer.complete(draft, as: approved, of: report)
    warnings += completion.warnings.map { new.origin.map($0.located) ?? $0 }
    added.append(AddedReport(reportID: report.id, operationID: completion.operationID))
    for change in approved.finished.entities { changedRows[change.name] = added.count }
  }

  private func notingFailure(of new: NewReport, _ body: () throws -> Void) throws {
    do { try body() } catch let error as SatchelError
      where ![.diskFull, .ioError, .storeDamaged, .cancelled].contains(error.code)
    {
      guard let origin = new.origin else { throw error }
      if failures.count < Self.mostFailures { failures.append((origin, error)) }
    }
  }

  private func summary(code: ErrorCode) -> SatchelError {
    let faults = failures.flatMap { origin, error in
      error.faults.isEmpty
        ? [FieldFault(origin, error.message)]
        : error.faults.map { FieldFault(origin, $0.description) }
    }
    return SatchelError(
      code, "\(failures.count.counted("report")) cannot be added, so none was.",
      hint: "Correct the lines named above, then give the whole file again.", faults: faults)
  }
}
