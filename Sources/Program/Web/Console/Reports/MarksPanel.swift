import SatchelApp
import SatchelCore
import SatchelDepot

/// Approving reports, sending them back, and making them void (W1).
struct MarksPanel: ConsolePart {
  let screen: ConsoleScreen

  /// - Parameter current: A state that needs no button.
  func stateButtons(without current: ReviewState? = nil, beside other: HTML = "") -> HTML {
    let titles: [(ReviewState, String)] = [
      (.approved, tr("Approve")), (.returned, tr("Send back")), (.void, tr("Make void")),
      (.received, tr("Set to received")),
    ]
    // One that is returned can be sent back with a better reason.
    let buttons = titles.filter { $0.0 != current || current == .returned }.map {
      state, title -> HTML in
      """
      <button name="mark" value="\(state.rawValue)" \(if: state == .approved, #"class="primary""#) \(if: state == .returned, "data-needs-reason")>\(title)</button>
      """
    }
    return
      #"\#(screen.signature(needingReason: false))<div class="buttons">\#(buttons)\#(other)</div>"#
  }

  /// - Parameter total: How many fit the filter, if that is known for certain.
  func markButtons(forAll total: Int?, in query: ListQuery) -> HTML {
    let all = total.map { Parts.tick(tr("All \($0.grouped) that fit, on every page"), name: "all") }
    let download: HTML =
      #"<button formaction="\#(query.link("downloads"))" formnovalidate>\#(tr("Download these"))</button>"#
    guard screen.mayPost("mark") else {
      return
        #"<fieldset class="actions bulk">\#(all ?? "")<div class="buttons">\#(download)</div></fieldset>"#
    }
    return """
      <fieldset class="actions bulk"><legend data-ticked>\(tr("Mark the ticked reports"))</legend>\(all ?? "")\(stateButtons(beside: download))</fieldset>
      """
  }

  func mark() throws -> Response {
    let state: ReviewState = try request.choice(
      "mark",
      among: Dictionary(uniqueKeysWithValues: ReviewState.allCases.map { ($0.rawValue, $0) }))
    let query = ListQuery(request)
    let reports =
      request["all"] == nil
      ? try tickedReports()
      : try depot.office().reports(query.reportFilter(), seenAt: request.number("seen") ?? 0)
    let result = try depot.reviews.mark(
      reports, as: state, by: screen.signer(), reason: request.filled("reason"))
    let count = result.marked.count
    let done =
      switch state {
      case .approved: tr("Marked \(count, "report") as approved.")
      case .returned: tr("Marked \(count, "report") as returned. The next receipts carry it out.")
      case .void: tr("Marked \(count, "report") as void.")
      case .received: tr("Marked \(count, "report") as received.")
      }
    let words =
      result.unchanged == 0
      ? done : "\(done) \(tr("\(result.unchanged, "report") had that mark already."))"
    // A report's own page gives its warnings by itself.
    if let id = request["id"] {
      return screen.go(to: query.link(toReport: id, at: try request.number("at")), saying: words)
    }
    let staysOnPage = query["review"] == nil && state != .void
    return screen.go(
      to: query.link("reports", ["start": staysOnPage ? request["start"] : nil]), saying: words,
      result.warnings)
  }

  /// Each is its ID and the revision that was shown.
  func tickedReports() throws -> [Reviews.Seen] {
    let reports = try request.all("report").map { text -> Reviews.Seen in
      let parts = text.split(separator: ":")
      guard parts.count == 2, let id = ReportID(String(parts[0])), let revision = Int(parts[1])
      else {
        throw SatchelError.invalid(
          tr("The page did not say which reports it showed."), hint: tr("Open the list again."))
      }
      return (id, revision)
    }
    guard !reports.isEmpty else {
      throw SatchelError.invalid(
        tr("No report is ticked. Nothing was changed."), hint: tr("Go back, and tick some."))
    }
    return reports
  }
}
