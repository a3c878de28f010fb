import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelDevice

/// Looking at a device's work, and settling what came back.
enum DeviceReportCommands {
  static let all = [assignments, forms, list, show, resolve, status, team]

  private static let keepLocal = Option(
    "--keep-local", "Send this device's version again, on top of the depot's")
  private static let acceptServer = Option(
    "--accept-server", "Take the depot's version, or withdraw a report that has none")

  static func identity(of device: DeviceEngine) -> JSONValue {
    .record([
      "deviceId": device.id, "account": device.account,
      "fingerprint": device.signingKey.fingerprint, "signingKey": device.signingKey,
      "locked": device.isLocked, "depotId": device.enrolment.depotID,
      "depotName": device.enrolment.invite.depotName,
      "depotFingerprint": device.enrolment.depot.signingKey.fingerprint, "store": device.folder,
    ])
  }

  private static let assignments = Command("device assignments", "List this account's assignments")
  { call in
    let list = try call.device().assignments.all()
    return Outcome(.record(["assignments": list])) { screen in
      let rows = list.map { item in
        let job = item.assignment
        let details = item.assignment.details.members.filter { $1 != .string("") }
        return [
          job.id, job.formID, job.due?.description ?? "-",
          item.label + (item.shownReport.map { " (\($0.id.short))" } ?? ""), job.title ?? "",
          details.map { "\($0): \(Screen.plain($1))" }.joined(separator: "; "),
        ]
      }
      screen.table(["ID", "FORM", "DUE", "STATE", "TITLE", "DETAILS"], rows)
      screen.summary(
        list.isEmpty
          ? "Nothing is assigned. New assignments arrive in receipts."
          : "\(list.count.counted("assignment")).")
    }
  }

  private static let forms = Command(
    "device forms", "List the forms on which a report can be started"
  ) { call in
    let forms = try call.device().forms.catalog().startable
    return Outcome(.record(["forms": forms.map(\.json)])) { screen in
      screen.table(
        ["FORM", "VERSION", "TITLE"], forms.map { [$0.id, String($0.version), $0.title] })
      screen.summary("\(forms.count.counted("form")).")
    }
  }

  private static let list = Command("device reports", "List the reports and their states") { call in
    let device = try call.device()
    let reports = try device.reports.all()
    let counts = try device.reports.counts()
    return Outcome(.record(["reports": reports])) { screen in
      screen.reports(reports)
      screen.summary("Reports: \(counts.phrase).")
    }
  }

  private static let show = Command(
    "device show REPORT", "Show a report, and both versions of one in conflict"
  ) { call in
    let (device, id) = try call.deviceAndReport()
    let detail = try device.reports.show(id)
    return Outcome(detail.json) { screen in
      let summary = detail.summary
      let form = detail.form
      screen.facts([
        "Report": "\(id)", "State": summary.label + (summary.code.map { " (\($0))" } ?? ""),
        "Form": form.name,
        "Assignment": summary.assignmentID, "Revision": summary.revision.map(String.init),
        "From the office": (summary.returned ?? summary.voided)?.sentence,
      ])
      if let comparison = detail.comparison {
        screen.comparison(comparison, title: "Both versions", proposal: "mine", head: "depot's")
      } else {
        screen.answers(detail.content.payload, of: form)
      }
      screen.photos(detail.photos.map { ($0, "") })
      if let draft = detail.draft { showRest(of: draft, form, screen) }
      if !detail.faults.isEmpty { screen.heading("To correct") }
      for fault in detail.faults { screen.line("  \(fault)") }
      screen.history(detail.history)
      if let step = nextStep(for: summary) {
        screen.summary("")
        screen.summary(step)
      }
    }
  }

  private static func showRest(of draft: Draft, _ form: Form, _ screen: Screen) {
    let asked = form.root.leaves.filter { field in
      !form.needsEngine
        || (field.schema["readOnly"] == nil
          && !form.photos.slots.contains { $0.name == field.name })
    }
    let fields = asked.filter { draft.payload[dotted: $0.name] == nil }.map { field in
      [
        field.name, field.title,
        (field.choices.map { Screen.plain($0.value) }
          + (field.choices.isEmpty
            ? field.schema["format"]?.string.map { [$0] } ?? field.types : []))
          .joined(separator: ", "),
      ]
    }
    let slots = form.photos.slots.filter { slot in !draft.photos.contains { $0.field == slot.name }
    }.map { [$0.name, $0.title, "photo (attach --field)"] }
    if !(fields + slots).isEmpty { screen.heading("Not answered") }
    screen.table(nil, fields + slots, indent: "  ")
    if !draft.leftBehind.members.isEmpty {
      screen.heading("Earlier answers that this version of the form has no place for")
    }
    screen.table(nil, draft.leftBehind.members.map { [$0, Screen.plain($1)] }, indent: "  ")
  }

