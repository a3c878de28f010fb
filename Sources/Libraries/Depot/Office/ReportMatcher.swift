import SatchelCore
import SatchelFormat

/// Says of one report at a time what the office's index says of all. An archive has no such index.
package struct ReportMatcher: Sendable {
  private let filter: ReportFilter
  private let query: SearchQuery?
  var answers: AnswerFilter?

  package init(_ filter: ReportFilter) {
    self.filter = filter
    query = filter.text.map(SearchQuery.init)
  }

  package var needsPlan: Bool { query != nil || !filter.plan.isEmpty }

  func matches(_ row: ReportRow, from source: RowSource, _ forms: LoadedForms) -> Bool {
    let standing = row.standing
    let fitsReview =
      if let review = filter.review { standing.review == review } else { standing.review != .void }
    guard filter.account.map(\.folded).isNil(or: standing.account.folded),
      filter.assignmentID.map(\.matchKey).isNil(or: row.head.assignmentID?.matchKey ?? ""),
      filter.filledBy.map(\.matchKey).isNil(or: row.origin.filledBy.matchKey),
      Self.lies(standing.received.day, from: filter.from, until: filter.until),
      Self.lies(row.origin.filledAt.onWall.day, from: filter.filledFrom, until: filter.filledUntil),
      fitsReview,
      filter.plan.isEmpty || row.assignment?.has(filter.plan) == true,
      !filter.onlyFlagged || !forms.flags(of: row, from: source).faults.isEmpty
    else { return false }
    guard query != nil || answers != nil else { return true }
    var labelled = row
    labelled.labelled = forms.labelling(row, in: nil)
    if let answers, case let maker = forms.cellMaker(for: row.answers.form),
      !answers.matches(maker.cells(of: maker.table(of: labelled)))
    {
      return false
    }
    guard let query else { return true }
    var words = SearchWords()
    words.add(labelled)
    return query.finds(words)
  }

  private static func lies(_ day: CalendarDay, from first: CalendarDay?, until last: CalendarDay?)
    -> Bool
  {
    first.map { $0 <= day } != false && last.map { day <= $0 } != false
  }
}
