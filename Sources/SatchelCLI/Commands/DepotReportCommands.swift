import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelDevice
import SatchelPlatform
import SatchelTables

/// Looking at reports, and deciding on them.
enum DepotReportCommands {
  static let all = [list, show, amend, review, resolve, export]

  private static let exported = Option("--form ID", "The form whose reports are wanted").required
  private static let format = Option(
    "--format csv|xlsx|jsonl|geojson", "The kind of table (default: by the file's extension)")
  private static let out = Option("--out FILE", "Where the table goes").required
  private static let photos = Option(
    "--photos DIR", "Write the photos that the rows point to there")
  private static let since = Option(
    "--since CURSOR", "Only what has changed after the export that gave this cursor")

  static let filters = [account, form, assignment, from, until]
  private static let account = Option("--account ACCOUNT", "Only this account's reports")
  private static let form = Option("--form ID", "Only reports on this form")
  private static let assignment = Option("--assignment ID", "Only reports on this assignment")
  private static let from = Option(
    "--from DATE", "Only reports that reached the depot on this day (UTC) or later")
  private static let until = Option(
    "--until DATE", "Only reports that reached the depot on this day (UTC) or earlier")
  private static let unaccepted = Option(
    "--all", "Include reports that have only proposals, and duplicates")
  private static let missing = Option(
    "--missing-photos", "Only reports with photos still to arrive")

  private static let accept = Option("--accept", "Make the operation the report's head")
  private static let dismiss = Option("--dismiss", "Reject the operation; it stays in the history")
  private static let reason = Option("--reason TEXT", "Why, for the report's history").required
  private static let head = Option(
    "--head REVISION", "The revision that you saw (default: the one that `show` last gave)")

  static func filter(_ call: Invocation) throws -> ReportFilter {
    var filter = ReportFilter()
    filter.account = call[account]
    filter.formID = call[form]
    filter.assignmentID = call[assignment]
    filter.from = try call.value(
      from, expecting: "a date such as 2027-03-04", CalendarDay.init(typed:))
    filter.until = try call.value(
      until, expecting: "a date such as 2027-03-04", CalendarDay.init(typed:))
    return filter
  }

  private static let list = Command(
    "depot reports", "List the reports", options: filters + [unaccepted, missing]
  ) { call in
    var filter = try filter(call)
    filter.includesUnaccepted = call.has(unaccepted) || call.has(missing)
    filter.onlyMissingPhotos = call.has(missing)
    let list = LongList<DepotReport>(
      noun: "report",
      headings: ["REPORT", "ACCOUNT", "FORM", "ASSIGNMENT", "REVISION", "RECEIVED", ""]
    ) {
      [
        $0.id.short, $0.account, $0.formID, $0.assignmentID ?? "-",
        $0.revision.map(String.init) ?? "-", "\($0.received.day)",
        $0.missingPhotoCount > 0
          ? "\($0.missingPhotoCount.counted("photo")) missing"
          : $0.duplicateOf.map { "duplicate of \($0.short)" } ?? "",
      ]
    }
    return try call.depot().reports.reading(filter) { try list.print($0, for: call) }
  }

  private static let show = Command(
    "depot show REPORT", "Show a report with its photos, proposals and history"
  ) { call in
    let depot = try call.depot()
    let detail = try depot.reports.show(depot.reports.id(matching: call.arguments[0]))
    return Outcome(detail.json) { screen in
      let report = detail.report
      screen.facts([
        "Report": "\(report.id)", "Account": report.account,
        "Form": detail.answers?.form.name ?? report.formID,
        "Assignment": report.assignmentID,
        "Revision": report.revision.map(String.init) ?? "none: no operation has been accepted",
        "Phone's XML": detail.submission.map { $0.isHeld ? $0.filePath ?? "" : "MISSING" },
        "Duplicate of": report.duplicateOf.map { "\($0.short), which is the one that counts" },
        "Duplicates": detail.duplicates.isEmpty
          ? nil : detail.duplicates.map(\.short).joined(separator: ", "),
      ])
      if let answers = detail.answers {
        screen.answers(answers.payload, of: answers.form)
        for (field, value) in answers.leftBehind.members {
          screen.line("  \(field) (not in this version of the form): \(Screen.plain(value))")
        }
      }
      if !detail.flags.isEmpty { screen.heading("Flags") }
      for flag in detail.flags { screen.line("  \(flag)") }
      screen.photos(detail.photos.map { ($0.photo, $0.isHeld ? $0.filePath ?? "" : "MISSING") })
      for (item, comparison) in detail.proposals {
        let id = item.operation.id.short
        screen.comparison(
          comparison,
          title:
            "Proposal \(id) by \(item.operation.author.by): \(item.verdict?.code?.rawValue ?? "")",
          proposal: "proposal", head: "head")
        for reason in detail.reasons[item.id] ?? [] { screen.line("  \(reason)") }
        screen.summary(
          "  Decide with `satchel depot resolve \(id) --accept|--dismiss --reason TEXT`.")
      }
      screen.history(detail.history)
    }
  }

