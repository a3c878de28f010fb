import SatchelCore
import SatchelDepot

/// Single rows of a depot's entity lists.
enum EntityCommands {
  static let all = [history, set, settle, erase]

  private static let value = Option(
    "--set PROPERTY=VALUE…", "One property, or the label; an empty value clears it"
  ).required
  private static let accept = Option("--accept", "Take the change that waits")
  private static let dismiss = Option("--dismiss", "Keep the row as it is")
  private static let change = Option("--change KEY", "Which change, if several wait")
  private static let property = Option("--property NAME", "Which property, if several wait")

  private static let history = Command(
    "depot entities history LIST NAME", "Show a row, with all that has changed it"
  ) { call in
    let detail = try call.depot().entities.detail(of: call.arguments[1], in: call.arguments[0])
    let row = detail.history.row
    let json = JSONValue.record([
      "entity": row?.json(in: detail.list), "history": detail.steps,
      "waiting": detail.history.disputes.map(detail.json(of:)),
    ])
    return Outcome(json) { screen in
      screen.heading(row == nil ? "\(detail.label) (not in the list)" : detail.label)
      screen.table(
        nil, row.map { row in detail.list.properties.map { [$0, row[$0]] } } ?? [], indent: "  ")
      screen.heading("History")
      let steps = detail.steps.map {
        [
          "\($0.event.time.day)", $0.event.by, $0.event.report?.id.short ?? "office", $0.words,
          $0.event.reason ?? "",
        ]
      }
      screen.table(nil, steps, indent: "  ")
      show(disputesOf: [detail], on: screen)
    }
  }

  private static let set = Command(
    "depot entities set LIST NAME", "Correct a row", options: [value, Option.reason.required, .by]
  ) { call in
    let changed = try call.depot().entities.correct(
      call.arguments[1], in: call.arguments[0], to: call.pairs(value), by: call.clerk,
      reason: call[.reason])
    return Outcome(
      .record(["changed": changed]),
      summary: changed.isEmpty
        ? "The row has those values already." : "Changed \(changed.joined(separator: ", ")).")
  }

  private static let settle = Command(
    "depot entities settle LIST NAME", "Accept or dismiss a change to a row that waits",
    options: [accept, dismiss, Option.reason.required, change, property, .by]
  ) { call in
    let isAccepted = try call.exactlyOne(of: accept, dismiss) == accept.name
    let entities = try call.depot().entities
    let detail = try entities.detail(of: call.arguments[1], in: call.arguments[0])
    let meant = detail.history.disputes.filter {
      $0.event.key.hasPrefix(call[change] ?? "") && call[property].isNil(or: $0.property ?? "")
    }
    guard let dispute = meant.first else {
      throw SatchelError(
        .notFound, "No such change waits for that row.", remedy: .seeList(.openProposals))
    }
    guard meant.count == 1 else {
      throw SatchelError(
        .ambiguousID, "\(meant.count) changes wait for that row. Nothing was changed.",
        hint: "Say which with --change KEY and --property NAME.",
        faults: meant.map { FieldFault($0.event.key, detail.question(on: $0)) })
    }
    try entities.settle(
      dispute.id, on: detail.name, in: detail.list.name, accepting: isAccepted, by: call.clerk,
      reason: call[.reason])
    return Outcome(
      detail.json(of: dispute).adding(.record(["accepted": isAccepted])),
      summary: "The change is \(isAccepted ? "accepted" : "dismissed").")
  }

  private static let erase = Command(
    "depot entities erase LIST NAME", "Erase a row for good",
    options: [Option.reason.required, .by, .yes]
  ) { call in
    let erasures = try call.depot().erasures
    let (outOfReach, warnings) = try call.confirming {
      try erasures.erase(
        entity: call.arguments[1], in: call.arguments[0], by: call.clerk, reason: call[.reason],
        isConfirmed: $0)
    }
    return Outcome(.record(["erased": true, "outOfReach": outOfReach]), warnings: warnings) {
      screen in
      screen.line("The row is erased. Out of reach:")
      for place in outOfReach { screen.line("  \(place.message)") }
      screen.summary("The next receipts carry it out: `satchel depot receipts DIR`.")
    }
  }

  static func show(disputesOf rows: [Entities.Detail], on screen: Screen) {
    let lines = rows.flatMap { detail in
      detail.history.disputes.map {
        [detail.list.name, detail.name, $0.event.key, detail.question(on: $0)]
      }
    }
    guard !lines.isEmpty else { return }
    screen.table(["LIST", "ROW", "CHANGE", "WHAT WAITS"], lines)
    screen.summary("Decide with `satchel depot entities settle LIST ROW`.")
  }
}
