import SatchelApp
import SatchelCore
import SatchelDepot

/// Erasing a report (E1).
struct ErasurePage: ConsolePart {
  let screen: ConsoleScreen

  func askBeforeErasing() throws -> Response {
    let id = try depot.erasures.id(matching: request.require("id"))
    let preview = try depot.erasures.preview(id)
    guard preview.earlier == nil else { return try showErased(preview) }
    return try screen.show(
      tr("Before you erase it"),
      """
      \(Parts.notice(preview.question, tr("This cannot be undone. To only take it out of tables and counts, make it void."), kind: "warn"))
      \(Self.list(preview.outOfReach))
      <form method="post" action="\(link("erase", ["id": id]))">\(Parts.noDefaultButton)
      <p>\(tr("Your name and reason are kept for ever, and go to the devices. Put nothing from the report in them."))</p>
      \(preview.rowQuestion.map { "<p>\(Parts.tick($0, name: "row"))</p>" as HTML } ?? "")\(screen.signature(needingReason: true))
      <div class="buttons"><button class="bad">\(tr("Erase it for good"))</button><a class="button" href="\(link("report", ["id": id]))">\(tr("Do not erase it"))</a></div></form>
      """)
  }

  func erase() throws -> Response {
    let result = try depot.erasures.erase(
      depot.erasures.id(matching: request.require("id")), by: screen.signer(),
      reason: request["reason"],
      isConfirmed: true, withNeededRows: request["row"] != nil)
    result.reports.forEach(console.forgetEdits)
    return try showErased(result)
  }

  private func showErased(_ result: Erasures.Result) throws -> Response {
    try screen.show(
      tr("Erased"),
      """
      \(Parts.notice("✓ \(result.outcome)", tr("The next receipts tell the devices."), kind: "good"))\(Parts.warnings(result.warnings))
      \(Self.list(result.outOfReach))<a class="button" href="reports">\(tr("Go on"))</a>
      """)
  }

  static func list(_ outOfReach: [OutOfReach]) -> HTML {
    let items = outOfReach.map { place -> HTML in
      let words: HTML = "<bdi>\(place.message)</bdi>"
      return place.reportID.map {
        #"<li><a href="\#(link("report", ["id": $0]))">\#(words)</a></li>"#
      } ?? "<li>\(words)</li>"
    }
    return "<h2>\(tr("Out of reach"))</h2><ul>\(items)</ul>"
  }
}
