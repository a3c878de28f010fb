import SatchelApp
import SatchelCore
import SatchelDepot
import SatchelStamps

/// Time-stamps from an outside authority.
struct StampsPanel: ConsolePart {
  let screen: ConsoleScreen

  func stampPanel(last: Timestamp?) -> HTML {
    """
    <section><h2>\(tr("Time-stamps"))</h2>
    <p>\(last.map { tr("The last time-stamp was at \($0.readable).") } ?? tr("There is no time-stamp yet."))</p>
    <p>\(tr("An outside authority (RFC 3161) can vouch that the reports so far existed by now. It is shown one hash, and nothing of any report."))</p>
    <form method="post" action="stamp">\(Parts.input(tr("The authority's address"), name: "url", type: "url", isRequired: true))
    <div class="buttons"><button>\(tr("Get a time-stamp"))</button></div></form>
    <p>\(tr("With no network, carry a request to the authority, and bring back its reply."))</p>
    <div class="buttons">\(Parts.button(tr("Download a request"), posting: "stamp-request"))</div>
    \(Uploader.form(tr("Upload the reply"), posting: "stamp-upload"))</section>
    """
  }

  func stampOverNetwork() throws -> Response {
    let server = try StampServer(request.require("url").trimmed, authorities: .ofThisProcess)
    return screen.go(
      to: "upkeep", saying: Self.words(for: try server.stamp(depot.stampBook, depot.environment)))
  }

  func downloadStampRequest() throws -> Response {
    let (bytes, length) = try depot.stampBook.request()
    return Response(download: MemorySource(bytes), stem: "stamp-\(length)", fileExtension: "tsq")
  }

  func uploadStamp() throws -> Response {
    try Limit.stampBytes.check(request.body.size)
    let kept = try depot.stampBook.keep(reply: request.body.allBytes())
    return Uploader.result(Parts.notice("✓ \(Self.words(for: kept))", kind: "good"))
  }

  private static func words(for kept: StampBook.Kept) -> String {
    tr("The time-stamp of \(kept.time.readable) is kept. Packages carry it from now on.")
  }
}
