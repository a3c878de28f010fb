import SatchelCore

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
  /// How many photos of any of its versions have not arrived.
  public let missingPhotoCount: Int

  /// When its first operation reached the depot.
  public let received: Timestamp
  /// When its head did.
  public let revised: Timestamp

  package var json: JSONValue {
    .record([
      "reportId": id, "account": account, "formId": formID, "assignmentId": assignmentID,
      "revision": revision,
      "photosMissing": missingPhotoCount, "received": received, "revised": revised,
    ])
  }
}

/// Which reports are meant. What is nil narrows nothing.
public struct ReportFilter: Sendable {
  /// Only this account's.
  public var account: String?
  /// Only those on the form with this ID.
  public var formID: String?
  /// Only those on the assignment with this ID.
  public var assignmentID: String?

  /// Only those that reached the depot on this day (UTC) or later.
  public var from: CalendarDay?
  /// Only those that reached the depot on this day (UTC) or earlier.
  public var until: CalendarDay?
  /// Whether reports that have only proposals are meant too.
  public var includesUnaccepted = false
  package var onlyMissingPhotos = false
  /// Words in the head's answers, or the report's assignment or short ID.
  package var text: String?
  /// Only this many, newest first, from before a report.
  package var newest: (count: Int, before: ReportID?)?
  var id: ReportID?
  /// A position in the ledger.
  var changedSince = 0

  /// Makes a filter. Names are matched whatever their letter case, and one that is unknown is an error.
  public init(account: String? = nil, formID: String? = nil) {
    self.account = account
    self.formID = formID
  }
}
