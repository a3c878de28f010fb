import SatchelApp
import SatchelCore
import SatchelDepot

/// Erasing a report, or a row of the plan or of a list (E1, E6, E7).
struct ErasurePage: ConsolePart {
  let screen: ConsoleScreen

  func askBeforeErasing() throws -> Response {
    let id = try depot.erasures.id(matching: request.require("id"))
    let preview = try depot.erasures.preview(id)
    guard preview.earlier == nil else { return try showErased(preview) }
    let advice = tr(
      "This cannot be undone. To only take it out of tables and counts, make it void.")
    return try ask(
      preview.question, advice, preview.outOfReach, returningTo: link("report", ["id": id]),
      fields: preview.rowQuestion.map { "<p>\(Parts.tick($0, name: "row"))</p>" } ?? "")
  }

  func erase() throws -> Response {
    let result = try depot.erasures.erase(
      depot.erasures.id(matching: request.require("id")), by: screen.signer(),
      reason: request["reason"], isConfirmed: true, withNeededRows: request["row"] != nil)
    result.reports.forEach(console.forgetEdits)
    return try showErased(result)
  }

  func askBeforeErasingAssignment() throws -> Response {
    let question = try depot.erasures.preview(row: request.require("id")).question
    return try ask(
      question, tr("This cannot be undone."), OutOfReach.copiesOfPlan, returningTo: "plan")
  }

  func eraseAssignment() throws -> Response {
    let (_, warnings) = try depot.erasures.erase(
      row: request.require("id"), by: screen.signer(), reason: request["reason"], isConfirmed: true)
    return try showErased(
      tr("That row is erased."), warnings, OutOfReach.copiesOfPlan, next: "plan")
  }

  func askBeforeErasingEntity() throws -> Response {
    let (name, list) = try (request.require("row"), request.require("list"))
    let preview = try depot.erasures.preview(entity: name, in: list)
    return try ask(
      preview.question, tr("This cannot be undone."), preview.outOfReach,
      returningTo: EntityPage.address(of: name, in: list))
  }

  func eraseEntity() throws -> Response {
    let list = try request.require("list")
    let (outOfReach, warnings) = try depot.erasures.erase(
      entity: request.require("row"), in: list, by: screen.signer(), reason: request["reason"],
      isConfirmed: true)
    return try showErased(
      tr("That row is erased."), warnings, outOfReach, next: link("list", ["list": list]))
  }

  /// The answer is posted to the page that asks.
  private func ask(
    _ question: String, _ advice: String, _ outOfReach: [OutOfReach], returningTo back: String,
    fields: HTML = ""
  ) throws -> Response {
    try screen.show(
      tr("Before you erase it"),
      """
      \(Parts.notice(question, advice, kind: "warn"))\(Self.list(outOfReach))
      <form method="post" action="\(request.link(changing: [:]))">\(Parts.noDefaultButton)
      <p>\(tr("Your name and reason are kept for ever, and go to the devices. Put nothing from the report in them."))</p>
      \(fields)\(screen.signature(needingReason: true))
      <div class="buttons"><button class="bad">\(tr("Erase it for good"))</button><a class="button" href="\(back)">\(tr("Do not erase it"))</a></div></form>
      """)
  }

  private func showErased(_ result: Erasures.Result) throws -> Response {
    try showErased(result.outcome, result.warnings, result.outOfReach, next: "reports")
  }

  private func showErased(
    _ outcome: String, _ warnings: [Warning], _ outOfReach: [OutOfReach], next: String
  ) throws -> Response {
    try screen.show(
      tr("Erased"),
      """
      \(Parts.notice("✓ \(outcome)", tr("The next receipts tell the devices."), kind: "good"))\(Parts.warnings(warnings))
      \(Self.list(outOfReach))<a class="button" href="\(next)">\(tr("Go on"))</a>
      """)
  }

  private static func list(_ outOfReach: [OutOfReach]) -> HTML {
    let items = outOfReach.map { place -> HTML in
      let words: HTML = "<bdi>\(place.message)</bdi>"
      return place.reportID.map {
        #"<li><a href="\#(link("report", ["id": $0]))">\#(words)</a></li>"#
      } ?? "<li>\(words)</li>"
    }
    return "<h2>\(tr("Out of reach"))</h2><ul>\(items)</ul>"
  }
}
