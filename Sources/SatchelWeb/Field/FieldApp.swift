import SatchelApp
import SatchelCore
import SatchelDevice
import SatchelStorage
import Synchronization

extension Screens {
  /// The inspector's screens. With no `keyStorage`, a locked store opens on the unlock screen.
  package static func field(
    store: Path, keyStorage: (any KeyStorage)?, sticksIn media: Path?, port: Int,
    environment: Environment = Environment()
  ) throws -> Screens {
    let app = FieldApp(
      store: store, sticks: Sticks(parent: media, files: environment.files),
      environment: environment)
    do { try app.unlock(with: keyStorage) } catch let error as SatchelError
      where error.code == .storeLocked
    {}
    return try Screens(app, port: port, random: environment.random)
  }
}

final class FieldApp: Pages {
  let job = Job()
  let sticks: Sticks
  let environment: Environment
  /// Of the forms' labels.
  let language = Mutex<String?>(nil)
  private let store: Path
  private let opener = Mutex<DeviceEngine.Opener?>(nil)

  init(store: Path, sticks: Sticks, environment: Environment) {
    (self.store, self.sticks, self.environment) = (store, sticks, environment)
  }

  func unlock(with keyStorage: (any KeyStorage)?) throws {
    let device = try DeviceEngine(opening: store, environment: environment) { keyStorage }
    opener.withLock { $0 = device.opener }
    try pickUpReceipts()
  }

  /// Each request and job has its own connection, so none blocks another.
  func device(_ environment: Environment? = nil) throws -> DeviceEngine? {
    try opener.withLock { $0 }?(environment ?? self.environment).fullyEquipped()
  }

  func respond(to request: Request) throws -> Response? {
    guard let device = try device() else { return try locked(request) }
    let screen = FieldScreen(app: self, device: device, request: request)
    switch (request.method, request.page) {
    case ("GET", ""): return try screen.assignments()
    case ("GET", "reports"): return try screen.reports()
    case ("GET", "team"): return try screen.team()
    case ("GET", "sync"):
      return try screen.show(
        "Sync",
        sticks.chooser(
          allowingSeveral: false, buttons: #"<button class="primary">Sync now</button>"#),
        #"<div id="job">\#(job.html)</div>"#)
    case ("POST", "sync"): return try sync(request)
    case ("POST", "pickup"):
      try pickUpReceipts()
      return Response(json: job.json)
    case ("GET", "strip"): return try Response(screen.strip())
    case ("GET", "report"): return try screen.report()
    case ("GET", "photo"): return try screen.photo()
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

  private func sync(_ request: Request) throws -> Response {
    let stick = try sticks.chosen(in: request)[0]
    let hasStarted = try job.start(environment) { [self] environment in
      guard let device = try device(environment) else { return nil }
      let received = try device.receive(from: [stick])
      let sent = try device.export(to: stick)
      let words =
        sent.operations + sent.photos == 0
        ? "There was nothing new to send."
        : "Wrote \(sent.operations.counted("change")) and \(sent.photos.counted("photo"))."
      let left: HTML = Parts.notice("\(sent.remaining.counted("report")) did not go.", kind: "warn")
      return
        "\(Parts.notice("✓ Done. \(stick.name) is safe to unplug.", "\(words) Synced \(environment.now().readable).", kind: "good"))\(if: sent.remaining > 0, left)\(Parts.warnings(sent.warnings))\(Self.describe(received))"
    }
    guard hasStarted else {
      throw SatchelError(
        .wrongState, "A sync is already running.",
        hint: "Wait for it to end, then press the button again.")
    }
    return Response(redirect: "sync")
  }

  private func pickUpReceipts() throws {
    guard case let present = sticks.all, !present.isEmpty else { return }
    try job.start(environment) { [self] environment in
      // Nobody asked for this, so it speaks only when it has news.
      guard let result = try? device(environment)?.receive(from: present), result.applied > 0 else {
        return nil
      }
      return Self.describe(result)
    }
  }

  private static func describe(_ result: ReceiveResult) -> HTML {
    let needed = result.counts[.conflict] + result.counts[.rejected]
    let news = Parts.notice(
      "A receipt has come from the depot.",
      "\(result.counts[.synced].grouped) confirmed, \(result.counts[.pending].grouped) pending, \(needed.grouped) for you to look at.",
      kind: "good")
    return
      "\(if: result.applied > 0, news)\(Parts.warnings(result.warnings + result.refused.map { Warning($0.error.located(in: $0.path.name)) }))"
  }
}
