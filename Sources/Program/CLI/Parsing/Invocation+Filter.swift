import SatchelCore
import SatchelDepot

/// The options that say which reports are meant.
enum FilterOptions {
  static let all = [
    account, filledBy, form, assignment, from, until, filledFrom, filledUntil, review, flagged,
    plan, answer, search,
  ]
  static let account = Option("--account ACCOUNT", "Only this account's reports")
  static let filledBy = Option("--filled-by NAME", "Only reports that this person filled in")
  static let form = Option("--form ID", "Only reports on this form")
  static let assignment = Option("--assignment ID", "Only reports on this assignment")
  static let from = Option(
    "--from DATE", "Only reports that reached the depot on this day (UTC) or later")
  static let until = Option(
    "--until DATE", "Only reports that reached the depot on this day (UTC) or earlier")
  static let filledFrom = Option(
    "--filled-from DATE", "Only reports that were filled in on this day or later")
  static let filledUntil = Option(
    "--filled-until DATE", "Only reports that were filled in on this day or earlier")
  static let review = Option(
    "--review received|approved|returned|void", "Only reports in this state")
  static let flagged = Option("--flagged", "Only reports that break a rule of their form")
  static let plan = Option(
    "--where COLUMN=VALUE…", "Only those whose row of the plan has this value")
  static let answer = Option(
    "--answer CONDITION…",
    "Only reports with such an answer: FIELD=VALUE, or !=, <, <=, >, >=; no value means unanswered")
  static let search = Option("--search WORDS", "Only reports that show all these words")
}

extension Invocation {
  func reportFilter(at depot: DepotEngine) throws -> ReportFilter {
    try depot.narrowed(reportFilter())
  }

  func reportFilter() throws -> ReportFilter {
    var filter = ReportFilter(
      account: self[FilterOptions.account], formID: self[FilterOptions.form])
    filter.filledBy = self[FilterOptions.filledBy]
    filter.assignmentID = self[FilterOptions.assignment]
    filter.from = try day(FilterOptions.from)
    filter.until = try day(FilterOptions.until)
    filter.filledFrom = try day(FilterOptions.filledFrom)
    filter.filledUntil = try day(FilterOptions.filledUntil)
    filter.review = try value(
      FilterOptions.review, expecting: "received, approved, returned or void"
    ) { ReviewState(rawValue: $0.folded) }
    filter.onlyFlagged = has(FilterOptions.flagged)
    filter.plan = try pairs(FilterOptions.plan)
    filter.answers = try all(FilterOptions.answer).map(AnswerCondition.init(parsing:))
    filter.text = self[FilterOptions.search]
    return filter
  }

  private func day(_ option: Option) throws -> CalendarDay? {
    try value(option, expecting: "a date such as 2027-03-04", CalendarDay.init(typed:))
  }
}
