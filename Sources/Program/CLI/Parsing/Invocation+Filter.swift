import SatchelCore
import SatchelDepot

/// The options that say which reports are meant.
enum FilterOptions {
  static let all = [
    account, filledBy, form, assignment, from, until, review, flagged, plan, search,
  ]
  static let account = Option("--account ACCOUNT", "Only this account's reports")
  static let filledBy = Option("--filled-by NAME", "Only reports that this person filled in")
  static let form = Option("--form ID", "Only reports on this form")
  static let assignment = Option("--assignment ID", "Only reports on this assignment")
  static let from = Option(
    "--from DATE", "Only reports that reached the depot on this day (UTC) or later")
  static let until = Option(
    "--until DATE", "Only reports that reached the depot on this day (UTC) or earlier")
  static let review = Option(
    "--review received|approved|returned|void", "Only reports in this state")
  static let flagged = Option("--flagged", "Only reports that break a rule of their form")
  static let plan = Option(
    "--where COLUMN=VALUE…", "Only those whose row of the plan has this value")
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
    filter.from = try value(
      FilterOptions.from, expecting: "a date such as 2027-03-04", CalendarDay.init(typed:))
    filter.until = try value(
      FilterOptions.until, expecting: "a date such as 2027-03-04", CalendarDay.init(typed:))
    filter.review = try value(
      FilterOptions.review, expecting: "received, approved, returned or void"
    ) { ReviewState(rawValue: $0.folded) }
    filter.onlyFlagged = has(FilterOptions.flagged)
    filter.plan = try pairs(FilterOptions.plan)
    filter.text = self[FilterOptions.search]
    return filter
  }
}
