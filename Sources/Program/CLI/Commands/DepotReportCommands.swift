import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelDevice
import SatchelPlatform
import SatchelTables

/// Looking at reports, and deciding on them.
enum DepotReportCommands {
  static let all = [list, show, amend, review, resolve]

  private static let asXML = Option("--xml", "Print its newest version as ODK's XML")
  private static let unaccepted = Option(
    "--all", "Include reports with no accepted version, and duplicates")
  private static let missing = Option(
    "--missing-photos", "Only reports with photos still to arrive")

  private static let assignment = Option(
    "--assignment ID", "Move it to this assignment; needs --reason")

  private static let accept = Option("--accept", "Make it the report's next revision")
  private static let dismiss = Option("--dismiss", "Reject it; it stays in the history")
  private static let reason = Option.reason.required
  private static let head = Option(
    "--head REVISION", "The revision that you saw (default: the one that `show` last gave)")

  private static let list = Command(
    "depot reports", "List the reports", options: FilterOptions.all + [unaccepted, missing]
  ) { call in
    let depot = try call.depot()
    var filter = try call.reportFilter(at: depot)
    filter.includesUnaccepted = call.has(unaccepted) || call.has(missing)
    filter.onlyMissingPhotos = call.has(missing)
    let list = LongList<DepotReport>(
      noun: "report",
      headings: [
        "REPORT", "ACCOUNT", "FORM", "ASSIGNMENT", "REVISION", "RECEIVED", "REVIEW", "FILLED BY",
        "NAME", "",
      ]
    ) {
      [
        $0.id.short, $0.account, $0.formID, $0.assignmentID ?? "-",
        $0.revision.map(String.init) ?? "-", "\($0.received.day)",
        $0.revision == nil ? "-" : $0.review.rawValue, $0.filledBy,
        $0.name?.abridged(to: 60) ?? "-",
        $0.missingPhotoCount > 0
          ? "\($0.missingPhotoCount.counted("photo")) missing"
          : $0.duplicateOf.map { "duplicate of \($0.short)" } ?? "",
      ]
    }
    return try depot.reports.reading(filter) { try list.print($0, for: call) }
  }

  private static let show = Command(
    "depot show REPORT", "Show a report with its photos, its history and any version that waits",
    options: [asXML]
  ) { call in
    let depot = try call.depot()
    if call.has(asXML) {
      return Outcome(
        text: try depot.reports.xml(of: depot.reports.id(matching: call.arguments[0])).text,
        named: "xml")
    }
    let detail = try depot.reports.show(depot.reports.id(matching: call.arguments[0]))
    // A report must be readable on a disk that is full, or that cannot be written to.
    try? depot.reports.noteShown(detail.report.id, revision: detail.report.revision ?? 0)
    return Outcome(detail.json, warnings: detail.warnings) { screen in
      let report = detail.report
      screen.facts([
        "Report": "\(report.id)", "Name": report.name, "Account": report.account,
        "Filled in by": report.filledBy,
        "Form": detail.answers?.form.name ?? report.formID,
        "Assignment": report.assignmentID,
        "Revision": report.revision.map(String.init) ?? "none: no version has been accepted",
        "Review": report.revision.map {
          detail.reviews.current(onRevision: $0)?.sentence ?? "Received"
        },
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
            "Waiting version \(id) by \(item.operation.author.by): \(item.verdict?.code?.rawValue ?? "")",
          proposal: "waiting", head: "present")
        for reason in detail.reasons[item.id] ?? [] { screen.line("  \(reason)") }
        screen.summary(
          "  Decide with `satchel depot resolve \(id) --accept|--dismiss --reason TEXT`.")
      }
      screen.history(detail.history)
      for review in detail.reviews {
        screen.line("  Revision \(review.revision): \(review.sentence)")
      }
    }
  }

