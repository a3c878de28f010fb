import SatchelCore
import SatchelPlatform

/// Starts, answers and completes reports in one step.
package struct ReportAdder {
  let store: DeviceStore
  let identity: DeviceIdentity
  let intake: PhotoIntake
  let environment: Environment

  /// Adds all of the reports or none, so that running it again after a failure doubles nothing.
  package func add(_ reports: [NewReport], by person: String? = nil) throws -> (
    added: [AddedReport], warnings: [Warning]
  ) {
    try store.write { db in
      let editor = try DraftEditor(db, as: identity, environment)
      let starter = try ReportStarter(editor, environment)
      let signer = try OperationSigner(editor, as: identity, by: person, environment)
      var warnings = try DeviceAssignments.warnings(onStarting: reports.map(\.subject), db)
      if reports.isEmpty {
        warnings.append(Warning(.inputDoubtful, "It has no reports in it, so nothing was added."))
      }
      var added: [AddedReport] = []
      let photoWarnings = try intake.withBatch(db) { attacher in
        added = try addEach(reports) { new in
          var (report, draft) = try starter.start(new.subject)
          try editor.apply(new.edits, to: &draft, of: report)
          try attacher.attach(
            new.photos, to: &draft,
            logic: db.logic(of: editor.catalog.entry(withHash: draft.formHash)))
          let remedy = Remedy.advice(
            "Nothing was added. Correct the fields named above, and add it again.")
          let completion = try signer.complete(draft, of: report, ifFaulty: remedy)
          warnings += completion.warnings.map { new.origin.map($0.located) ?? $0 }
          return AddedReport(reportID: report.id, operationID: completion.operationID)
        }
      }
      return (added, warnings + photoWarnings)
    }
  }

  /// Goes on past a faulty report, so that one run names them all.
  private func addEach(_ reports: [NewReport], _ add: (NewReport) throws -> AddedReport) throws
    -> [AddedReport]
  {
    let mostFailures = 100
    var added: [AddedReport] = []
    var failures: [(origin: String, error: SatchelError)] = []
    for new in reports where failures.count < mostFailures {
      try environment.report(
        ProgressEvent("Adding reports", done: added.count, of: reports.count, countsBytes: false))
      do {
        added.append(try add(new))
      } catch let error as SatchelError
        where ![.diskFull, .ioError, .storeDamaged, .cancelled].contains(error.code)
      {
        guard let origin = new.origin else { throw error }
        failures.append((origin, error))
      }
    }
    if let first = failures.first { throw Self.summary(of: failures, code: first.error.code) }
    return added
  }

  private static func summary(of failures: [(origin: String, error: SatchelError)], code: ErrorCode)
    -> SatchelError
  {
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
