import SatchelCore
import SatchelDepot
import SatchelPlatform
import SatchelSync
import Synchronization

/// The routes of Formats/openapi.yaml.
///
/// A body is on disk before its request takes a turn at the store, and a reply is on disk before it
/// is sent. So memory does not grow with the clients, and a slow one holds up no other.
final class SyncService: Service {

  private static let longestWait = Duration.seconds(30)

  let limits = ConnectionLimits(connections: 256, idleSeconds: 60, drainBytes: 64_000_000)
  private let reader: Mutex<DepotEngine>
  /// Files may have to wait for a long import of sticks, and reports need not wait with them.
  private let fileWriter: Mutex<DepotEngine>
  private let reportWriter: Mutex<DepotEngine>
  private let scratchFolder: Path
  private let takesTokens: Bool
  private let environment: Environment
  private let log: @Sendable (Warning) -> Void

  private enum Route {
    case bundles, reports, assignments
    case photos(report: String)

    init?(_ path: String) {
      let steps = path.split(separator: "/", omittingEmptySubsequences: false)
      switch path {
      case DepotAddress.bundlesPath: self = .bundles
      case "/v1/reports/sync": self = .reports
      case "/v1/assignments": self = .assignments
      case _ where steps.count == 5 && path.hasPrefix("/v1/reports/") && steps[4] == "photos":
        self = .photos(report: String(steps[3]))
      default: return nil
      }
    }

    var method: String { if case .assignments = self { "GET" } else { "POST" } }
  }

  init(
    store: Path, takingTokens: Bool, environment: Environment,
    log: @escaping @Sendable (Warning) -> Void
  ) throws {
    takesTokens = takingTokens
    self.environment = environment
    self.log = log
    reader = Mutex(try DepotEngine(opening: store, environment: environment))
    fileWriter = Mutex(try DepotEngine(opening: store, environment: environment))
    reportWriter = Mutex(try DepotEngine(opening: store, environment: environment))
    scratchFolder = reader.withLock { $0.scratch.path }
  }

  func admit(_ request: Request, port: Int) -> Admission {
    guard let route = Route(request.path), takesTokens || request.path == DepotAddress.bundlesPath
    else {
      return .answered(
        refuse(
          request,
          because: SatchelError(
            .notFound, "There is no such route.",
            hint: "Give Satchel the depot's address with no path.")))
    }
    guard request.method == route.method else {
      var response = Response(
        json: SatchelError(
          .usage, "This route takes only \(route.method).", hint: "See openapi.yaml."
        ).json, status: 405)
      response.headers["Allow"] = route.method
      return .answered(response)
    }
    do {
      let (limit, floor) = try reader.withLock {
        (try bodyLimit(of: route, request, $0), try $0.settings.current().storageFloorBytes)
      }
      return .admitted(maxBodyBytes: limit, into: makeSpool(keepingFree: floor))
    } catch { return .answered(refuse(request, because: SatchelError(error))) }
  }

  func respond(to request: Request) -> Response {
    do {
      switch Route(request.path) {
      case .bundles: return try answer(bundle: request)
      case .reports: return Response(try answer(reports: request), type: "application/json")
      case .photos(let report): return Response(json: try answer(photo: request, to: report))
      case .assignments, nil:
        return Response(try answer(assignments: request), type: "application/json")
      }
    } catch { return refuse(request, because: SatchelError(error)) }
  }

  func refuse(_ request: Request, because error: SatchelError) -> Response {
    let statuses: [ErrorCode: Int] = [
      .inputInvalid: 400, .fileDamaged: 400, .photoUnreadable: 400, .tokenInvalid: 401,
      .unknownDevice: 403,
      .accessRevoked: 403, .notFound: 404, .wrongState: 409, .limitExceeded: 413, .photoLimit: 413,
      .notForThisDepot: 422, .signatureInvalid: 422, .formatTooNew: 422,
    ]
    // Any other failure is the depot's own. Its words name files, and are for its keeper alone.
    guard let status = statuses[error.code],
      !error.namesLocalFile
    else {
      if error.code != .cancelled { log(Warning(error)) }
      let excuse = SatchelError(
        .depotUnavailable, "It cannot take this just now, and has confirmed nothing.",
        hint: "Try again later.")
      var response = Response(json: excuse.json, status: 503)
      response.headers["Retry-After"] = "10"
      return response
    }
    if error.code == .unknownDevice { log(Warning(error.located(in: "A bundle"))) }
    var response = Response(json: error.json, status: status)
    if status == 401 { response.headers["WWW-Authenticate"] = "Bearer" }
    return response
  }

