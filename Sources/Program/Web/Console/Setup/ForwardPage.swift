import SatchelApp
import SatchelCore
import SatchelDepot
import SatchelHTTP
import SatchelPlatform

/// Sending the accepted reports on to ODK Central or KoboToolbox (P6).
struct ForwardPage: ConsolePart {
  let screen: ConsoleScreen

  func page() throws -> Response {
    let address = try depot.forwarding.keptURL().map(Self.address)
    return try screen.show(
      tr("Forward to Central or Kobo"),
      """
      <p>\(tr("The server needs the same forms. It is sent each accepted report that it does not have yet."))</p>
      \(address.map(controls) ?? naming)\(console.job.panel(on: "forward"))
      """)
  }

  /// With no address, it forgets the one that it has.
  func changeServer() throws -> Response {
    try console.job.refuseIfRunning()
    let url = request.filled("url")?.trimmed
    _ = try url.map(Self.address)
    try depot.forwarding.keep(url: url)
    return Response(redirect: "forward")
  }

  func start() throws -> Response {
    guard let address = try depot.forwarding.keptURL().map(Self.address) else {
      return Response(redirect: "forward")
    }
    return try screen.startJob(shownAt: "forward", caution: Job.noCaution) { depot in
      let forwarder = try Forwarder(
        depot.forwarding, to: address, backoff: Backoff(retries: Backoff.defaultRetries),
        depot.environment)
      return Self.describe(try forwarder.forward(), at: address)
    }
  }

  private var naming: HTML {
    let form: HTML = """
      <form method="post" action="forward-server">\(Parts.input(tr("The server's address"), name: "url", type: "url", isRequired: true))
      <p><small>\(tr("Take it from the code of an app user at Central, or of a data collector at Kobo."))</small></p>
      <div class="buttons"><button class="primary">\(tr("Use this server"))</button></div></form>
      """
    return "\(screen.offer("forward-server", form))\(KeeperPage(screen: screen).offer)"
  }

  private func controls(for address: ODKAddress) -> HTML {
    let send = Parts.button(tr("Forward to \(address)"), posting: "forward", kind: "primary")
    let forget = Parts.button(tr("Forget it"), posting: "forward-server", kind: "link")
    return #"<div class="buttons">\#(send)\#(screen.offer("forward-server", forget))</div>"#
  }

  private static func address(_ url: String) throws -> ODKAddress {
    let address = try ODKAddress(url, authorities: .ofThisProcess)
    try address.refuseIfExposed()
    return address
  }

  private static func describe(_ result: ForwardResult, at address: ODKAddress) -> HTML {
    let isWhole = result.problems.isEmpty
    let words = ([result.sentence(on: address)] + result.omissions).joined(separator: " ")
    let notice = Parts.notice(
      isWhole ? tr("✓ Done.") : tr("It has \(result.problems.count, "problem")."),
      words.abridged(to: 2000),
      kind: isWhole ? "good" : "warn")
    let problems = result.problems.prefix(Parts.pageSize).map { problem -> HTML in
      let error = problem.error.forScreens
      let report = link("report", ["id": problem.reportID])
      return
        #"<li><a href="\#(report)">\#(problem.reportID.short)</a> \#(error.message) \#(error.hint)</li>"#
    }
    return "\(notice)\(if: !isWhole, "<ul>\(problems)</ul>")"
  }
}
