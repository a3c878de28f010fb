import SatchelArchive
import SatchelCore

/// Keeping an archive sound, and deciding about its depots.
enum ArchiveUpkeepCommands {
  static let all = [status, check, accept, allowRefill, erase, revoke]
  static let oneDepot = Option("--depot NAME", "Only this depot")

  private static let history = Option("--history NUMBER", "As `satchel archive status` numbers it")
    .required

  private static let ownDepot = Option("--depot NAME", "The depot that shipped it").required
  private static let drop = Option("--drop", "Accept it even if reports then leave the tables")

  private static let status = Command(
    "archive status", "Say how far each depot is with its plan, and which are behind"
  ) { call in
    let archive = try call.archive()
    let (depots, warnings) = try archive.overview.status()
    let reports = depots.reduce(0) { $0 + $1.current.reports }
    let behind = depots.filter(\.isBehind).map(\.depot.name)
    let json = JSONValue.record([
      "archiveId": archive.id, "name": archive.settings.name, "reports": reports,
      "photosMissing": depots.reduce(0) { $0 + $1.missingPhotos }, "behind": behind,
      "depots": depots,
      "warnings": [Warning](),
    ])
    return Outcome(json, warnings: warnings) { screen in
      let rows = depots.map {
        [
          $0.depot.name, $0.current.reports.grouped, $0.plan.planned.grouped, $0.plan.done.grouped,
          $0.plan.overdue.grouped, $0.depot.lastHeard?.day.description ?? "never",
          remark(on: $0),
        ]
      }
      screen.table(
        ["DEPOT", "REPORTS", "PLANNED", "DONE", "OVERDUE", "LAST IMPORT", "STATE"], rows)
      for depot in depots where depot.isForked { showHistories(of: depot, screen) }
      screen.summary(
        depots.isEmpty
          ? "\(archive.settings.name) trusts no depot yet. Add one with `satchel archive trust FINGERPRINT --name NAME`."
          : "\(archive.settings.name) holds \(reports.counted("report")) from \(depots.count.counted("depot")). Behind: \(behind.count.grouped)."
      )
    }
  }

  private static func remark(on progress: DepotProgress) -> String {
    guard progress.depot.isTrusted else { return "revoked" }
    let remarks = [
      (progress.isForked, "a second history"),
      (
        progress.isQuiet,
        progress.daysSinceHeard.map { "quiet for \($0.counted("day"))" } ?? "has never shipped"
      ),
      (
        progress.entriesBehind > 0,
        "\(progress.entriesBehind.counted("entry", plural: "entries")) still to come"
      ),
      (progress.missingRecords > 0, "\(progress.missingRecords.counted("record")) missing"),
      (progress.missingPhotos > 0, "\(progress.missingPhotos.counted("photo")) missing"),
    ]
    return progress.isBehind ? remarks.filter(\.0).map(\.1).joined(separator: ", ") : "level"
  }

  private static func showHistories(of progress: DepotProgress, _ screen: Screen) {
    screen.heading("Histories of \(progress.depot.name)")
    let rows = progress.histories.map { summary in
      let history = summary.history
      let origin = summary.restored.map { "restored \($0.readable)" } ?? "tells of no restore"
      return [
        String(summary.number), history.state.rawValue, history.length.grouped,
        summary.lastEntry?.readable ?? "-",
        summary.number == 1 ? "" : "parts at entry \(history.forkedAt.grouped), \(origin)",
      ]
    }
    screen.table(["NUMBER", "STATE", "ENTRIES", "LAST ENTRY", ""], rows)
    if progress.depot.stray != nil {
      screen.line(
        "It has also signed a ledger that is none of these. Its next shipment should bring that.")
    }
    screen.line(
      "Choose the one that the depot has now: `satchel archive accept DEPOT --history NUMBER --reason TEXT`."
    )
    screen.line()
  }

  private static let check = Command(
    "archive check", "Check every ledger, signature and photo", options: [oneDepot]
  ) { call in
    Outcome(try call.archive().checker.check(only: call[oneDepot]))
  }

  private static let accept = Command(
    "archive accept DEPOT", "Choose which of a depot's histories counts, after it was restored",
    options: [
      history, Option("--reason TEXT", "Why, for the archive's record").required,
      Option("--by NAME", "Who decides"), drop,
    ]
  ) { call in
    let number = try call.number(history) ?? 0
    let result = try call.archive().depots.accept(
      history: number, of: call.arguments[0], by: call.clerk, reason: call[.reason],
      mayDrop: call.has(drop))
    let json = result.depot.json.adding(
      .record(["history": number, "reportsLeftOut": result.reportsLeftOut]))
    return Outcome(json, warnings: result.warnings) { screen in
      screen.summary("Tables and views now show history \(number) of \(result.depot.name).")
      guard result.reportsLeftOut > 0 else { return }
      screen.line(
        "It lacks \(result.reportsLeftOut.counted("report")) that the other had. The next receipts offer them to the depot. Until then, `satchel archive export --depot NAME --history NUMBER` has them."
      )
    }
  }

  private static let allowRefill = Command(
    "archive allow-refill DEPOT",
    "Let a restored depot have back what it lost, with no pinned sheet",
    options: [history]
  ) { call in
    let number = try call.number(history) ?? 0
    let depot = try call.archive().depots.allowRefill(ofHistory: number, of: call.arguments[0])
    return Outcome(
      depot.json.adding(.record(["history": number])),
      summary:
        "Whoever ships history \(number) of \(depot.name) now gets what the others hold. Import its stick again."
    )
  }

  private static let erase = Command(
    "archive erase REPORT", "Erase for good a report that no depot still has",
    options: [ownDepot, Option.reason.required, .by, .yes]
  ) { call in
    let erasures = try call.archive().erasures
    let (id, warnings) = try call.confirming {
      try erasures.erase(
        call.arguments[0], of: call.require(ownDepot), by: call.clerk, reason: call[.reason],
        isConfirmed: $0)
    }
    return Outcome(
      .record(["reportId": id]), warnings: warnings, summary: "The report \(id.short) is erased.")
  }

  private static let revoke = Command("archive revoke DEPOT", "Take no more shipments from a depot")
  { call in
    let depot = try call.archive().depots.revoke(call.arguments[0])
    return Outcome(
      depot.json,
      summary: "The archive takes no more from \(depot.name). What it has shipped stays.")
  }
}
