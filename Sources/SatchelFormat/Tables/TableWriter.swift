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

/// The reports of one form. Going through them again gives the same rows.
package struct ReportRows {
  /// The form's versions, oldest first.
  package let forms: [Form]
  /// Whether the photos' files are written, so that links to them lead somewhere.
  package let hasPhotoFiles: Bool
  package let visit: ((ReportRow) throws -> Void) throws -> Void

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
