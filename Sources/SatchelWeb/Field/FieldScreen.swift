import SatchelCore
import SatchelDevice
import SatchelHTML
import SatchelHTTP
import SatchelPlatform

/// One request to the field app: its frame, and its lists.
struct FieldScreen {
  static let menu = [("./", "Assignments"), ("reports", "Reports"), ("sync", "Sync")]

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
    let attention: HTML =
      #" · <a href="\#(link("reports", ["state": counts[.conflict] > 0 ? "CONFLICT" : "REJECTED"]))">\#(needed.grouped) to look at</a>"#
    return
      "<b>\(counts[.pending].grouped) pending</b> · \(try device.overview.syncState().lastReceipt.map { "Last receipt \($0.day)" } ?? "No receipt yet")\(if: needed > 0, attention)"
  }

  static func badge(_ report: ReportSummary) -> HTML {
    let kinds: [ReportState: String] = [
      .synced: "good", .pending: "warn", .conflict: "bad", .rejected: "bad",
    ]
    return Parts.badge(
      report.label + (report.trouble.map { ", \($0)" } ?? ""),
      kind: report.needsAttention ? "bad" : kinds[report.state] ?? "")
  }

  func assignments() throws -> Response {
    /// What is finished goes last.
    func rank(_ item: DeviceAssignment) -> (Int, Int) {
      let isFinished = item.report.map { $0.state == .synced } ?? item.isDone
      return (isFinished ? 1 : 0, item.assignment.due?.daysSince1970 ?? .max)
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
      #"<li><div><h2><bdi>\#(job.title ?? job.id)</bdi></h2><p dir="auto">\#(details.joined(separator: " · "))</p>\#(badge)</div>\#(action)</li>"#
  }

  func reports() throws -> Response {
    let state = try request.value("state", expecting: "a report's state", ReportState.init)
    let start = try request.number("from") ?? 0
    let counts = try device.reports.counts()
    let names: [(ReportState?, String)] = [
      (nil, "All"), (.draft, "Drafts"), (.pending, "Pending"), (.conflict, "Conflicts"),
      (.rejected, "Refused"), (.synced, "Confirmed"),
    ]
    let tabs = names.filter { $0.0.map { counts[$0] > 0 } ?? true }.map { kind, name -> HTML in
      #"<a class="button" href="\#(link("reports", ["state": kind?.rawValue]))" \#(if: kind == state, #"aria-current="true""#)>\#(name) \#(kind.map { counts[$0].grouped } ?? "")</a>"#
    }
    let reports = try device.reports.newest(in: state, skipping: start, limit: Parts.pageSize + 1)
    let catalog = try device.forms.catalog()
    let cards = reports.prefix(Parts.pageSize).map { report -> HTML in
      """
      <li><div><h2><bdi>\(catalog.versions(of: report.formID).last?.form.title ?? report.formID)</bdi></h2>
      <p>\([report.assignmentID, report.started.day.description, report.id.short].compactMap { $0 }.joined(separator: " · "))</p>\(Self.badge(report))</div>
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
