import SatchelApp
import SatchelCore
import SatchelDevice
import SatchelPlatform
import SatchelProcess
import SatchelSync
import Synchronization

extension Screens {
  /// The inspector's screens. With no `keyStorage`, a locked store opens on the unlock screen.
  ///
  /// - Parameters:
  ///   - depot: With it, the app also syncs over the network, at launch and on demand.
  ///   - phones: Where to serve them.
  package static func field(
    store: Path, keyStorage: (any KeyStorage)?, depot: DepotAddress?, phones: Endpoint?,
    _ setup: Setup
  ) throws -> Screens {
    let app = FieldApp(store: store, depot: depot, setup)
    try phones.map(app.servePhones)
    do {
      do {
        // From an icon the first page opens the store, and so can show what is wrong with it.
        if !setup.isFromIcon || keyStorage != nil {
          for warning in try app.open(store, with: keyStorage) { setup.log(warning) }
        }
      } catch let error as SatchelError where error.code == .storeLocked || setup.isFromIcon {}
      return try Screens(app, setup)
    } catch {
      app.stop()
      throw error
    }
  }
}

final class FieldApp: Pages {
  let job = Job()
  let sticks: Sticks
  let depot: DepotAddress?
  let environment: Environment
  /// Of the forms' labels.
  let language = Mutex<String?>(nil)

  let frame: Frame
  let stores: AccountStores
  let screenLock: ScreenLock

  private let opener = Mutex<DeviceEngine.Opener?>(nil)
  /// On a listener of its own, which never serves the screens.
  private let phoneServer = Mutex<PhoneServer?>(nil)
  let log: @Sendable (Warning) -> Void
  let lan: LANListener
  let stickWatch: Mutex<StickWatch>
  let lastReader = Mutex<Reader?>(nil)

  init(store: Path, depot: DepotAddress?, _ setup: Screens.Setup) {
    stores = AccountStores(first: store, environment: setup.environment)
    screenLock = ScreenLock(now: setup.environment.now)
    self.depot = depot
    frame = setup.frame
    sticks = setup.sticks
    environment = setup.environment
    log = setup.log
    lan = LANListener(store: store, setup.environment)
    stickWatch = Mutex(StickWatch(setup.environment.files))
  }

  func menu(for request: Request) -> [(page: String, title: String)] { FieldScreen.menu }

  /// On a shared laptop, whoever comes next must not find themselves in the last one's account.
  func firstPage() -> String {
    guard frame.isFromIcon, stores.all().count > 1 else { return "" }
    return "accounts"
  }

  /// Returns what the page Phones also says.
  @discardableResult
  func open(_ store: Path, with keyStorage: (any KeyStorage)?) throws -> [Warning] {
    try use(DeviceEngine(opening: store, environment: environment) { keyStorage })
  }

  @discardableResult
  func use(_ device: DeviceEngine) throws -> [Warning] {
    leaveAccount()
    screenLock.open()
    opener.withLock { $0 = device.opener }
    if frame.isFromIcon { stores.label(device) }
    catchUp(overNetwork: true)
    return try phonesURL.map(device.phones.noteServing) ?? []
  }

  var isOpen: Bool { opener.withLock { $0 != nil } }

  var phonesURL: String? { phoneServer.withLock { $0?.url } }

  /// Does nothing if they are served already.
  func servePhones(at endpoint: Endpoint) throws {
    try phoneServer.withLock { server in
      guard server == nil else { return }
      server = try PhoneServer(at: endpoint, open: { [self] in try device() }, log: log)
    }
  }

  func stop() { phoneServer.withLock { $0?.stop() } }

  /// A locked store then needs its passphrase again.
  func leaveAccount() {
    opener.withLock { $0 = nil }
    language.withLock { $0 = nil }
    job.forget()
  }

  /// Each request and job has its own connection, so none blocks another.
  func device(_ environment: Environment? = nil) throws -> DeviceEngine? {
    do {
      return try opener.withLock { $0 }?(environment ?? self.environment).equipped(with: .all)
    } catch let error as SatchelError where error.code == .storeLocked {
      // Another process has locked it meanwhile.
      leaveAccount()
      return nil
    }
  }

  func respond(to request: Request) throws -> Response? {
    lastReader.withLock { $0 = Reader.current }
    let entrance = EntranceScreen(app: self, request: request)
    if let response = try entrance.respond() { return response }
    let opened = try device()
    let isShut = opened.map { $0.isLocked && !screenLock.admits(request) } ?? true
    if request.page == "watch" { return Response(json: .record(["isShut": isShut])) }
    guard let device = opened, !isShut else { return try entrance.whileShut(opened?.folder) }
    let screen = FieldScreen(app: self, device: device, request: request)
    switch (request.method, request.page) {
    case ("GET", ""): return try screen.assignments()
    case ("GET", "reports"): return try screen.reports()
    case ("GET", "team"): return try screen.team()
    case ("GET", "phones"): return try screen.phones()
    case ("POST", "collect"): return try CablePanel(app: self).collect(request)
    case ("POST", "phones"): return try screen.changePhones()
    case ("GET", "sync"): return try screen.show(tr("Sync"), syncPage(of: screen.device))
    case ("POST", "sync"): return try syncStick(request)
    case ("POST", "sync-network"): return try syncOverNetwork(request, from: device)
    case ("GET", "check"): return try screen.checkPage()
    case ("POST", "check"): return try screen.check()
    case ("GET", "lock"): return try screen.lockPage()
    case ("POST", "lock"): return try screen.lock()
    case ("GET", "rejoin"): return try screen.rejoinPage()
    case ("POST", "rejoin"): return try screen.rejoin()
    case ("GET", "room"): return try screen.roomPage()
    case ("POST", "room"): return try screen.makeRoom()
    case ("POST", "pickup"):
      catchUp(overNetwork: false)
      return Response(json: job.json())
    case ("GET", "strip"): return try Response(screen.strip())
    case ("GET", "report"): return try screen.report()
    case ("GET", "photo"): return try screen.photo()
    case ("GET", "media"): return try screen.pages(of: screen.reportID).respond(to: "media")
    case ("POST", _): return try screen.act()
    default: return nil
    }
  }
}
