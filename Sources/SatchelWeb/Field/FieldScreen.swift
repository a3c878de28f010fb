import SatchelCore
import SatchelDevice
import SatchelHTML
import SatchelHTTP
import SatchelPlatform

/// One request to the field app: its frame, and its lists.
struct FieldScreen {
  static let menu = [("./", "Assignments"), ("reports", "Reports"), ("sync", "Sync")]
  /// Stands beside the states, for the reports that the office has sent back.
  private static let returnedTab = "RETURNED"

  let app: FieldApp
  let device: DeviceEngine
  let request: Request

  func show(_ title: String, _ body: HTML...) throws -> Response {
    let state = try device.overview.syncState()
    let hasPhones = try app.phonesURL.withLock { $0 != nil } || device.phones.haveBeenUsed()
    let menu =
      Self.menu + (hasPhones ? [("phones", "Phones")] : [])
      + (state.role == .supervisor ? [("team", "Team")] : [])
    let titles: [ErrorCode: String] = [
      .storageLow: "Storage is low", .unsafeDisk: "Your reports are not on a safe disk",
    ]
    let notices = try device.overview.notices(given: state).map {
      Parts.notice(
        titles[$0.code] ?? "No new reports can be started", $0.forScreens.message, kind: "bad")
    }
    return Response(
      Parts.page(
        title, side: "device", menu: menu, current: request.page.isEmpty ? "./" : request.page,
        strip: try strip(), body: "\(notices)\(body)"))
  }

  /// Always in view.
  func strip() throws -> HTML {
    let counts = try device.reports.counts()
    let needed = counts.toSettle
    let first =
      counts[.conflict] > 0 ? "CONFLICT" : counts[.rejected] > 0 ? "REJECTED" : Self.returnedTab
    let attention: HTML =
      #" · <a href="\#(link("reports", ["state": first]))">\#(needed.grouped) to look at</a>"#
    return
      "<b>\(counts[.pending].grouped) pending</b> · \(try device.overview.syncState().lastReceipt.map { "Last receipt \($0.day)" } ?? "No receipt yet")\(if: needed > 0, attention)"
  }

  static func badge(_ report: ReportSummary) -> HTML {
    let kinds: [ReportState: String] = [
      .synced: "good", .pending: "warn", .conflict: "bad", .rejected: "bad",
    ]
    let kind = report.state == .synced && report.voided != nil ? "void" : kinds[report.state]
    return Parts.badge(
      report.label + (report.trouble.map { ", \($0)" } ?? ""),
      kind: report.needsAttention || report.waitsForCorrection ? "bad" : kind ?? "")
  }

