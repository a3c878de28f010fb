import SatchelCore
import SatchelDepot
import SatchelPlatform
import SatchelProcess

/// Keeping the depot sound.
enum DepotUpkeepCommands {
  static let all = [status, check, erase, eraseRow]

  private static let onlyNew = Option(
    "--new", "Skip the signatures and photos that an earlier check has found whole")
  private static let neededRow = Option(
    "--with-assignment", "Erase its row of the plan even if another report needs that")

  private static let eraseRow = Command(
    "depot assignments erase ID", "Erase every version of a row of the plan for good",
    options: [Option.reason.required, .by, .yes]
  ) { call in
    let erasures = try call.depot().erasures
    let (id, warnings) = try call.confirming {
      try erasures.erase(
        row: call.arguments[0], by: call.clerk, reason: call[.reason], isConfirmed: $0)
    }
    return Outcome(
      .record(["id": id]), warnings: warnings,
      summary:
        "The row \(id) is erased. The next receipts and shipments carry it out. Back up over each backup, and delete it from your spreadsheet."
    )
  }

  private static let erase = Command(
    "depot erase REPORT", "Erase a report's answers, files and reasons for good",
    options: [Option.reason.required, neededRow, .by, .yes]
  ) { call in
    let erasures = try call.depot().erasures
    let id = try erasures.id(matching: call.arguments[0])
    var withNeededRows = call.has(neededRow)
    if !withNeededRows, !call.has(.yes), call.canPrompt,
      let question = try erasures.preview(id).rowQuestion
    {
      withNeededRows = try Terminal.agrees(to: Screen.safe(question))
    }
    let result = try call.confirming {
      try erasures.erase(
        id, by: call.clerk, reason: call[.reason], isConfirmed: $0, withNeededRows: withNeededRows)
    }
    return Outcome(result.json, warnings: result.warnings) { screen in
      screen.line(result.outcome)
      screen.line("Out of reach:")
      for place in result.outOfReach { screen.line("  \(place.message)") }
      screen.summary("The next receipts carry it out: `satchel depot receipts DIR`.")
    }
  }

  private static let status = Command(
    "depot status", "Say who is quiet, which photos are missing and what needs a decision"
  ) { call in
    let depot = try call.depot()
    let status = try depot.overview.status()
    let owed = try depot.overview.accountsOwedNews()
    let archives = try depot.shipper.archives()
    let sheet = try depot.sheets.current()
    return Outcome(
      status.json.adding(
        .record([
          "depotId": depot.id, "name": depot.name, "newsFor": owed, "archives": archives,
          "recoverySheet": sheet,
        ])),
      warnings: status.warnings
    ) { screen in
      func count(_ number: Int, _ command: String) -> String {
        number == 0 ? "0" : "\(number.grouped) (`satchel depot \(command)`)"
      }
      screen.facts([
        "Depot": depot.name, "Reports": status.reports.grouped,
        "Open assignments": status.openAssignments.grouped,
        "Waiting for a decision": count(status.awaitingDecision, "review"),
        "Unknown devices": count(status.waiting.count, "review"),
        "Photos missing": count(status.missingPhotoCount, "reports --missing-photos"),
        "Devices":
          "\(status.devices.count { !$0.isRevoked }) in use, \(status.quietDevices.count) of them quiet",
        "Quiet, never heard": status.neverHeard.isEmpty
          ? nil : status.neverHeard.joined(separator: ", "),
        "Invited, not yet heard": status.openInvites.isEmpty
          ? nil : Set(status.openInvites.map(\.account)).sorted().joined(separator: ", "),
        "News to carry": owed.isEmpty
          ? nil : "for \(owed.joined(separator: ", ")) (`satchel depot receipts DIR`)",
        "Head office": archives.isEmpty ? nil : archives.map(\.sentence).joined(separator: " "),
        "Recovery sheet": sheet.map {
          "\($0.id), made \($0.made.readable)\($0.isReplacement ? " in place of another" : "")"
        } ?? "none",
        "Last backup": status.lastBackup?.readable ?? "never",
        "Last time-stamp": status.lastStamp?.readable ?? "never",
      ])
      DepotPeopleCommands.advise(on: status.devices, screen)
    }
  }

  private static let check = Command(
    "depot check", "Check every record, signature and photo",
    options: [onlyNew]
  ) { call in
    Outcome(try call.depot().checker.check(call.has(onlyNew) ? .whatIsNew : .everything))
  }
}

extension Outcome {
  init(_ result: CheckResult) {
    self.init(result.json, status: result.faults.isEmpty ? 0 : 1) { screen in
      screen.faults(result.faults)
      let verdict = result.faults.isEmpty ? "no faults" : result.faults.count.counted("fault")
      screen.summary("\(result.sentence) Found \(verdict).")
    }
  }
}
