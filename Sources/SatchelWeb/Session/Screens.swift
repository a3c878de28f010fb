import SatchelCore
import SatchelHTML
import SatchelHTTP
import SatchelODK
import SatchelPlatform

/// One side's pages.
protocol Pages: Sendable {
  var job: Job { get }
  /// Nil if there is no such page.
  func respond(to request: Request) throws -> Response?
  func page(for error: SatchelError) -> HTML
}

/// Serves the field app or the depot console to one browser on this machine.
package final class Screens {
  /// It works once, and gives the browser its cookie.
  package let url: String
  private let server: HTTPServer
  private let job: Job
  /// On a listener of its own, which never serves the screens.
  var phoneServer: PhoneServer?

  package var phonesURL: String? { phoneServer?.url }

  init(_ pages: any Pages, port: Int, random: RandomSource) throws {
    let gate = Gate(pages, random: random)
    server = try HTTPServer(at: Endpoint(loopbackPort: port), service: gate)
    job = pages.job
    url = "http://\(server.endpoint)\(gate.folder)?key=\(gate.key)"
  }

  /// Stops any sync or import cleanly first.
  package func stop() {
    job.cancel()
    phoneServer?.stop()
    server.stop()
  }
}
