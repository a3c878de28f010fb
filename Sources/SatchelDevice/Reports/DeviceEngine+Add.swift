import SatchelCore
import SatchelPlatform

/// A whole report, to be started, answered and completed at once.
package struct NewReport: Sendable {
  package var subject: ReportSubject
  package var edits: [AnswerEdit]
  package var photos: [NewPhoto]
  /// Where it came from, such as `line 7`, for errors to name.
  package var origin: String?

  package init(
    _ subject: ReportSubject, edits: [AnswerEdit], photos: [NewPhoto] = [], origin: String? = nil
  ) {
    self.subject = subject
    self.edits = edits
    self.photos = photos
    self.origin = origin
  }

  /// Reads JSON Lines of `form` or `assignment`, `answers` and `photos`.
  ///
  /// - Parameter folder: What the photos' paths are relative to.
  package static func batch(saved bytes: Bytes, in folder: Path) throws -> [NewReport] {
    var reports: [NewReport] = []
    try JSONValue.forEachLine(saved: bytes) { json, line in
      reports.append(
        try locatingErrors(in: "line \(line)") {
          try NewReport(json, in: folder, origin: "line \(line)")
        })
    }
    return reports
  }

  private init(_ json: JSONValue, in folder: Path, origin: String) throws {
    try json.refuseKeys(otherThan: ["form", "assignment", "answers", "photos"])
    guard
      let subject = try json.optional("assignment").map(ReportSubject.assignment)
        ?? json.optional("form").map(ReportSubject.form)
    else { throw SatchelError.invalid("It needs a form or an assignment.") }
    let photos = try (json.optional("photos") ?? [JSONValue]()).map { entry in
      if let path = entry.string { return NewPhoto(folder.resolving(path)) }
      try entry.refuseKeys(otherThan: ["path", "field", "caption"])
      return try NewPhoto(
        folder.resolving(entry.get("path")), field: entry.optional("field"),
        caption: entry.optional("caption"))
    }
    self.init(
      subject, edits: [.patch(.object(try json.get("answers")))], photos: photos, origin: origin)
  }
}

package struct AddedReport: Sendable, JSONRepresentable {
  package let reportID: ReportID
  package let operationID: OperationID

  package var json: JSONValue { .record(["reportId": reportID, "operationId": operationID]) }
}

extension DeviceEngine {
  /// Adds all of the reports or none, so that running it again after a failure doubles nothing.
  package func add(_ reports: [NewReport], by person: String? = nil) throws -> (
    added: [AddedReport], warnings: [Warning]
  ) {
    try store.base.write {
      try refuseNewReportsIfBarred()
      let catalog = try store.catalog()
      let repeats = try warnings(onStarting: reports.map(\.subject))
      let (added, photoWarnings) = try withPhotoIntake { intake in
        var added: [AddedReport] = []
        var failures = [(origin: String, error: SatchelError)]()
        for new in reports where failures.count < 100 {
          try environment.report(
            ProgressEvent(
              "Adding reports", done: added.count, of: reports.count, countsBytes: false))
          do {
            var (report, draft) = try start(new.subject, catalog)
            try apply(new.edits, to: &draft, catalog)
            try intake.attach(new.photos, to: &draft, form: catalog.form(withHash: draft.formHash))
            let hint = "Nothing was added. Correct the fields named above, and add it again."
            added.append(
              AddedReport(
                reportID: report.id,
                operationID: try complete(draft, of: report, catalog, by: person, hint: hint)))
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
      return (added, repeats + photoWarnings)
    }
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
