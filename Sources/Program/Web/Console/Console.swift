import SatchelApp
import SatchelCore
import SatchelDepot
import SatchelPlatform
import SatchelProcess
import Synchronization

extension Screens {
  /// The office's screens.
  ///
  /// - Parameters:
  ///   - clerk: The name that decisions are first offered with.
  ///   - tiles: An MBTiles file for the map, in place of the depot's own.
  package static func console(store: Path, clerk: String, tiles: Path? = nil, _ setup: Setup) throws
    -> Screens
  {
    let console = Console(store: store, clerk: clerk, setup)
    // With no terminal to read an error in, the first page shows it.
    let depot =
      setup.isFromIcon
      ? try? console.depot(setup.environment) : try console.depot(setup.environment)
    // The map's own page says what is wrong with the depot's copy.
    let background =
      try tiles.map { try TileFile($0, setup.environment.files) }
      ?? (try? depot?.mapBackground.tiles())
    console.tiles.withLock { $0 = background }
    return try Screens(console, setup)
  }
}

final class Console: Pages {
  let job = Job()
  /// The browsers that wait for the index queue here, and not at its file, where pages would wait behind them.
  let indexing = Turns()
  let lan: LANListener
  let log: @Sendable (Warning) -> Void
  let store: Path
  let frame: Frame
  let sticks: Sticks
  let environment: Environment
  let tiles = Mutex<TileFile?>(nil)
  private let firstClerk: String
  private let visitors = Mutex<[String: Visitor]>([:])
  private let syncServer = Mutex<SyncServer?>(nil)

  init(store: Path, clerk: String, _ setup: Screens.Setup) {
    self.store = store
    firstClerk = clerk
    frame = setup.frame
    sticks = setup.sticks
    environment = setup.environment
    lan = LANListener(store: store, setup.environment)
    log = setup.log
  }

  func firstPage() -> String { "" }

  func visitor(of request: Request) -> Visitor {
    visitors.withLock { visitors in
      let visitor = visitors[request.visitor] ?? Visitor(clerk: firstClerk)
      visitors[request.visitor] = visitor
      return visitor
    }
  }

  /// Nil unless laptops are served.
  var syncURL: String? { syncServer.withLock { $0?.url } }

  /// Does nothing if they are served already. With no TLS, it takes only what is encrypted anyway.
  func serveLaptops(at endpoint: Endpoint) throws {
    try syncServer.withLock { server in
      guard server == nil else { return }
      server = try SyncServer(
        store: store, at: endpoint, takingTokens: false, environment: environment, log: log)
    }
  }

  func stop() { syncServer.withLock { $0?.stop() } }

  /// Whoever has begun them.
  func forgetEdits(of report: ReportID) {
    for visitor in visitors.withLock({ Array($0.values) }) { visitor.edits.keep(nil, as: report) }
  }

  /// Each request and job has its own connection, so none blocks another.
  func depot(_ environment: Environment) throws -> DepotEngine {
    try DepotEngine(opening: store, environment: environment).equipped(with: .all)
  }

  func menu(for request: Request) -> [(page: String, title: String)] {
    let all = [
      ("./", tr("Overview")), ("reports", tr("Reports")), ("map", tr("Map")),
      ("review", tr("Decide")),
      ("plan", tr("Plan")), ("lists", tr("Lists")), ("forms", tr("Forms")),
      ("devices", tr("Devices")),
      ("head-office", tr("Head office")), ("upkeep", tr("Upkeep")),
    ]
    return all.filter { page, _ in allows("GET", page == "./" ? "" : page, to: request) }
  }

  func allows(_ method: String, _ page: String, to request: Request) -> Bool {
    Routes.find(method, page).map { $0.rank <= rank(of: request) } ?? false
  }

  func authorise(_ request: Request) throws {
    guard let needed = Routes.find(request.method, request.page)?.rank else {
      throw SatchelError.noSuchPage
    }
    let own = rank(of: request)
    guard own < needed else { return }
    throw SatchelError(
      .notPermitted, tr("Your role does not allow that. Nothing was changed."),
      hint: own == .manager && needed == .keeper
        ? tr("Give the recovery code first, under Upkeep.") : tr("Ask whoever looks after Satchel.")
    )
  }

  /// A box has little memory for what many colleagues upload at once.
  func makeSpool() -> Spool {
    lan.address == nil ? .inMemory() : Spool(in: store / "tmp", environment)
  }

  func respond(to request: Request) throws -> Response? {
    try Routes.find(request.method, request.page)?.route.respond(self, request)
  }

  func onScreen(for request: Request, _ respond: Route.OnScreen) throws -> Response? {
    let opened: DepotEngine
    do {
      opened = try depot(environment)
    } catch let error as SatchelError
      where error.code == .storeMissing && frame.isFromIcon && request.colleague == nil
    {
      let isPage = request.method == "GET" && request.page != "strip"
      return isPage ? NewDepotScreen(console: self, request: request).page() : nil
    }
    return try respond(ConsoleScreen(console: self, depot: opened, request: request))
  }

  private func rank(of request: Request) -> Rank {
    guard let role = request.colleague?.role else { return .atMachine }
    return role == .manager && visitor(of: request).isKeeper(at: environment.now())
      ? .keeper : Rank(role)
  }
}
