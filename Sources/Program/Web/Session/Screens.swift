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
  var lan: LANListener { get }
  /// Is told of troubles that no page shows.
  var log: @Sendable (Warning) -> Void { get }

  /// For a page that could not be drawn.
  func menu(for request: Request) -> [(page: String, title: String)]
  /// Fails unless whoever it is from may ask for that. It goes by the head alone.
  func authorise(_ request: Request) throws
  func allows(_ method: String, _ page: String, to request: Request) -> Bool
  /// Where a request's body waits.
  func makeSpool() -> Spool
  /// Sees to the sticks that are plugged in, where nobody is at the machine.
  func tend(_ sticks: [Path])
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
  func authorise(_ request: Request) {}
  func allows(_ method: String, _ page: String, to request: Request) -> Bool { true }
  func tend(_ sticks: [Path]) {}
  /// A locked device's answers must not touch its disk.
  func makeSpool() -> Spool { .inMemory() }
}

/// Serves the field app or the depot console to a browser on this machine, and if asked to
/// those on the local network.
package final class Screens {
  package struct Setup {
    /// On 127.0.0.1. Zero picks one.
    package var port = 0
    /// A folder in which each folder counts as a stick.
    package var media: Path?
    /// Whether no terminal stands behind them.
    package var isFromIcon = false
    /// Where to serve the local network too.
    package var lan: Endpoint?
    /// In place of the store's own.
    package var certificate: Certificate?
    package var environment = Environment()
    /// Is told of troubles that no page shows.
    package var log: @Sendable (Warning) -> Void = { _ in }

    package init() {}

    var sticks: Sticks { Sticks(parent: media, environment: environment) }
    var frame: Frame {
      Frame(
        languages: Languages(environment.files, log: log), isFromIcon: isFromIcon,
        isUnattended: lan != nil)
    }
  }

  private let server: HTTPServer
  private let door: LoopbackDoor
  private let gate: Gate
  private let pages: any Pages
  private let isUnattended: Bool
  private var mounter: StickMounter?

  package var phonesURL: String? { pages.phonesURL }
  package var lan: LANListener { pages.lan }
  /// It works once, and gives the browser its cookie. There is then a new one.
  package var url: String { "http://\(server.endpoint)\(door.folder)?key=\(door.key)" }
  /// Whether a person has pressed the button to close.
  package var isClosed: Bool { gate.isClosed }

  init(_ pages: any Pages, _ setup: Setup) throws {
    door = LoopbackDoor(pages)
    gate = Gate(pages, behind: door)
    server = try HTTPServer(at: Endpoint(loopbackPort: setup.port), service: gate)
    self.pages = pages
    isUnattended = setup.lan != nil
    if isUnattended, setup.media == nil { mounter = StickMounter(setup.environment) }
    do {
      try setup.lan.map { try pages.lan.serve(pages, at: $0, showing: setup.certificate) }
    } catch {
      stop()
      throw error
    }
  }

  /// Call it about once a second. A box has no desktop to mount its sticks, and nobody to press Sync.
  package func tendSticks() {
    guard isUnattended else { return }
    mounter?.mountNewSticks().forEach(pages.log)
    pages.tend(pages.sticks.all)
  }

  /// Stops any sync or import cleanly first.
  package func stop() {
    pages.job.cancel()
    pages.stop()
    pages.lan.stop()
    server.stop()
  }
}
