import SatchelApp
import SatchelCore
import SatchelProcess

/// Lets a person choose the one network that a listener is to serve.
struct AddressChooser {
  let port: Int
  private let hosts = Endpoint.ownAddresses

  init(port: Int) { self.port = port }

  func form(posting page: String, button title: String) -> HTML {
    guard !hosts.isEmpty else { return "<p>\(tr("This computer is on no network."))</p>" }
    let menu = Parts.select(
      tr("This computer's address on their network"), name: "host", options: hosts.map { ($0, $0) })
    return
      #"<form method="post" action="\#(page)" class="row">\#(menu)<button class="primary">\#(title)</button></form>"#
  }

  /// Only an address that is on offer can be chosen.
  func chosen(in request: Request) throws -> Endpoint {
    let choices = hosts.map { ($0, Endpoint(host: $0, port: port)) }
    return try request.choice("host", among: Dictionary(choices) { first, _ in first })
  }
}
