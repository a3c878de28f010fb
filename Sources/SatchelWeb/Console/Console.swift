import SatchelApp
import SatchelCore
import SatchelDepot
import SatchelDevice
import SatchelHTML
import SatchelHTTP
import SatchelPlatform

extension Screens {
  /// The depot clerk's screens.
  ///
  /// - Parameter clerk: The name that decisions are offered with.
  package static func console(
    store: Path, clerk: String, sticksIn media: Path?, port: Int,
    environment: Environment = Environment()
  ) throws -> Screens {
    let console = Console(
      store: store, clerk: clerk, sticks: Sticks(parent: media, files: environment.files),
      environment: environment)
    _ = try console.depot(environment)
    return try Screens(console, port: port, random: environment.random)
  }
}

struct Console: Pages {
  static let menu = [
    ("./", "Import"), ("review", "Review"), ("reports", "Reports"), ("devices", "Devices"),
    ("work", "Forms and assignments"), ("downloads", "Downloads"),
  ]

  let job = Job()
  let trials = Trials()
  let store: Path
  let clerk: String
  let sticks: Sticks
  let environment: Environment

  /// Each request and job has its own connection, so none blocks another.
  func depot(_ environment: Environment) throws -> DepotEngine {
    try DepotEngine(opening: store, environment: environment).equipped(with: .all)
  }

  func respond(to request: Request) throws -> Response? {
    let screen = ConsoleScreen(console: self, depot: try depot(environment), request: request)
    switch (request.method, request.page) {
    case ("GET", ""): return try screen.overview()
    case ("POST", ""): return try screen.startImport()
    case ("GET", "strip"): return try Response(screen.strip(screen.depot.overview.status()))
    case ("GET", "review"): return try screen.review()
    case ("POST", "decide"): return try screen.decide()
    case ("GET", "reports"): return try screen.reports()
    case ("GET", "report"): return try screen.report()
    case ("GET", "photo"): return try screen.photo()
    case ("GET", "devices"): return try screen.devices()
    case ("POST", "invite"): return try screen.invite()
    case ("POST", "approve"), ("POST", "revoke"), ("POST", "cancel-invite"):
      return try screen.changeAccess()
    case ("GET", "work"): return try screen.work()
    case ("POST", "upload"): return try screen.upload()
    case ("GET", "downloads"): return try screen.downloads()
    case ("POST", "table"): return try screen.downloadTable()
    case ("POST", "evidence"): return try screen.downloadEvidence()
    default: return request.page.hasPrefix(ConsoleScreen.trialPrefix) ? try screen.trial() : nil
    }
  }

  func page(for error: SatchelError) -> HTML {
    Parts.page(
      "That did not work", side: "", menu: Self.menu, current: "", strip: "",
      body: #"\#(Parts.failure(error))<button data-back>Go back</button>"#)
  }
}
