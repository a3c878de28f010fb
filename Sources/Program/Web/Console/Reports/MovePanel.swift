import SatchelApp
import SatchelCore
import SatchelDepot

/// Moving a report to another assignment (C7).
struct MovePanel: ConsolePart {
  let screen: ConsoleScreen

  func mover(of report: DepotReport) -> HTML {
    guard let revision = report.revision, report.duplicateOf == nil, screen.mayPost("move") else {
      return ""
    }
    return """
      <details><summary>\(tr("Move it to another assignment"))</summary>
      <form method="post" action="\(link("move", ["id": report.id, "revision": revision]))">
      \(Parts.input(tr("The assignment's ID"), name: "assignment", isRequired: true))
      <div class="buttons"><button>\(tr("Show what changes"))</button></div></form></details>
      """
  }

  /// It first shows what would change, since answers can be looked up from the plan.
  func move() throws -> Response {
    let id = try screen.reportID()
    let assignment = try request.require("assignment")
    var options = Amendments.Options(shownHead: try request.number("revision"))
    options.assignment = assignment
    options.isDryRun = request["reason"] == nil
    let back = link("report", ["id": id])
    guard options.isDryRun else {
      let amendment = try depot.amendments.amend(
        id, .edits([]), by: screen.signer(), reason: request["reason"], options)
      return screen.go(
        to: back, saying: tr("Saved as revision \(amendment.revision)."), amendment.warnings)
    }
    let trial = try depot.amendments.amend(id, .edits([]), by: depot.name, options)
    guard let target = trial.move?.to else {
      return screen.go(to: back, saying: tr("It answers that assignment already."))
    }
    let open = try depot.amendments.open(id)
    let title = try depot.assignments.title(of: target)
    return try screen.show(
      tr("Move it to another assignment"),
      """
      <p><b>\(tr("For \(title)"))</b></p>\(Parts.warnings(trial.warnings))
      \(Parts.changes(trial.changes, in: open.rules.wording(of: open.content)))
      <form method="post" action="\(link("move", ["id": id, "revision": open.revision, "assignment": target]))">\(screen.signature(needingReason: true))
      <div class="buttons"><button class="primary">\(tr("Move it"))</button><a class="button" href="\(back)">\(tr("Leave it unchanged"))</a></div></form>
      """)
  }

}
