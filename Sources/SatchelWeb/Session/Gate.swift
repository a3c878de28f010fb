import SatchelCore
import SatchelCrypto
import SatchelHTTP
import SatchelPlatform
import Synchronization

/// Keeps out other accounts on this machine, and other pages in the browser.
final class Gate: Service {
  /// Cookies ignore ports, so the cookie is tied to a path that other local servers cannot guess.
  let folder: String
  let key: String
  let limits = ConnectionLimits(connections: 64, idleSeconds: 120, drainBytes: 0)
  private static let maxFormBytes = 4_000_000
  private let cookie: String
  private let isKeyUsed = Atomic(false)
  private let pages: any Pages

  init(_ pages: any Pages, random: RandomSource) {
    folder = "/\(Hex.encode(random(12)))/"
    key = Hex.encode(random(16))
    cookie = "satchel=\(Hex.encode(random(16)))"
    self.pages = pages
  }

  func admit(_ request: Request, port: Int) -> Admission {
    let headers = request.headers
    let host = "127.0.0.1:\(port)"
    let isOwnOrigin = headers["origin"].map { $0 == "http://\(host)" } ?? (request.method == "GET")
    guard headers["host"] == host, isOwnOrigin,
      ["same-origin", "none"].contains(headers["sec-fetch-site"] ?? "none"),
      request.path.hasPrefix(folder), ["GET", "POST"].contains(request.method)
    else {
      return .answered(
        Response(refusing: 403, "Open the address that Satchel gave when it started."))
    }
    if (headers["cookie"] ?? "").split(separator: ";").contains(where: {
      Self.matches($0.trimmed, cookie)
    }) {
      return .admitted(
        maxBodyBytes: request.page.hasSuffix("upload")
          ? Limit.inputBytes.maximum : Self.maxFormBytes,
        into: Spool.inMemory())
    }
    guard Self.matches(request["key"] ?? "", key), !isKeyUsed.exchange(true, ordering: .relaxed)
    else {
      return .answered(
        Response(
          refusing: 403,
          "This address works only once. Start Satchel's screens again to get a new one."))
    }
    var response = Response(redirect: folder)
    response.headers["Set-Cookie"] = "\(cookie); Path=\(folder); HttpOnly; SameSite=Strict"
    return .answered(response)
  }

  func refuse(_ request: Request, because error: SatchelError) -> Response {
    Response(refusing: 413, error.message)
  }

  func respond(to request: Request) -> Response {
    var request = request
    if let asset = Assets.response(for: request.page) { return asset }
    if request.page == "job" { return Response(json: pages.job.json) }
    do {
      try request.readForm()
      guard let response = try pages.respond(to: request) else {
        throw SatchelError(.notFound, "There is no such page.", hint: "Use the menu above.")
      }
      return response
    } catch {
      let error = SatchelError(error)
      let status = error.code == .notFound ? 404 : 422
      return request.headers["x-satchel"] == nil
        ? Response(pages.page(for: error), status: status)
        : Response(json: error.forScreens.json, status: status)
    }
  }

  /// Comparing hashes tells nothing by its timing.
  private static func matches(_ given: String, _ secret: String) -> Bool {
    Digest(of: Bytes(given)) == Digest(of: Bytes(secret))
  }
}
