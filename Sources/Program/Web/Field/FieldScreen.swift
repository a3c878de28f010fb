import SatchelApp
import SatchelCore
import SatchelDevice
import SatchelPlatform

/// One request to the field app: its frame, and its lists.
struct FieldScreen {
  static var menu: [(page: String, title: String)] {
    [("./", tr("Assignments")), ("reports", tr("Reports")), ("sync", tr("Sync"))]
  }
  /// Stands beside the states, for the reports that the office has sent back.
  private static let returnedTab = "RETURNED"

  let app: FieldApp
  let device: DeviceEngine
  let request: Request

  func show(_ title: String, _ body: HTML...) throws -> Response {
    let state = try device.overview.syncState()
    let hasPhones = try app.phonesURL != nil || device.phones.haveBeenUsed()
    let menu =
      Self.menu + (hasPhones ? [("phones", tr("Phones"))] : [])
      + (state.role == .supervisor ? [("team", tr("Team"))] : [])
    let titles: [ErrorCode: String] = [
      .appVersionUnsupported: tr("Satchel must be updated"),
      .storageLow: tr("Storage is low"), .unsafeDisk: tr("Your reports are not on a safe disk"),
    ]
    let notices = try device.overview.notices(given: state).map {
      Parts.notice(
        titles[$0.code] ?? tr("No new reports can be started"), $0.forScreens.message, kind: "bad")
    }
    let watch: HTML = #"<span id="idle" data-seconds="\#(ScreenLock.idleSeconds)" hidden></span>"#
    return Response(
      app.frame.page(
        title, side: "device", menu: menu, current: request.page.isEmpty ? "./" : request.page,
        strip: try strip(), body: "\(notices)\(body)\(if: device.isLocked, watch)", for: request))
  }

  /// Always in view.
  func strip() throws -> HTML {
    let counts = try device.reports.counts()
    let needed = counts.toSettle
    let first =
      counts[.conflict] > 0 ? "CONFLICT" : counts[.rejected] > 0 ? "REJECTED" : Self.returnedTab
    let attention: HTML =
      #" · <a href="\#(link("reports", ["state": first]))">\#(tr("\(needed.grouped) to look at"))</a>"#
    let owner: HTML = #"<a href="accounts"><bdi>\#(device.enrolment.invite.name)</bdi></a> · "#
    return
      "\(if: app.frame.isFromIcon, owner)<b>\(tr("\(counts[.pending].grouped) not yet confirmed"))</b> · \(try device.overview.syncState().lastReceipt.map { tr("Last receipt \($0.readableDay)") } ?? tr("No receipt yet"))\(if: needed > 0, attention)"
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
  static func reason(forReturning report: ReportSummary) -> HTML {
    report.returned?.reason.map { #"<p class="reason" dir="auto">\#($0.abridged(to: 200))</p>"# }
      ?? ""
  }

  /// Why the office has sent it back or made it void, if it has.
  static func officeNote(on report: ReportSummary) -> HTML {
    guard let review = report.returned ?? report.voided else { return "" }
    let isReturned = review.state == .returned
    return """
      <div class="notice \(isReturned ? "bad" : "")"><strong>\(isReturned ? tr("\(review.by) sent this back on \(review.time.readableDay).") : tr("\(review.by) made this void on \(review.time.readableDay)."))</strong>
      <p class="text" dir="auto">\(review.reason ?? "")</p></div>
      """
  }

  func reports() throws -> Response {
    let isReturned = request["state"] == Self.returnedTab
    let state =
      isReturned
      ? nil : try request.value("state", expecting: tr("a report's state"), ReportState.init)
    let start = try request.number("start") ?? 0
    let counts = try device.reports.counts()
    let names: [(ReportState, String)] = [
      (.draft, tr("Drafts")), (.pending, tr("Not yet confirmed")), (.conflict, tr("Conflicts")),
      (.rejected, tr("Refused")),
      (.synced, tr("Confirmed")),
    ]
    func tab(_ kind: String?, _ title: String) -> HTML {
      #"<a class="button" href="\#(link("reports", ["state": kind]))" \#(if: kind == request["state"], #"aria-current="true""#)>\#(title)</a>"#
    }
    let counted =
      [(Self.returnedTab, tr("Sent back"), counts.returned)]
      + names.map { ($0.rawValue, $1, counts[$0]) }
    let tabs =
      [tab(nil, tr("All"))] + counted.filter { $2 > 0 }.map { tab($0, "\($1) \($2.grouped)") }
    let reports =
      isReturned
      ? Array(try device.reports.returned().dropFirst(start))
      : try device.reports.newest(in: state, skipping: start, limit: Parts.pageSize + 1)
    let catalog = try device.forms.catalog()
    let cards = try reports.prefix(Parts.pageSize).map { report -> HTML in
      let form = catalog.title(of: report.formID)
      let title = try report.name ?? report.assignmentID.map(device.assignments.title)
      let person: HTML = report.filledBy.map { " · <bdi>\($0)</bdi>" } ?? ""
      return """
        <li><div><h2><bdi>\(title ?? form)</bdi></h2>
        <p>\(title == nil ? report.started.readableDay : tr("\(form) · \(report.started.readableDay)"))\(person)</p>\(Self.badge(report))\(Self.reason(forReturning: report))</div>
        <a class="button" href="\(link("report", ["id": report.id]))">\(tr("Open"))</a></li>
        """
    }
    return try show(
      tr("Reports"), #"<div class="buttons">\#(tabs)</div>"#,
      cards.isEmpty
        ? #"<p class="empty">\#(tr("No reports here."))</p>"#
        : #"<ul class="cards">\#(cards)</ul>"#,
      Parts.pager(request, start: start, hasMore: reports.count > Parts.pageSize))
  }

  func team() throws -> Response {
    guard let team = try device.overview.team() else {
      return try show(
        tr("Team"),
        Parts.notice(
          tr("No roll-up has arrived yet."), tr("It comes with this device's first receipt.")))
    }
    let rows = team.members.map { member -> [HTML] in
      [
        "<bdi>\(member.name)</bdi>", "\(member.openAssignments)", "\(member.reports)",
        "\(member.conflicts)", "\(member.lastHeard?.readableDay ?? tr("Never"))",
      ]
    }
    return try show(
      tr("Team"), "<p>\(tr("As the depot saw it at \(team.asOf.readable)."))</p>",
      Parts.table(
        [
          tr("Inspector"), tr("Open assignments"), tr("Reports"), tr("Conflicts"), tr("Last heard"),
        ], rows,
        whenEmpty: tr("The depot has no inspectors.")))
  }
}