  /// The way out, for a report that needs a person.
  private static func nextStep(for report: ReportSummary) -> String? {
    let id = report.id.short
    switch report.situation {
    case _ where report.waitsForCorrection:
      return
        "\(report.returned?.sentence ?? "") Correct it with `satchel device amend \(id)`, and complete it."
    case .conflictsWithHead:
      return
        "Settle it with `satchel device resolve \(id)` and --keep-local, --accept-server or --answers FILE."
    case .waitsForDecision:
      return "The depot has it. \(Remedy.waitOrWithdraw(report.id).commandLineWords)"
    case .revoked:
      return "This device is revoked. The depot has the report, and a person there decides on it."
    case .rejected where report.code == .schemaUnsupported:
      return
        "Its form version is no longer in use. `satchel device amend \(id)` moves it to the newest, if there is one. Or give it up with `satchel device resolve \(id) --accept-server`."
    case .rejected:
      return Remedy.correctOrGiveUp(report.id).commandLineWords
    case .nothingToSettle where report.hasFailedSync:
      return "The last sync failed. Try again, or export to a stick."
    case .nothingToSettle where report.needsAttention:
      return
        "It was \(report.trouble ?? ""). Ask whether the sticks reach the depot, and whether it knows this device."
    case .nothingToSettle:
      return nil
    }
  }

  private static func phrase(forPending reports: [ReportSummary]) -> String {
    let names: [ReportSummary.Transit: String] = [
      .inTransit: "in transit", .queued: "queued", .photosToArrive: "with photos still to arrive",
    ]
    let parts = ReportSummary.Transit.allCases.compactMap { transit -> String? in
      let count = reports.count { $0.transit == transit }
      return count == 0 ? nil : "\(count.grouped) \(names[transit] ?? "")"
    }
    return parts.joined(separator: ", ")
  }

  private static let resolve = Command(
    "device resolve REPORT", "Settle a conflict",
    options: [keepLocal, acceptServer, .answers, .encoding, .set, .by]
  ) { call in
    let edits = try call.edits()
    guard [call.has(keepLocal), call.has(acceptServer), !edits.isEmpty].count(where: { $0 }) == 1
    else {
      throw call.command.misuse(
        "Give exactly one of: --keep-local, --accept-server, or --answers FILE and --set FIELD=VALUE."
      )
    }
    let (device, id) = try call.deviceAndReport()
    let result = try device.conflicts.resolve(
      id,
      call.has(keepLocal) ? .keepLocal : call.has(acceptServer) ? .acceptDepot : .combine(edits),
      by: call[.by])
    return Outcome(
      .record(["reportId": id, "state": result.state]), warnings: result.warnings,
      summary:
        "The report \(id.short) is settled. The next export tells the depot.")
  }

  private static let status = Command(
    "device status", "Say what is waiting, what needs you, and when the depot was last heard"
  ) { call in
    let device = try call.device()
    let status = try device.overview.status()
    return Outcome(status.json.adding(identity(of: device)), warnings: status.warnings) { screen in
      screen.facts([
        "Account": "\(device.account), with \(device.enrolment.invite.depotName)",
        "Fingerprint": device.signingKey.fingerprint,
        "Locked": device.isLocked ? "yes" : "no, so a thief can read it (`satchel device lock`)",
        "Reports": status.counts.phrase,
        "Pending": status.pending.isEmpty ? nil : phrase(forPending: status.pending),
        "Not started": status.openAssignments.counted("assignment"),
        "Last receipt": status.syncState.lastReceipt.map {
          "\($0.readable), written \(status.syncState.depotTime?.readable ?? "")"
        } ?? "none yet",
      ])
      if !status.reportsNeedingAttention.isEmpty { screen.heading("Needs you") }
      for report in status.reportsNeedingAttention {
        screen.line("  \(report.id.short) \(report.label). \(nextStep(for: report) ?? "")")
      }
    }
  }

  private static let team = Command("device team", "Show a supervisor each inspector's work") {
    call in
    let team = try call.device().overview.team()
    return Outcome(.record(["team": team?.members ?? [], "asOf": team?.asOf])) { screen in
      guard let team else {
        return screen.line("No roll-up has arrived yet. It comes with this device's first receipt.")
      }
      let rows = team.members.map {
        [
          $0.account, $0.name, $0.openAssignments.grouped, $0.reports.grouped, $0.conflicts.grouped,
          $0.lastHeard?.readable ?? "never",
        ]
      }
      screen.table(
        ["ACCOUNT", "NAME", "OPEN ASSIGNMENTS", "REPORTS", "CONFLICTS", "LAST HEARD"], rows)
      screen.line("As the depot saw it at \(team.asOf.readable).")
    }
  }
}
