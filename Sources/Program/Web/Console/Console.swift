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
      ("plan", tr("Plan")), ("lists", tr("Lists")), ("forms", tr("Forms")),
      ("devices", tr("Devices")),
      ("head-office", tr("Head office")), ("upkeep", tr("Upkeep")),
    ]
  }

  let job = Job()
  let trials = OpenDrafts<Trial>(keeping: 3)
  let store: Path
  let frame: Frame
  let sticks: Sticks
  let environment: Environment
  let tiles = Mutex<TileFile?>(nil)
  private let firstClerk: String
  private let visitors = Mutex<[String: Visitor]>([:])

  init(store: Path, clerk: String, _ setup: Screens.Setup) {
    self.store = store
    firstClerk = clerk
    frame = setup.frame
    sticks = setup.sticks
    environment = setup.environment
  }

  func firstPage() -> String { "" }

  func visitor(of request: Request) -> Visitor {
    visitors.withLock { visitors in
      let visitor = visitors[request.visitor] ?? Visitor(clerk: firstClerk)
      visitors[request.visitor] = visitor
      return visitor
    }
  }

  /// Whoever has begun them.
  func forgetEdits(of report: ReportID) {
    for visitor in visitors.withLock({ Array($0.values) }) { visitor.edits.keep(nil, as: report) }
  }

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
    if request.page.hasPrefix(TrialPage.prefix) { return try TrialPage(screen: screen).trial() }
    if request.page.hasPrefix(EditPage.prefix) { return try EditPage(screen: screen).edit() }
    return try request.method == "GET" ? page(on: screen) : action(on: screen)
  }

  private func page(on screen: ConsoleScreen) throws -> Response? {
    switch screen.request.page {
    case "": try OverviewPage(screen: screen).overview()
    case "strip": try Response(screen.strip())
    case "reports": try ReportListPage(screen: screen).reports()
    case "report": try ReportPage(screen: screen).report()
    case "summary": try SummaryPage(screen: screen).summary()
    case "correct": try CorrectionPage(screen: screen).ask()
    case "corrections": try CorrectionTablePage(screen: screen).page()
    case "questions": try QuestionsPage(screen: screen).questions()
    case "week": try WeekPage(screen: screen).report()
    case "photo": try ReportPage(screen: screen).photo()
    case "erase": try ErasurePage(screen: screen).askBeforeErasing()
    case "downloads": try DownloadsPage(screen: screen).downloads()
    case "map": try MapPage(screen: screen).map()
    case "tile": try MapPage(screen: screen).tile()
    case "leaflet.min.js", "leaflet.css": try MapPage(screen: screen).leaflet()
    case "review": try DecisionsPage(screen: screen).review()
    case "plan": try PlanPage(screen: screen).plan()
    case "lists": try ListsPage(screen: screen).lists()
    case "list": try ListPage(screen: screen).list()
    case "list-plan": try ListPlanPanel(screen: screen).preview()
    case "entity": try EntityPage(screen: screen).entity()
    case "entity-erase": try EntityPage(screen: screen).askBeforeErasing()
    case "forms": try FormsPage(screen: screen).forms()
    case "devices": try DevicesPage(screen: screen).devices()
    case "head-office": try HeadOfficePage(screen: screen).headOffice()
    case "upkeep": try UpkeepPage(screen: screen).upkeep()
    case "sheet": try UpkeepPage(screen: screen).fingerprintSheet()
    default: nil
    }
  }

  private func action(on screen: ConsoleScreen) throws -> Response? {
    switch screen.request.page {
    case "": try ImportPanel(screen: screen).startImport()
    case "index": try screen.indexMore()
    case "mark": try MarksPanel(screen: screen).mark()
    case "erase": try ErasurePage(screen: screen).erase()
    case "edit": try EditPage(screen: screen).startEdit()
    case "move": try MovePanel(screen: screen).move()
    case "correct": try CorrectionPage(screen: screen).correct()
    case "corrections": try CorrectionTablePage(screen: screen).upload()
    case "questions": try QuestionsPage(screen: screen).rename()
    case "downloads": try DownloadsPage(screen: screen).downloads()
    case "accept": try DecisionsPage(screen: screen).acceptTogether()
    case "decide": try DecisionsPage(screen: screen).decide()
    case "table": try DownloadsPage(screen: screen).downloadTable()
    case "evidence": try DownloadsPage(screen: screen).downloadEvidence()
    case "spots": try MapPage(screen: screen).spots()
    case "background": try MapPage(screen: screen).changeBackground()
    case "plan-upload": try PlanUploadPanel(screen: screen).uploadPlan()
    case "assign": try PlanPage(screen: screen).assign()
    case "list-upload": try ListsPage(screen: screen).upload()
    case "list-share": try ListPage(screen: screen).share()
    case "list-table": try ListPage(screen: screen).downloadTable()
    case "list-plan": try ListPlanPanel(screen: screen).addToPlan()
    case "entity": try EntityPage(screen: screen).correct()
    case "entity-settle": try DisputesPanel(screen: screen).settle()
    case "entity-erase": try EntityPage(screen: screen).erase()
    case "form-upload": try FormsPage(screen: screen).uploadForm()
    case "retire": try FormsPage(screen: screen).retireForm()
    case "invite": try InvitesPanel(screen: screen).invite()
    case "team-upload": try InvitesPanel(screen: screen).inviteTeam()
    case "cancel-invite": try InvitesPanel(screen: screen).cancelInvite()
    case "approve": try DevicesPage(screen: screen).approveDevice()
    case "discard": try DevicesPage(screen: screen).discardDevice()
    case "revoke": try DevicesPage(screen: screen).revoke()
    case "clear-flags": try DevicesPage(screen: screen).clearFlags()
    case "token": try InvitesPanel(screen: screen).issueToken()
    case "revoke-token": try InvitesPanel(screen: screen).revokeToken()
    case "settings": try UpkeepPage(screen: screen).saveSettings()
    case "ship": try HeadOfficePage(screen: screen).startShipping()
    case "forget-archive": try HeadOfficePage(screen: screen).forget()
    case "backup": try BackupPanel(screen: screen).startBackup()
    case "recovery-sheet": try BackupPanel(screen: screen).newSheet()
    case "replace-keys": try KeysPanel(screen: screen).replaceKeys()
    case "confirm-devices": try DevicesPage(screen: screen).confirmDevices()
    case "not-stolen": try KeysPanel(screen: screen).confirmNotStolen()
    case "decide-erasure": try DoubtedErasuresPanel(screen: screen).decide()
    case "rescue": try RescuePanel(screen: screen).startRescue()
    case "stamp": try StampsPanel(screen: screen).stampOverNetwork()
    case "stamp-request": try StampsPanel(screen: screen).downloadStampRequest()
    case "stamp-upload": try StampsPanel(screen: screen).uploadStamp()
    default: nil
    }
  }
}
