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
