import SatchelApp
import SatchelCore
import SatchelDepot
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
    case ("GET", "strip"): return try Response(screen.strip(screen.depot.status()))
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
    default: return nil
    }
  }

  func page(for error: SatchelError) -> HTML {
    Parts.page(
      "That did not work", side: "", menu: Self.menu, current: "", strip: "",
      body: #"\#(Parts.failure(error))<button data-back>Go back</button>"#)
  }
}

/// One request to the console: its frame, and importing.
struct ConsoleScreen {
  let console: Console
  let depot: DepotEngine
  let request: Request

  func show(_ title: String, _ body: HTML...) throws -> Response {
    Response(
      Parts.page(
        title, side: "depot", menu: Console.menu,
        current: request.page.isEmpty ? "./" : request.page, strip: strip(try depot.status()),
        body: "\(body)"))
  }

  func strip(_ status: DepotStatus) -> HTML {
    """
    <b><bdi>\(depot.name)</bdi></b> · \(status.reports.counted("report")) · <a href="review">\((status.awaitingDecision + status.waiting.count).grouped) to decide</a>
    · <a href="devices">\(status.quietDevices.count.grouped) quiet</a> · <a href="reports?missing=1">\(status.missingPhotoCount.counted("photo")) missing</a>
    """
  }

  func overview() throws -> Response {
    let buttons: HTML =
      #"<button class="primary">Import</button><button name="news" value="1">Only write receipts</button>"#
    return try show(
      "Import", console.sticks.chooser(allowingSeveral: true, buttons: buttons),
      #"<div id="job">\#(console.job.html)</div>"#, "\(Parts.warnings(depot.status().warnings))")
  }

  func startImport() throws -> Response {
    let sticks = try console.sticks.chosen(in: request)
    let console = console
    let isOnlyNews = request["news"] != nil
    let hasStarted = console.job.start(console.environment) { environment in
      let depot = try console.depot(environment)
      guard isOnlyNews else { return Self.describe(try depot.importBundles(under: sticks)) }
      let written = try sticks.map { try depot.writeReceipts(to: $0) }
      let warnings = written.flatMap(\.warnings)
      let text = "Wrote \(written.flatMap(\.receipts).count.counted("receipt"))."
      return "\(Parts.stickOutcome(nil, text, warnings: warnings))\(Parts.warnings(warnings))"
    }
    guard hasStarted else {
      throw SatchelError(
        .wrongState, "An import is already running.",
        hint: "Wait for it to end, then press the button again.")
    }
    return Response(redirect: "./")
  }

  static func describe(_ result: ImportResult) -> HTML {
    let rows = result.files.map { file -> [HTML] in
      let tally = file.tally
      let status: HTML =
        "\(Parts.badge(file.status.rawValue, kind: file.problem == nil ? "good" : "bad")) \(file.problem.map { "\($0.message) \($0.hint)" } ?? "")"
      return ["<bdi>\(file.medium.name)</bdi>", "<bdi>\(file.account ?? file.path.name)</bdi>"]
        + [tally.accepted, tally.conflicts, tally.rejected, tally.duplicates, tally.photosStored]
        .map { "\($0.grouped)" as HTML } + [status]
    }
    let text = "\(result.tally.phrase) Wrote \(result.receipts.count.counted("receipt"))."
    let review: HTML = #"<p><a class="button" href="review">Review what waits</a></p>"#
    return """
      \(Parts.stickOutcome(problem(with: result), text, warnings: result.warnings))\(if: result.tally.awaitingDecision > 0, review)
      \(Parts.warnings(result.warnings))\(Parts.table(["Stick", "From", "Accepted", "Conflicts", "Rejected", "Repeats", "Photos", "File"], rows, whenEmpty: "No bundles were found."))
      """
  }

  /// What stands in place of "Done", if anything was not simply accepted.
  static func problem(with result: ImportResult) -> String? {
    let tally = result.tally
    let counts = [
      (tally.conflicts, "conflict"), (tally.rejected, "rejection"),
      (result.files.count { $0.status == .refused }, "refused file"),
      (result.files.count { $0.status == .partial }, "damaged file"),
    ]
    let parts = counts.filter { $0.0 > 0 }.map { $0.counted($1) }
    if result.files.isEmpty { return "There was nothing to import." }
    return parts.isEmpty ? nil : "Imported, with \(parts.joined(separator: ", "))."
  }
}
