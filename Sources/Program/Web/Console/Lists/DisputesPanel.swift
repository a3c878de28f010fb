import SatchelApp
import SatchelCore
import SatchelDepot

/// The changes to rows of lists that wait, for a person or for their base (L5).
struct DisputesPanel: ConsolePart {
  let screen: ConsoleScreen

  func panel() throws -> HTML {
    // Each decision brings the next ones up.
    let (rows, count) = try depot.entities.disputed(limit: 20)
    guard count > 0 else { return "" }
    let sections = rows.flatMap { detail in
      detail.history.disputes.prefix(10).map { section(for: $0, in: detail, returningTo: "review") }
    }
    return "<h2>\(tr("Changes that wait in \(count, "row") of lists"))</h2>\(sections)"
  }

  func section(
    for dispute: EntityHistory.Dispute, in detail: Entities.Detail, returningTo back: String
  ) -> HTML {
    let address = link(
      "entity-settle",
      ["list": detail.list.name, "row": detail.name, "dispute": dispute.id, "back": back])
    let report = dispute.event.report.map {
      #" <a href="\#(link("report", ["id": $0.id]))">\#(tr("See the report"))</a>"# as HTML
    }
    let accept: HTML = #"<button name="outcome" value="accept">\#(tr("Take the change"))</button>"#
    let form: HTML = """
      <form method="post" action="\(address)">\(Parts.noDefaultButton)\(screen.signature(needingReason: true))
      <div class="buttons">\(if: detail.history.row != nil, accept)<button name="outcome" value="dismiss">\(tr("Keep the row as it is"))</button></div></form>
      """
    let later: HTML =
      "<details><summary>\(tr("It takes effect when that report comes. If it never will, decide now."))</summary>\(form)</details>"
    return """
      <section class="proposal"><h3><a href="\(EntityPage.address(of: detail.name, in: detail.list.name))"><bdi>\(detail.label.abridged(to: 100))</bdi></a></h3>
      <p><bdi>\(detail.question(on: dispute))</bdi>\(report ?? "")</p>\(screen.offer("entity-settle", dispute.isConflict ? form : later))</section>
      """
  }

  func settle() throws -> Response {
    let isAccepted = try request.choice("outcome", among: ["accept": true, "dismiss": false])
    try depot.entities.settle(
      request.require("dispute"), on: request.require("row"), in: request.require("list"),
      accepting: isAccepted,
      by: screen.signer(), reason: request.require("reason"))
    return screen.go(
      to: request.pageToReturnTo,
      saying: isAccepted ? tr("The row has the change.") : tr("The row stays as it is."))
  }
}
