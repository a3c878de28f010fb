import SatchelCore
import SatchelPlatform

/// Starts, answers and completes reports in one step.
package struct ReportAdder {
  package typealias Outcome = (added: [AddedReport], warnings: [Warning])

  let store: DeviceStore
  let identity: DeviceIdentity
  let intake: PhotoIntake
  let environment: Environment

  package func add(_ reports: [NewReport], by person: String? = nil) throws -> Outcome {
    try add(ReportBatch(count: reports.count) { reports[$0] }, by: person)
  }

  /// Adds all of the reports or none, so that running it again after a failure doubles nothing.
  package func add(_ batch: ReportBatch, by person: String? = nil) throws -> Outcome {
    try store.write { db in
      let editor = try DraftEditor(db, as: identity, environment)
      let run = try AddingRun(
        starter: ReportStarter(editor, environment),
        signer: OperationSigner(editor, as: identity, by: person, environment),
        environment: environment)
      let photoWarnings = try intake.withBatch(db) { try run.add(batch, attaching: $0) }
      var warnings = try DeviceAssignments.warnings(onStarting: run.subjects, db)
      if batch.count == 0 {
        warnings.append(Warning(.inputDoubtful, "It has no reports in it, so nothing was added."))
      }
      return (run.added, warnings + run.warnings + photoWarnings)
    }
  }
}