  private static let amend = Command(
    "depot amend REPORT", "Correct a report in the depot's name",
    options: [.answers, .encoding, .set, assignment, .reason, .by, .dryRun, .yes]
  ) { call in
    guard [.answers, .set, assignment].contains(where: call.has) else {
      throw call.command.misuse("Give --answers FILE, --set FIELD=VALUE or --assignment ID.")
    }
    let depot = try call.depot()
    let id = try depot.reports.id(matching: call.arguments[0])
    let edits = try call.edits()
    var options = Amendments.Options()
    options.assignment = call[assignment]
    options.isDryRun = call.has(.dryRun)
    let result = try call.confirming {
      options.mayLeaveAnswersBehind = $0
      return try depot.amendments.amend(
        id, .edits(edits), by: call.clerk, reason: call[.reason], options)
    }
    let isDryRun = options.isDryRun
    if !isDryRun {
      try depot.reports.noteShown(id, revision: result.revision, after: result.revision - 1)
    }
    let json = JSONValue.record([
      "reportId": id, "operationId": isDryRun ? nil : result.operationID,
      "revision": result.revision,
      "changes": result.changes, "dryRun": isDryRun,
    ])
    return Outcome(json, warnings: result.warnings) { screen in
      screen.changes(result.changes)
      if let move = result.move {
        screen.summary("Its assignment goes from \(move.from ?? "none") to \(move.to ?? "none").")
      }
      screen.summary(
        isDryRun
          ? "Dry run, so nothing was changed."
          : "The report \(id.short) is at revision \(result.revision).")
    }
  }

  private static let review = Command("depot review", "List what waits for a person's decision") {
    call in
    let depot = try call.depot()
    let (open, warnings) = try depot.decisions.waiting()
    let waiting = try depot.waitingRoom.devices()
    let erasures = try depot.doubtedErasures.all()
    let disputed = try depot.entities.disputed().rows
    let changes = disputed.flatMap { $0.history.disputes.map($0.json(of:)) }
    let json = JSONValue.record([
      "open": open, "waiting": waiting, "erasures": erasures, "entities": changes,
    ])
    return Outcome(json, warnings: warnings) { screen in
      let rows = open.map {
        [
          $0.operation.id.short, $0.operation.reportID.short, $0.operation.author.account,
          $0.code?.rawValue ?? "", "\($0.received.day)",
        ]
      }
      screen.table(["VERSION", "REPORT", "ACCOUNT", "WHY", "SINCE"], rows)
      if !open.isEmpty {
        screen.summary(
          "Compare with `satchel depot show REPORT`, then decide with `satchel depot resolve VERSION`."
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
      screen.table(
        ["REPORT", "ACCOUNT", "SAID TO BE ERASED BY", "ON", "REASON"],
        erasures.map { [$0.reportID.short, $0.account, $0.by, "\($0.time.day)", $0.reason] })
      if !erasures.isEmpty {
        screen.summary(
          "The depot's old keys signed these, so a thief may have. Ask that person, then decide with `satchel depot resolve REPORT`."
        )
      }
      EntityCommands.show(disputesOf: disputed, on: screen)
      if open.isEmpty, waiting.isEmpty, erasures.isEmpty, changes.isEmpty {
        screen.summary("Nothing waits for a decision.")
      }
    }
  }

  private static let resolve = Command(
    "depot resolve VERSION", "Accept or dismiss a version that waits",
    options: [accept, dismiss, reason, .by, head]
  ) { call in
    let outcome: Decision.Outcome =
      try call.exactlyOne(of: accept, dismiss) == accept.name ? .accepted : .dismissed
    let depot = try call.depot()
    if let notice = try depot.doubtedErasures.named(call.arguments[0]) {
      let warnings = try depot.doubtedErasures.decide(
        notice, outcome, by: call.clerk, reason: call.require(reason))
      let isErased = outcome == .accepted
      return Outcome(
        .record(["reportId": notice.reportID, "erased": isErased]), warnings: warnings,
        summary: "The report \(notice.reportID.short) is \(isErased ? "erased" : "not erased").")
    }
    let id = try depot.decisions.operationID(matching: call.arguments[0])
    let result = try depot.decisions.decide(
      id, outcome, by: call.clerk, reason: call.require(reason), shownHead: call.number(head))
    let verdict = result.verdict
    if let revision = verdict.revision {
      try depot.reports.noteShown(result.reportID, revision: revision, after: revision - 1)
    }
    return Outcome(
      .record([
        "operationId": id, "status": verdict.status, "code": verdict.code,
        "revision": verdict.revision,
      ]), warnings: result.warnings,
      summary:
        "The version \(id.short) is \(outcome.rawValue)\(verdict.revision.map { " as revision \($0)" } ?? ""). Its device learns of it from its next receipt."
    )
  }
}
