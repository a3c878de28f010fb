import SatchelCore
import SatchelFormat

/// A report, as the depot lists it.
public struct DepotReport: Identifiable, Sendable, JSONRepresentable {
  /// The report's ID.
  public let id: ReportID
  /// The account that it belongs to.
  public let account: String
  /// The ID of its form.
  public let formID: String
  /// The assignment that it answers, if any.
  public let assignmentID: String?
  /// Its head's number, or nil while it has only proposals.
  public let revision: Int?
  /// How many photos of any of its versions have not arrived, with the files that its phone never gave.
  public let missingPhotoCount: Int

  /// When its first operation reached the depot.
  public let received: Timestamp
  /// When its head did.
  public let revised: Timestamp
  /// The report that it only repeats, if a phone sent the same submission to two devices.
  public let duplicateOf: ReportID?
  /// What the office has made of its head. It is `received` while it has none.
  public let review: ReviewState
  /// Who filled it in: for a phone's report, the person with the phone.
  public let filledBy: String
  /// What its form's `instance_name` calls it.
  public let name: String?

  package var json: JSONValue {
    .record([
      "reportId": id, "account": account, "formId": formID, "assignmentId": assignmentID,
      "revision": revision,
      "photosMissing": missingPhotoCount, "received": received, "revised": revised,
      "duplicateOf": duplicateOf, "review": review, "filledBy": filledBy, "name": name,
    ])
  }
}

extension DepotReport {
  var standing: ReportRow.Standing {
    ReportRow.Standing(
      account: account, revision: revision ?? 0, received: received, revised: revised,
      review: review)
  }
}
