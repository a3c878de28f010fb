import SatchelApp
import SatchelCore
import SatchelDevice
import SatchelHTML
import SatchelHTTP
import SatchelODK
import SatchelPlatform
import SatchelSync
import Synchronization

extension Screens {
  /// The inspector's screens. With no `keyStorage`, a locked store opens on the unlock screen.
  ///
  /// - Parameters:
  ///   - depot: With it, the app also syncs over the network, at launch and on demand.
  ///   - phones: Where to serve them, and what is told of their troubles.
  package static func field(
    store: Path, keyStorage: (any KeyStorage)?, sticksIn media: Path?, depot: DepotAddress?,
    phones: (endpoint: Endpoint, log: @Sendable (Warning) -> Void)?, port: Int,
    environment: Environment = Environment()
  ) throws -> Screens {
    let app = FieldApp(
      store: store, sticks: Sticks(parent: media, files: environment.files), depot: depot,
      environment: environment)
    let phoneServer = try phones.map {
      try PhoneServer(at: $0.endpoint, open: { try app.device() }, log: $0.log)
    }
    do {
      app.phonesURL.withLock { $0 = phoneServer?.url }
      do {
        for warning in try app.unlock(with: keyStorage) { phones?.log(warning) }
      } catch let error as SatchelError where error.code == .storeLocked {}
      let screens = try Screens(app, port: port, random: environment.random)
      screens.phoneServer = phoneServer
      return screens
    } catch {
      phoneServer?.stop()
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
  /// Nil unless phones are served.
  let phonesURL = Mutex<String?>(nil)
  private let store: Path
  private let opener = Mutex<DeviceEngine.Opener?>(nil)

  init(store: Path, sticks: Sticks, depot: DepotAddress?, environment: Environment) {
    self.store = store
    self.sticks = sticks
    self.depot = depot
    self.environment = environment
  }

  /// Returns what the page Phones also says.
  @discardableResult
  func unlock(with keyStorage: (any KeyStorage)?) throws -> [Warning] {
    let device = try DeviceEngine(opening: store, environment: environment) { keyStorage }
    opener.withLock { $0 = device.opener }
    catchUp(overNetwork: true)
    return try phonesURL.withLock { $0 }.map(device.phones.noteServing) ?? []
  }

  /// Each request and job has its own connection, so none blocks another.
  func device(_ environment: Environment? = nil) throws -> DeviceEngine? {
    try opener.withLock { $0 }?(environment ?? self.environment).equipped(with: .all)
  }

  func respond(to request: Request) throws -> Response? {
    guard let device = try device() else { return try locked(request) }
    let screen = FieldScreen(app: self, device: device, request: request)
    switch (request.method, request.page) {
    case ("GET", ""): return try screen.assignments()
    case ("GET", "reports"): return try screen.reports()
    case ("GET", "team"): return try screen.team()
    case ("GET", "phones"): return try screen.phones()
    case ("POST", "phones"): return try screen.changePhones()
    case ("GET", "sync"): return try screen.show("Sync", syncPage)
    case ("POST", "sync"): return try sync(request)
    case ("POST", "pickup"):
      catchUp(overNetwork: false)
      return Response(json: job.json)
    case ("GET", "strip"): return try Response(screen.strip())
    case ("GET", "report"): return try screen.report()
    case ("GET", "photo"): return try screen.photo()
    case ("GET", "media"): return try screen.pages(of: screen.reportID).respond(to: "media")
    case ("POST", _): return try screen.act()
    default: return nil
    }
  }

  func page(for error: SatchelError) -> HTML {
    Parts.page(
      "That did not work", side: "", menu: FieldScreen.menu, current: "", strip: "",
      body: #"\#(Parts.failure(error))<button data-back>Go back</button>"#)
  }

  private func locked(_ request: Request) throws -> Response {
    guard request.headers["x-satchel"] == nil else {
      throw SatchelError(.storeLocked, "The store is locked.", hint: "Reload the page.")
    }
    var failure: HTML = ""
    if request.method == "POST" {
      do {
        try unlock(with: PassphraseLock(request["passphrase"] ?? ""))
        return Response(redirect: "./")
      } catch { failure = Parts.failure(SatchelError(error)) }
    }
    let form: HTML =
      #"\#(failure)<form method="post" action="unlock">\#(Parts.input("Passphrase", name: "passphrase", type: "password", isRequired: true))<button class="primary">Unlock</button></form>"#
    return Response(
      Parts.page(
        "This device is locked", side: "", menu: [], current: "", strip: "Satchel", body: form))
  }

}
