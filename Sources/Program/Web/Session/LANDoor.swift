import SatchelApp
import SatchelCore
import SatchelCrypto
import SatchelPlatform
import Synchronization

/// Lets in the browsers on the local network that have joined by a link (S1).
final class LANDoor: Door {
  private static let joining = "/join/"
  /// From one address, within a minute.
  private static let mostFailedJoins = 20
  /// The longest for which browsers keep a cookie.
  private static let cookieSeconds = 400 * 86_400

  var limits: ConnectionLimits {
    var limits = ConnectionLimits(connections: 256, idleSeconds: 60, drainBytes: Gate.maxFormBytes)
    limits.connectionsFromOne = 64
    return limits
  }

  /// Cookies ignore ports, and one box can serve several stores.
  private let cookieName: String
  private let staff: Staff
  private let now: @Sendable () -> Timestamp
  private let failedJoins = Mutex<(since: Int, counts: [String: Int])>((0, [:]))

  init(_ staff: Staff, of store: Path, _ environment: Environment) {
    cookieName = "__Host-satchel-\(Digest(of: Bytes(store.absolute.description)).short)"
    self.staff = staff
    now = environment.now
  }

  var wordsForStrangers: String {
    tr("This browser has not joined, or has been revoked. Ask for a new link.")
  }

  func intercept(_ request: Request, port: Int) throws -> Response? {
    let isJoining = request.method == "GET" && request.path.hasPrefix(Self.joining)
    let isOwn = request.isFromOwnPage || (isJoining && request.isNavigation)
    guard isOwn, request.comes(from: "https://\(request.headers["host"] ?? "")") else {
      return Response(refusing: 403, tr("Type this address into the browser, or use a bookmark."))
    }
    if isJoining { return try join(request) }
    return request.path == "/\(request.page)"
      ? nil : Response(refusing: 404, tr("There is no such page."))
  }

  func identified(_ request: Request) throws -> Request? {
    guard let cookie = request.cookies(named: cookieName).first,
      let colleague = try staff.colleague(withCookie: cookie)
    else { return nil }
    var known = request
    known.visitor = cookie
    known.colleague = colleague
    return known
  }

  private func join(_ request: Request) throws -> Response {
    guard failures(of: request.client, adding: 0) < Self.mostFailedJoins else {
      var response = Response(
        refusing: 429, tr("Too many wrong links have been tried. Wait for a minute."))
      response.headers["Retry-After"] = "60"
      return response
    }
    guard let cookie = try staff.join(by: String(request.path.dropFirst(Self.joining.count))) else {
      // People bookmark the link that they joined by.
      if try identified(request) != nil { return Response(redirect: "/") }
      _ = failures(of: request.client, adding: 1)
      return Response(
        refusing: 403, tr("This link has been used, or is more than a day old. Ask for a new one."))
    }
    return Response(
      welcoming: request, to: "/",
      cookie: "\(cookieName)=\(cookie); Path=/; Secure; Max-Age=\(Self.cookieSeconds)")
  }

  private func failures(of client: String, adding count: Int) -> Int {
    let time = now().millisecondsSince1970
    return failedJoins.withLock { failed in
      if abs(time - failed.since) >= 60_000 { failed = (time, [:]) }
      if count > 0 { failed.counts[client, default: 0] += count }
      return failed.counts[client] ?? 0
    }
  }
}
