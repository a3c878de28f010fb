import SatchelApp
import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelDevice
import SatchelForms
import SatchelPlatform
import SatchelTables

/// The depot itself, its forms and its assignments.
enum DepotSetupCommands {
  static let all = [
    initialise, config, setConfig, importAssignments,
    listAssignments, assign,
  ]

  private static let name = Option(
    "--name NAME", "What devices and evidence packages call the depot"
  ).required
  private static let withCancelled = Option("--all", "Include cancelled assignments")
  private static let to = Option("--to ACCOUNT", "Who gets it")
  private static let cancel = Option("--cancel", "Cancel it")

  private static let initialise = Command(
    "depot init", "Make a depot with new keys, and show its recovery code", options: [name]
  ) { call in
    let depot = try DepotCreator(in: call.storeFolder(), environment: call.environment).create(
      name: call.require(name))
    let code = try depot.sheets.make().code
    let json = KeyCommands.fields(of: depot).adding(KeyCommands.fields(ofSheet: code))
    return Outcome(json, warnings: try depot.disk.warnings()) { screen in
      screen.summary(
        "Made the depot \"\(depot.name)\" in \(depot.folder). Its fingerprint is \(depot.signingKey.fingerprint)."
      )
      KeyCommands.draw(sheet: code, on: screen)
      screen.summary(
        "Next: `satchel depot form add FILE`, then `satchel depot invite ACCOUNT --out FILE`.")
    }
  }

  private static let config = Command("depot config", "Show the settings") { call in
    let settings = try call.depot().settings.current().json
    return Outcome(settings) {
      $0.table(
        ["SETTING", "VALUE", ""],
        settings.flattened().map { [$0, Screen.plain($1), Settings.explanations[$0] ?? ""] })
    }
  }

  private static let setConfig = Command("depot config set KEY VALUE", "Change a setting") { call in
    let key = call.arguments[0]
    let depot = try call.depot()
    let settings = try depot.settings.set(key, to: call.arguments[1])
    return Outcome(
      settings.json, warnings: depot.settings.warnings(on: settings),
      summary:
        "\(key) is \(Screen.plain(settings.json[key] ?? .null)). It reaches each device with its next receipt."
    )
  }

  private static let importAssignments = Command(
    "depot assignments import FILE", "Add and change assignments from a table",
    options: [.dryRun, .dateOrder, .decimalMark, .worksheet, .hiddenColumns, .encoding, .yes]
  ) { call in
    let depot = try call.depot()
    let isDryRun = call.has(.dryRun)
    let options = try call.readingOptions()
    let (changes, assumptions) = try call.withFile(call.arguments[0]) { bytes in
      let table = try Table.assignments(saved: bytes, options)
      var changes = try call.confirming {
        try depot.assignments.save(table.rows, isDryRun: isDryRun, isConfirmed: $0)
      }
      changes.warnings += table.warnings
      return (changes, table.assumptions)
    }
    return outcome(of: changes, assumptions: assumptions, isDryRun: isDryRun)
  }

  static func outcome(of changes: AssignmentChanges, assumptions: [String], isDryRun: Bool)
    -> Outcome
  {
    Outcome(
      changes.json.adding(.record(["assumptions": assumptions, "dryRun": isDryRun])),
      warnings: changes.warnings
    ) { screen in
      if !assumptions.isEmpty { screen.summary("Read as \(assumptions.joined(separator: ", ")).") }
      let named = Set(changes.replaced.map(\.id))
      let edits =
        (isDryRun ? changes.added.map { [$0, "added"] } : [])
        + changes.changed.filter { !named.contains($0) }.map { [$0, "changed"] }
        + changes.replaced.map { [$0.id, $0.description] }
      screen.table(
        nil,
        edits + changes.reassigned.map { [$0.id, "reassigned from \($0.from) to \($0.to)"] }
          + changes.reopened.map { [$0, "no longer cancelled"] })
      if !changes.stillCancelled.isEmpty {
        screen.summary(
          "Still cancelled: \(changes.stillCancelled.joined(separator: ", ").abridged(to: 500)). `satchel depot assign ID --to ACCOUNT` opens one again."
        )
      }
      if !changes.newAccounts.isEmpty {
        screen.line("New accounts: \(changes.newAccounts.joined(separator: ", ")).")
      }
      let counts =
        "\(changes.added.count) added, \(changes.changed.count + changes.reopened.count) changed, \(changes.reassigned.count) reassigned, \(changes.unchanged) unchanged."
      screen.summary(
        isDryRun ? "Dry run, so nothing was changed. There would be \(counts)" : counts)
    }
  }

  private static let listAssignments = Command(
    "depot assignments list", "List the assignments", options: [withCancelled]
  ) { call in
    let (all, warnings) = try call.depot().assignments.all()
    let list = all.filter { !$0.isCancelled || call.has(withCancelled) }
    return Outcome(.record(["assignments": list]), warnings: warnings) { screen in
      let rows = list.map { item in
        let job = item.assignment
        let state =
          item.isCancelled
          ? "cancelled" : item.isOpen ? "open" : item.reportCount.counted("report")
        return [
          job.id, job.account, job.formID, job.due?.description ?? "-", state, job.title ?? "",
        ]
      }
      screen.table(["ID", "ACCOUNT", "FORM", "DUE", "STATE", "TITLE"], rows)
      screen.summary("\(list.count.counted("assignment")).")
    }
  }

  private static let assign = Command(
    "depot assign ID", "Give an assignment to another account, or cancel it", options: [to, cancel]
  ) { call in
    try call.exactlyOne(of: to, cancel)
    let result = try call.depot().assignments.assign(call.arguments[0], to: call[to])
    let change = result.isCancelled ? "is cancelled" : "is for \(result.assignment.account)"
    return Outcome(
      result.json, warnings: result.warningsOnMoving,
      summary: "\(result.assignment.id) \(change). Devices learn of it from their next receipts.")
  }
}
