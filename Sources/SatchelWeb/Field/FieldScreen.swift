import SatchelCore
import SatchelDevice

/// One request to the field app: its frame, and its lists.
struct FieldScreen {
  static let menu = [("./", "Assignments"), ("reports", "Reports"), ("sync", "Sync")]

  let app: FieldApp
  let device: DeviceEngine
  let request: Request

  func show(_ title: String, _ body: HTML...) throws -> Response {
    let menu = Self.menu + (try device.standing().role == .supervisor ? [("team", "Team")] : [])
    let titles: [ErrorCode: String] = [
      .storageLow: "Storage is low", .unsafeDisk: "Your reports are not on a safe disk",
    ]
    let notices = try device.notices().map {
      Parts.notice(titles[$0.code] ?? "No new reports can be started", $0.message, kind: "bad")
    }
    return Response(
      Parts.page(
        title, side: "device", menu: menu, current: request.page.isEmpty ? "./" : request.page,
        strip: try strip(), body: "\(notices)\(body)"))
  }

  /// Always in view.
  func strip() throws -> HTML {
    let counts = try device.counts()
    let needed = counts[.conflict] + counts[.rejected]
    let attention: HTML =
      #" · <a href="\#(link("reports", ["state": counts[.conflict] > 0 ? "CONFLICT" : "REJECTED"]))">\#(needed.grouped) to look at</a>"#
    return
      "<b>\(counts[.pending].grouped) pending</b> · \(try device.standing().lastReceipt.map { "Last receipt \($0.day)" } ?? "No receipt yet")\(if: needed > 0, attention)"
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
    let sorted = try device.assignments().sorted {
      ($0.report?.state == .synced ? 1 : 0, $0.assignment.due?.daysSince1970 ?? .max) < (
        $1.report?.state == .synced ? 1 : 0, $1.assignment.due?.daysSince1970 ?? .max
      )
    }
    let (page, today) = (Parts.paged(sorted, request), device.environment.now().day)
    let cards = page.items.map { item -> HTML in
      let job = item.assignment
      let due = job.due.map { "Due \($0)\($0 < today && item.report == nil ? " (overdue)" : "")" }
      let details =
        ([job.id, due] + job.details.members.map { $1.string.flatMap { $0.isEmpty ? nil : $0 } })
        .compactMap { $0 }
      let action: HTML =
        item.report.map { #"<a class="button" href="\#(link("report", ["id": $0.id]))">Open</a>"# }
        ?? Parts.button("Start", posting: link("new", ["assignment": job.id]), kind: "primary")
      return
        #"<li><div><h2><bdi>\#(job.title ?? job.id)</bdi></h2><p dir="auto">\#(details.joined(separator: " · "))</p>\#(item.report.map(Self.badge) ?? Parts.badge("Not started", kind: ""))</div>\#(action)</li>"#
    }
    let empty =
      try device.standing().lastReceipt == nil
      ? Parts.notice(
        "Nothing received yet.",
        "Your invite had no assignments in it, and no receipt has come. Sync a stick to ask the depot."
      )
      : Parts.notice("Nothing is assigned to you.", "That is as of the depot's last receipt.")
    let catalog = try device.forms()
    let forms = catalog.entries.map(\.form).filter { catalog.newest($0.id) === $0 }.map {
      Parts.button($0.title, posting: link("new", ["form": $0.id]))
    }
    return try show(
      "Assignments", sorted.isEmpty ? empty : #"<ul class="cards">\#(cards)</ul>\#(page.links)"#,
      forms.isEmpty
        ? "" : #"<h2>Start a report with no assignment</h2><div class="buttons">\#(forms)</div>"#)
  }

  func reports() throws -> Response {
    let (state, start, counts) = (
      request["state"].flatMap(ReportState.init), request.number("from") ?? 0, try device.counts()
    )
    let names: [(ReportState?, String)] = [
      (nil, "All"), (.draft, "Drafts"), (.pending, "Pending"), (.conflict, "Conflicts"),
      (.rejected, "Refused"), (.synced, "Confirmed"),
    ]
    let tabs = names.filter { $0.0.map { counts[$0] > 0 } ?? true }.map { kind, name -> HTML in
      #"<a class="button" href="\#(link("reports", ["state": kind?.rawValue]))" \#(if: kind == state, #"aria-current="true""#)>\#(name) \#(kind.map { counts[$0].grouped } ?? "")</a>"#
    }
    let (reports, catalog) = (
      try device.newestReports(in: state, skipping: start, limit: Parts.pageSize + 1),
      try device.forms()
    )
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
    guard let team = try device.team() else {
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