  /// For a list.
  private static func reason(forReturning report: ReportSummary) -> HTML {
    report.returned?.reason.map { #"<p class="reason" dir="auto">\#($0.abridged(to: 200))</p>"# }
      ?? ""
  }

  /// Why the office has sent it back or made it void, if it has.
  static func officeNote(on report: ReportSummary) -> HTML {
    guard let review = report.returned ?? report.voided else { return "" }
    let isReturned = review.state == .returned
    return """
      <div class="notice \(isReturned ? "bad" : "")"><strong><bdi>\(review.by)</bdi> \(isReturned ? "sent this back" : "made this void") on \(review.time.day).</strong>
      <p class="text" dir="auto">\(review.reason ?? "")</p></div>
      """
  }

  func assignments() throws -> Response {
    /// What is sent back goes first, and what is finished last.
    func rank(_ item: DeviceAssignment) -> (Int, Int) {
      let isFinished = item.shownReport.map { $0.state == .synced } ?? item.isDone
      let place = item.report?.returned != nil ? 0 : isFinished ? 2 : 1
      return (place, item.assignment.due?.daysSince1970 ?? .max)
    }
    let sorted = try device.assignments.all().sorted { rank($0) < rank($1) }
    let page = try Parts.paged(sorted, request)
    let cards = page.items.map(card)
    let empty =
      try device.overview.syncState().lastReceipt == nil
      ? Parts.notice(
        "Nothing received yet.",
        "Your invite had no assignments in it, and no receipt has come. Sync a stick to ask the depot."
      )
      : Parts.notice("Nothing is assigned to you.", "That is as of the depot's last receipt.")
    let forms = try device.forms.catalog().startable.map {
      Parts.button($0.title, posting: link("new", ["form": $0.id]))
    }
    return try show(
      "Assignments", sorted.isEmpty ? empty : #"<ul class="cards">\#(cards)</ul>\#(page.links)"#,
      forms.isEmpty
        ? "" : #"<h2>Start a report with no assignment</h2><div class="buttons">\#(forms)</div>"#)
  }

  private func card(for item: DeviceAssignment) -> HTML {
    let job = item.assignment
    let today = device.environment.now().day
    let due = job.due.map { "Due \($0)\($0 < today && item.isOpen ? " (overdue)" : "")" }
    let facts = job.details.members.compactMap(\.value.string).filter { !$0.isEmpty }
    let details = [job.id, due].compactMap { $0 } + facts
    let start = link("new", ["assignment": job.id])
    let action: HTML =
      if let report = item.shownReport {
        #"<a class="button" href="\#(link("report", ["id": report.id]))">Open</a>"#
      } else if item.isDone {
        Parts.button(
          "Report again", posting: start,
          confirming: "The depot already has a report for this. Start a second one?")
      } else {
        Parts.button("Start", posting: start, kind: "primary")
      }
    let badge =
      item.shownReport.map(Self.badge) ?? Parts.badge(item.label, kind: item.isDone ? "good" : "")
    return
      #"<li><div><h2><bdi>\#(job.title ?? job.id)</bdi></h2><p dir="auto">\#(details.joined(separator: " · "))</p>\#(badge)\#(item.report.map(Self.reason) ?? "")</div>\#(action)</li>"#
  }

  func reports() throws -> Response {
    let isReturned = request["state"] == Self.returnedTab
    let state =
      isReturned ? nil : try request.value("state", expecting: "a report's state", ReportState.init)
    let start = try request.number("start") ?? 0
    let counts = try device.reports.counts()
    let names: [(ReportState, String)] = [
      (.draft, "Drafts"), (.pending, "Pending"), (.conflict, "Conflicts"), (.rejected, "Refused"),
      (.synced, "Confirmed"),
    ]
    func tab(_ kind: String?, _ title: String) -> HTML {
      #"<a class="button" href="\#(link("reports", ["state": kind]))" \#(if: kind == request["state"], #"aria-current="true""#)>\#(title)</a>"#
    }
    let counted =
      [(Self.returnedTab, "Sent back", counts.returned)]
      + names.map { ($0.rawValue, $1, counts[$0]) }
    let tabs = [tab(nil, "All")] + counted.filter { $2 > 0 }.map { tab($0, "\($1) \($2.grouped)") }
    let reports =
      isReturned
      ? Array(try device.reports.returned().dropFirst(start))
      : try device.reports.newest(in: state, skipping: start, limit: Parts.pageSize + 1)
    let catalog = try device.forms.catalog()
    let cards = reports.prefix(Parts.pageSize).map { report -> HTML in
      """
      <li><div><h2><bdi>\(catalog.versions(of: report.formID).last?.form.title ?? report.formID)</bdi></h2>
      <p>\([report.assignmentID, report.started.day.description, report.id.short].compactMap { $0 }.joined(separator: " · "))</p>\(Self.badge(report))\(Self.reason(forReturning: report))</div>
      <a class="button" href="\(link("report", ["id": report.id]))">Open</a></li>
      """
    }
    return try show(
      "Reports", #"<div class="buttons">\#(tabs)</div>"#,
      cards.isEmpty
        ? #"<p class="empty">No reports here.</p>"# : #"<ul class="cards">\#(cards)</ul>"#,
      Parts.pager(request, start: start, hasMore: reports.count > Parts.pageSize))
  }

  func team() throws -> Response {
    guard let team = try device.overview.team() else {
      return try show(
        "Team",
        Parts.notice("No roll-up has arrived yet.", "It comes with this device's first receipt."))
    }
    let rows = team.members.map { member -> [HTML] in
      [
        "<bdi>\(member.name)</bdi>", "\(member.openAssignments)", "\(member.reports)",
        "\(member.conflicts)", "\(member.lastHeard?.day.description ?? "Never")",
      ]
    }
    return try show(
      "Team", "<p>As the depot saw it at \(team.asOf.readable).</p>",
      Parts.table(
        ["Inspector", "Open assignments", "Reports", "Conflicts", "Last heard"], rows,
        whenEmpty: "The depot has no inspectors."))
  }
}
