import SatchelApp
import SatchelCore
import SatchelPlatform
import SatchelProcess

/// One side's pages.
protocol Pages: Sendable {
  var job: Job { get }
  var frame: Frame { get }
  var sticks: Sticks { get }
  var environment: Environment { get }
  /// For a page that could not be drawn.
  var menu: [(page: String, title: String)] { get }
  /// Where a browser that has just been let in goes.
  func firstPage() -> String
  /// Nil if there is no such page.
  func respond(to request: Request) throws -> Response?
  /// Nil unless phones are served.
  var phonesURL: String? { get }
  /// Ends whatever it serves beside the screens.
  func stop()
}

extension Pages {
  var phonesURL: String? { nil }
  func stop() {}
}

/// Serves the field app or the depot console to a browser on this machine.
package final class Screens {
  package struct Setup {
    /// On 127.0.0.1. Zero picks one.
    package var port = 0
    /// A folder in which each folder counts as a stick.
    package var media: Path?
    /// Whether no terminal stands behind them.
    package var isFromIcon = false
    package var environment = Environment()
    /// Is told of troubles that no page shows.
    package var log: @Sendable (Warning) -> Void = { _ in }

    package init() {}

    var sticks: Sticks { Sticks(parent: media, environment: environment) }
    var frame: Frame {
      Frame(languages: Languages(environment.files, log: log), isFromIcon: isFromIcon)
    }
  }

  private let server: HTTPServer
  private let gate: Gate
  private let pages: any Pages

  package var phonesURL: String? { pages.phonesURL }
  /// It works once, and gives the browser its cookie. There is then a new one.
  package var url: String { "http://\(server.endpoint)\(gate.folder)?key=\(gate.key)" }
  /// Whether a person has pressed the button to close.
  package var isClosed: Bool { gate.isClosed }

  init(_ pages: any Pages, port: Int) throws {
    gate = Gate(pages)
    server = try HTTPServer(at: Endpoint(loopbackPort: port), service: gate)
    self.pages = pages
  }

  /// Stops any sync or import cleanly first.
  package func stop() {
    pages.job.cancel()
    pages.stop()
    server.stop()
  }
}
