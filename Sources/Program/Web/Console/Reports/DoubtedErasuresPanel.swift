import SatchelApp
import SatchelCore
import SatchelDepot

/// The erasures that wait for a person, since the depot's old keys signed them (K5).
struct DoubtedErasuresPanel: ConsolePart {
  let screen: ConsoleScreen

  func panel() throws -> HTML {
    let notices = try depot.doubtedErasures.all()
    guard !notices.isEmpty, screen.mayPost("decide-erasure") else { return "" }
    // Each decision brings the next ones up.
    let sections = notices.prefix(20).map { notice -> HTML in
      """
      <section class="proposal"><p><bdi>\(notice.sentence)</bdi></p>
      <form method="post" action="\(link("decide-erasure", ["id": notice.reportID]))">\(Parts.noDefaultButton)\(screen.signature(needingReason: true))
      <div class="buttons"><button name="outcome" value="accept">\(tr("Erase it for good"))</button>\
      <button name="outcome" value="dismiss">\(tr("Dismiss it"))</button></div></form></section>
      """
    }
    return """
      <h2>\(tr("Erasures that the old keys signed"))</h2>
      <p>\(tr("A thief may have made these. Ask the person who is named, before you agree."))</p>\(sections)
      """
  }

  func decide() throws -> Response {
    let outcome: Decision.Outcome = try request.choice(
      "outcome", among: ["accept": .accepted, "dismiss": .dismissed])
    guard let notice = try depot.doubtedErasures.named(request.require("id")) else {
      return Response(redirect: "review")
    }
    try console.job.refuseIfRunning()
    let warnings = try depot.doubtedErasures.decide(
      notice, outcome, by: screen.signer(), reason: request.require("reason"))
    let report = notice.reportID
    guard outcome == .accepted else {
      return screen.go(to: "review", saying: tr("The report \(report.short) is not erased."))
    }
    console.forgetEdits(of: report)
    return screen.go(to: "review", saying: tr("The report \(report.short) is erased."), warnings)
  }
}
