import SatchelApp
import SatchelCore
import SatchelDepot
import SatchelPlatform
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
    return try Screens(console, port: setup.port)
  }
}

final class Console: Pages {
  var menu: [(page: String, title: String)] {
    [
      ("./", tr("Overview")), ("reports", tr("Reports")), ("map", tr("Map")),
      ("review", tr("Decide")),
      ("plan", tr("Plan")), ("forms", tr("Forms")), ("devices", tr("Devices")),
      ("head-office", tr("Head office")), ("upkeep", tr("Upkeep")),
    ]
  }

  let job = Job()
  let trials = OpenDrafts<Trial>(keeping: 3)
  let edits = OpenDrafts<OfficeEdit>(keeping: 50)
  let store: Path
  let frame: Frame
  let sticks: Sticks
  let environment: Environment
  /// The name that was last signed with.
  let clerk: Mutex<String>
  /// What came of the last button, until the page that it leads to has shown it.
  let outcome = Mutex<HTML?>(nil)
  let tiles = Mutex<TileFile?>(nil)

  init(store: Path, clerk: String, _ setup: Screens.Setup) {
    self.store = store
    self.clerk = Mutex(clerk)
    frame = setup.frame
    sticks = setup.sticks
    environment = setup.environment
  }

  func firstPage() -> String { "" }

  /// Each request and job has its own connection, so none blocks another.
  func depot(_ environment: Environment) throws -> DepotEngine {
    try DepotEngine(opening: store, environment: environment).equipped(with: .all)
  }

  func respond(to request: Request) throws -> Response? {
    if request.page.hasPrefix("verify") {
      return try AuditScreen(console: self, request: request).respond()
    }
    let screen: ConsoleScreen
    do {
      screen = ConsoleScreen(console: self, depot: try depot(environment), request: request)
    } catch let error as SatchelError where error.code == .storeMissing && frame.isFromIcon {
      return try NewDepotScreen(console: self, request: request).respond()
    }
    if request.page.hasPrefix(ConsoleScreen.trialPrefix) { return try screen.trial() }
    if request.page.hasPrefix(ConsoleScreen.editPrefix) { return try screen.edit() }
    return try request.method == "GET" ? page(on: screen) : action(on: screen)
  }

  private func page(on screen: ConsoleScreen) throws -> Response? {
    switch screen.request.page {
    case "": try screen.overview()
    case "strip": try Response(screen.strip())
    case "reports": try screen.reports()
    case "report": try screen.report()
    case "photo": try screen.photo()
    case "erase": try screen.askBeforeErasing()
    case "downloads": try screen.downloads()
    case "map": try screen.map()
    case "tile": try screen.tile()
    case "leaflet.min.js", "leaflet.css": try screen.leaflet()
    case "review": try screen.review()
    case "plan": try screen.plan()
    case "forms": try screen.forms()
    case "devices": try screen.devices()
    case "head-office": try screen.headOffice()
    case "upkeep": try screen.upkeep()
    case "sheet": try screen.fingerprintSheet()
    default: nil
    }
  }

  private func action(on screen: ConsoleScreen) throws -> Response? {
    switch screen.request.page {
    case "": try screen.startImport()
    case "index": try screen.indexMore()
    case "mark": try screen.mark()
    case "erase": try screen.erase()
    case "edit": try screen.startEdit()
    case "decide": try screen.decide()
    case "table": try screen.downloadTable()
    case "evidence": try screen.downloadEvidence()
    case "spots": try screen.spots()
    case "background": try screen.changeBackground()
    case "plan-upload": try screen.uploadPlan()
    case "assign": try screen.assign()
    case "form-upload": try screen.uploadForm()
    case "retire": try screen.retireForm()
    case "invite": try screen.invite()
    case "team-upload": try screen.inviteTeam()
    case "cancel-invite": try screen.cancelInvite()
    case "approve": try screen.approveDevice()
    case "discard": try screen.discardDevice()
    case "revoke": try screen.revoke()
    case "clear-flags": try screen.clearFlags()
    case "token": try screen.issueToken()
    case "revoke-token": try screen.revokeToken()
    case "settings": try screen.saveSettings()
    case "ship": try screen.startShipping()
    case "backup": try screen.startBackup()
    case "stamp": try screen.stampOverNetwork()
    case "stamp-request": try screen.downloadStampRequest()
    case "stamp-upload": try screen.uploadStamp()
    default: nil
    }
  }
}
