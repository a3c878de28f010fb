import SatchelApp
import SatchelCore
import SatchelProcess

/// Letting laptops sync over the office's own network (N1).
struct NetworkPanel: ConsolePart {
  private static let usualPort = 8750

  let screen: ConsoleScreen

  func panel() -> HTML {
    let chooser = AddressChooser(port: Self.usualPort)
    let offer: HTML = """
      <p>\(tr("Laptops on this computer's network can sync with no stick, until Satchel is closed."))</p>
      \(chooser.form(posting: "sync-serve", button: tr("Let laptops sync")))
      """
    let serving = console.syncURL.map {
      #"<p>\#(tr("On each laptop, type this address under Sync:"))</p><p><code dir="ltr">\#($0)</code></p>"#
        as HTML
    }
    return "<section><h2>\(tr("Network"))</h2>\(serving ?? offer)</section>"
  }

  func serve() throws -> Response {
    try console.serveLaptops(at: AddressChooser(port: Self.usualPort).chosen(in: request))
    return Response(redirect: "upkeep")
  }
}
