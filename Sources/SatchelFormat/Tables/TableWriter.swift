import SatchelCore
import SatchelPlatform

/// One report's head, as a table shows it.
package struct ReportRow: Sendable {
  /// A photo with its file, relative to the table. That is nil if the depot lacks it.
  package typealias PhotoFile = (photo: Photo, file: String?)

  package let head: ReportOperation
  package let account: String
  package let revision: Int
  /// The depot's times for its first operation and for its head.
  package let received: Timestamp
  package let revised: Timestamp
  package let answers: MigratedAnswers
  package let photos: [PhotoFile]
  package var review = ReviewState.received
  /// Its answers with labels in place of the choices' names, if those are wanted.
  package var labelled: JSONValue?
  /// As the plan now has it, if the plan is wanted.
  package var assignment: Assignment?
  /// Its depot's name, in an archive's table.
  package var depot: String?

  package init(
    head: ReportOperation, account: String, revision: Int, received: Timestamp, revised: Timestamp,
    answers: MigratedAnswers, photos: [PhotoFile]
  ) {
    self.head = head
    self.account = account
    self.revision = revision
    self.received = received
    self.revised = revised
    self.answers = answers
    self.photos = photos
  }
}

/// What makes a table ready for analysis. Columns that these add come last.
package struct TableOptions: Sendable {
  /// Gives the choices' labels in this language, or with `default` in the form's own.
  package var labelLanguage: String?
  /// Adds a column of 0 and 1 for each choice of a question that takes several.
  package var splitsChoices = false
  /// Adds a CSV file for each repeat. A workbook always has a sheet for each.
  package var splitsRepeats = false
  /// Adds the plan's columns, and a row for each assignment that has no report.
  package var includesPlan = false

  package init() {}
}

/// The reports of one form. Going through them again gives the same rows.
package struct ReportRows {
  /// The form's versions, oldest first.
  package let forms: [Form]
  /// Whether the photos' files are written, so that links to them lead somewhere.
  package let hasPhotoFiles: Bool
  package let visit: ((ReportRow) throws -> Void) throws -> Void
  package var options = TableOptions()
  /// Each question's name and label, if labels are wanted.
  package var questions: [(name: String, label: String)] = []
  /// The assignments with no report, if the plan is wanted.
  package var visitUnvisited: ((Assignment, _ depot: String?) throws -> Void) throws -> Void = {
    _ in
  }
  /// Whether it is an archive's table, whose first column is the depot.
  package var hasDepots = false
  /// Writes a repeat's own table beside the main one.
  package var writeRepeat: (_ name: String, _ content: any ByteSource) throws -> Void = { _, _ in }

  package init(
    forms: [Form], hasPhotoFiles: Bool,
    visit: @escaping ((ReportRow) throws -> Void) throws -> Void
  ) {
    self.forms = forms
    self.hasPhotoFiles = hasPhotoFiles
    self.visit = visit
  }
}

/// A way of writing reports out, in memory that does not grow with their number.
package protocol TableWriter: Sendable {
  func write(_ rows: ReportRows, makeSpool: @escaping () -> Spool, to sink: ByteSink) throws
    -> [Warning]
}