  private static let amend = Command(
    "depot amend REPORT", "Correct a report in the depot's name", options: [.answers, .set, .by]
  ) { call in
    guard call.has(.answers) || call.has(.set) else {
      throw call.command.misuse("Give --answers FILE or --set FIELD=VALUE.")
    }
    let depot = try call.depot()
    let id = try depot.reports.id(matching: call.arguments[0])
    let result = try depot.amendments.amend(id, edits: call.edits(), by: call.clerk)
    return Outcome(
      .record(["reportId": id, "operationId": result.operationID, "revision": result.revision]),
      warnings: result.warnings,
      summary: "The report \(id.short) is at revision \(result.revision).")
  }

  private static let export = Command(
    "depot export", "Write a form's reports as a table or a map",
    options: [exported, format, out, photos, since]
  ) { call in
    let path = Path(argument: try call.require(out))
    guard let format = ExportFormat(rawValue: call[format]?.lowercased() ?? path.fileExtension)
    else {
      throw call.command.misuse(
        "End the file's name in .csv, .xlsx, .jsonl or .geojson, or give one of those with --format."
      )
    }
    let result = try call.depot().tables.export(
      of: call.require(exported), as: format, to: path, photosTo: call.path(photos),
      since: call[since])
    return Outcome(result.json, warnings: result.warnings) { screen in
      screen.summary(
        "Wrote \(result.rowCount.counted("row")) to \(path)\(call.path(photos).map { ", and \(result.photos.counted("photo")) to \($0)" } ?? "")."
      )
      screen.line("Cursor: \(result.cursor)")
    }
  }

  private static let review = Command("depot review", "List what waits for a person's decision") {
    call in
    let depot = try call.depot()
    let (open, warnings) = try depot.decisions.waiting()
    let waiting = try depot.waitingRoom.devices()
    return Outcome(.record(["open": open, "waiting": waiting]), warnings: warnings) { screen in
      let rows = open.map {
        [
          $0.operation.id.short, $0.operation.reportID.short, $0.operation.author.account,
          $0.code?.rawValue ?? "", "\($0.received.day)",
        ]
      }
      screen.table(["OPERATION", "REPORT", "ACCOUNT", "WHY", "SINCE"], rows)
      if !open.isEmpty {
        screen.summary(
          "Compare with `satchel depot show REPORT`, then decide with `satchel depot resolve OPERATION`."
        )
      }
      screen.table(
        ["UNKNOWN DEVICE", "CLAIMS TO BE", "BUNDLES", "SINCE"],
        waiting.map { [$0.fingerprint, $0.account, String($0.bundles), "\($0.since.day)"] })
      if !waiting.isEmpty {
        screen.summary(
          "Check the fingerprint with its inspector, then `satchel depot approve FINGERPRINT --account ACCOUNT`."
        )
      }
      if open.isEmpty, waiting.isEmpty { screen.summary("Nothing waits for a decision.") }
    }
  }

  private static let resolve = Command(
    "depot resolve OPERATION", "Accept or dismiss a proposal",
    options: [accept, dismiss, reason, .by, head]
  ) { call in
    let outcome: Decision.Outcome =
      try call.exactlyOne(of: accept, dismiss) == accept.name ? .accepted : .dismissed
    let depot = try call.depot()
    let id = try depot.decisions.operationID(matching: call.arguments[0])
    let result = try depot.decisions.decide(
      id, outcome, by: call.clerk, reason: call.require(reason), shownHead: call.number(head))
    let verdict = result.verdict
    return Outcome(
      .record([
        "operationId": id, "status": verdict.status, "code": verdict.code,
        "revision": verdict.revision,
      ]), warnings: result.warnings,
      summary:
        "The operation \(id.short) is \(outcome.rawValue)\(verdict.revision.map { " as revision \($0)" } ?? ""). Its device learns of it from its next receipt."
    )
  }
}