  private func bodyLimit(of route: Route, _ request: Request, _ depot: DepotEngine) throws -> Int {
    // A bundle is signed, and needs no token.
    if case .bundles = route { return Limit.transferBytes.maximum }
    let account = try account(of: request, depot)
    switch route {
    case .reports: return Limit.requestBytes.maximum
    // Some way past the cap, so that the refusal can say how much of it is used.
    case .photos(let report):
      let leeway = 16_000_000
      let cap = try depot.uploads.photoCap(ofReport: report, for: account)
      return min(cap, Limit.photoBytes.maximum - leeway) + leeway
    default: return 0
    }
  }

  private func account(of request: Request, _ depot: DepotEngine) throws -> Account {
    let words = (request.headers["authorization"] ?? "").split(separator: " ")
    guard words.count == 2, words[0].lowercased() == "bearer",
      let account = try depot.tokens.account(withToken: String(words[1]))
    else {
      throw SatchelError(
        .tokenInvalid, "The token is missing, unknown or revoked.",
        hint:
          "Send `Authorization: Bearer TOKEN`, with a token that the depot has made for the account."
      )
    }
    return account
  }

  private func answer(bundle request: Request) throws -> Response {
    let (receipt, warnings) = try takingTurn(at: fileWriter) {
      try $0.importer.answer(request.body, through: makeSpool())
    }
    for warning in warnings { log(warning) }
    return Response(download: receipt, stem: "receipt", fileExtension: "receipt")
  }

  private func answer(reports request: Request) throws -> any SharedSource {
    try takingTurn(at: reportWriter) { depot in
      let account = try account(of: request, depot)
      let spool = makeSpool()
      for warning in try depot.keylessReports.submit(
        KeylessBatch(parsing: request.body.allBytes()), from: account, reply: spool)
      { log(warning) }
      return try spool.finish()
    }
  }

  private func answer(assignments request: Request) throws -> any SharedSource {
    try reader.withLock { depot in
      let spool = makeSpool()
      let page = try depot.assignmentPages.page(
        for: account(of: request, depot), since: request["since"])
      for warning in page.warnings { log(warning) }
      try spool.append(page.json.line)
      return try spool.finish()
    }
  }

  private func answer(photo request: Request, to report: String) throws -> JSONValue {
    let (photo, cursor) = try takingTurn(at: fileWriter) {
      try $0.uploads.add(Self.upload(in: request), toReport: report, from: account(of: request, $0))
    }
    return photo.json.adding(.record(["cursor": cursor]))
  }

  private static func upload(in request: Request) throws -> PhotoUpload {
    let parts = try FormPart.parts(
      of: request.body, contentType: request.headers["content-type"] ?? "")
    let files = parts.filter {
      !["field", "caption", "deviceId"].contains($0.name)
        && ($0.fileName != nil || $0.name == "photo")
    }
    guard files.count == 1 else {
      throw SatchelError.invalid(
        "The body holds \(files.count.counted("file")), not one.",
        hint: "Send one photo a request, in a part named photo.")
    }
    func text(_ name: String) throws -> String? {
      try parts.first { $0.name == name && $0.content.size > 0 }?.text
    }
    var upload = PhotoUpload(
      files[0].content, name: files[0].fileName.flatMap { $0.isEmpty ? nil : $0 } ?? "photo")
    upload.field = try text("field")
    upload.caption = try text("caption")
    upload.deviceID = try text("deviceId")
    return upload
  }

  /// A request that has waited too long is told to come back, before its client gives up on it.
  private func takingTurn<Value: Sendable>(
    at writer: borrowing Mutex<DepotEngine>, _ work: @Sendable (DepotEngine) throws -> Value
  ) throws
    -> Value
  {
    let deadline = ContinuousClock.now + Self.longestWait
    return try writer.withLock { depot in
      guard .now < deadline, !environment.isCancelled() else { throw SatchelError.busy }
      depot.setLockTimeout(deadline - .now)
      return try work(depot)
    }
  }

  /// Anyone can send a body, so bodies must not be able to fill the depot's disk.
  private func makeSpool(keepingFree floor: Int = 0) -> Spool {
    Spool(in: scratchFolder, environment, memoryBytes: 1 << 16, keepingFree: floor)
  }
}
