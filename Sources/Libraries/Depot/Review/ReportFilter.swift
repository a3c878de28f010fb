import SatchelCore

/// Which reports are meant. What is nil narrows nothing.
public struct ReportFilter: Sendable {
  /// Only this account's.
  public var account: String?
  /// Only those that this person filled in.
  public var filledBy: String?
  /// Only those on the form with this ID.
  public var formID: String?
  /// Only those on the assignment with this ID.
  public var assignmentID: String?

  /// Only those that reached the depot on this day (UTC) or later.
  public var from: CalendarDay?
  /// Only those that reached the depot on this day (UTC) or earlier.
  public var until: CalendarDay?
  /// Only those that were filled in on this day or later, by the clock where that was done.
  public var filledFrom: CalendarDay?
  /// Only those that were filled in on this day or earlier.
  public var filledUntil: CalendarDay?
  /// Whether reports with no accepted version, and duplicates, are meant too.
  public var includesUnaccepted = false
  package var onlyMissingPhotos = false
  /// Only those with no revision. Only the index applies it.
  package var onlyUnaccepted = false
  /// Only those in this state.
  public var review: ReviewState?
  /// Only those whose head breaks a rule of its XForm.
  public var onlyFlagged = false
  /// Words that the table of answers shows for it.
  package var text: String?
  /// Only those whose assignment has these values, by column.
  package var plan: [(column: String, value: String)] = []
  /// Only those whose answers meet all of these.
  package var answers: [AnswerCondition] = []
  /// The same, for each form that has those questions.
  var answersByForm: [String: AnswerFilter] = [:]
  /// Whether void reports are meant too, where `review` is nil.
  var includesVoid = true
  /// What the index has found for the parts of the filter that only it can answer.
  var ids: Set<ReportID>?
  var id: ReportID?
  /// A position in the ledger.
  package var changedSince = 0

  /// Makes a filter. Names are matched whatever their letter case, and one that is unknown is an error.
  public init(account: String? = nil, formID: String? = nil) {
    self.account = account
    self.formID = formID
  }
}

extension ReportFilter {
  /// Whether it asks for what only the index knows.
  var needsIndex: Bool {
    text != nil || !answers.isEmpty || onlyFlagged || !plan.isEmpty || filledFrom != nil
      || filledUntil != nil
  }

  static func everything(on form: String) -> Self {
    var filter = Self(formID: form)
    filter.includesUnaccepted = true
    return filter
  }

  /// Only those of its reports that are among these.
  package func limited(to chosen: some Sequence<ReportID>) -> Self {
    var filter = self
    filter.ids = ids?.intersection(chosen) ?? Set(chosen)
    return filter
  }

  /// The filter with its names spelt as the store spells them.
  func resolved(in db: DepotReadTransaction) throws -> Self {
    var filter = self
    filter.account = try account.map { try AccountBook(db).existing($0).name }
    filter.formID = try formID.map { try db.catalog().id(matching: $0) }
    if let id = assignmentID, try db.assignmentHash(id) == nil {
      filter.assignmentID = try db.assignmentIDs()[id] ?? id
    }
    return filter
  }
}
