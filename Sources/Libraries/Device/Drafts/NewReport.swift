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
  package static func batch(saved bytes: Bytes, in folder: Path) throws -> ReportBatch {
    let lines = try JSONValue.lines(saved: bytes)
    return ReportBatch(count: lines.count) { index in
      let json = try lines[index].value()
      let origin = "line \(lines[index].number)"
      return try locatingErrors(in: origin) { try NewReport(json, in: folder, origin: origin) }
    }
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

/// Reports that are read one at a time, since they take many times the room of their text.
package struct ReportBatch {
  let count: Int
  let report: (Int) throws -> NewReport
}
