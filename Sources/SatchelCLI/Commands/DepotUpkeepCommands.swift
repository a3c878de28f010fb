import SatchelCore
import SatchelDepot
import SatchelStorage

/// Keeping the depot sound.
enum DepotUpkeepCommands {
  static let all = [status, check]

  private static let status = Command(
    "depot status", "Say who is quiet, which photos are missing and what needs a decision"
  ) { call in
    let depot = try call.depot()
    let status = try depot.status()
    return Outcome(
      status.json.adding(.record(["depotId": depot.id, "name": depot.name])),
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
        "Photos missing": count(status.photosMissing, "reports --missing-photos"),
        "Devices":
          "\(status.devices.count { !$0.isRevoked }) in use, \(status.quietDevices.count) of them quiet",
        "Invited, not yet heard": status.openInvites.isEmpty
          ? nil : Set(status.openInvites.map(\.account)).sorted().joined(separator: ", "),
        "Last backup": status.lastBackup?.readable ?? "never",
      ])
      DepotPeopleCommands.advise(on: status.devices, screen)
    }
  }

  private static let check = Command(
    "depot check", "Check the database, the ledger, and every signature and photo"
  ) { call in
    Outcome(try call.depot().check())
  }
}

extension Outcome {
  init(_ result: CheckResult) {
    self.init(result.json, status: result.faults.isEmpty ? 0 : 1) { screen in
      for fault in result.faults { screen.line("fault: \(fault).") }
      let verdict = result.faults.isEmpty ? "no faults" : result.faults.count.counted("fault")
      screen.summary(
        "Checked \(result.operations.counted("operation")) and \(result.photos.counted("photo")): \(verdict)."
      )
    }
  }
}
