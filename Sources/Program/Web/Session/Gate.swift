import SatchelApp
import SatchelCore
import SatchelCrypto
import SatchelPlatform
import Synchronization

/// Keeps out other accounts on this machine, and other pages in the browser.
final class Gate: Service {
  /// Cookies ignore ports, so the cookie is tied to a path that other local servers cannot guess.
  let folder: String
  let limits = ConnectionLimits(connections: 64, idleSeconds: 120, drainBytes: 0)

  private static let maxFormBytes = 4_000_000
  private static let mostVisitors = 100

  /// Each browser that was let in has a cookie of its own.
  private let cookies = Mutex<[String]>([])
  private let nextKey: Mutex<String>
  private let hasClosed = Atomic(false)
  private let pages: any Pages

  init(_ pages: any Pages) {
    let random = pages.environment.random
    folder = "/\(Hex.encode(random(12)))/"
    nextKey = Mutex(Hex.encode(random(16)))
    self.pages = pages
  }

  var key: String { nextKey.withLock { $0 } }
  var isClosed: Bool { hasClosed.load(ordering: .relaxed) }

  func admit(_ request: Request, port: Int) -> Admission {
    let headers = request.headers
    let host = "127.0.0.1:\(port)"
    let isOwnOrigin = headers["origin"].map { $0 == "http://\(host)" } ?? (request.method == "GET")
    let isFromOwnPage = ["same-origin", "none"].contains(headers["sec-fetch-site"] ?? "none")
    // The icon's file leads here, and a browser takes a file for another site.
    let mayEnter =
      isFromOwnPage || (request.method == "GET" && headers["sec-fetch-dest"] == "document")
    let isAddressed =
      headers["host"] == host && isOwnOrigin && request.path.hasPrefix(folder)
      && ["GET", "POST"].contains(request.method)
    if isAddressed, mayEnter, takeKey(from: request) {
      return .answered(welcome(request, isFromOwnPage: isFromOwnPage))
    }
    guard isAddressed, isFromOwnPage else {
      return refusal(of: request) { tr("Open the address that Satchel gave when it started.") }
    }
    guard visitor(of: request) != nil else {
      return refusal(of: request) {
        tr("This address works only once. Start Satchel's screens again to get a new one.")
      }
    }
    return .admitted(maxBodyBytes: Self.maxBodyBytes(of: request), into: Spool.inMemory())
  }

  private func welcome(_ request: Request, isFromOwnPage: Bool) -> Response {
    let first = folder + pages.firstPage()
    // After a redirect the visit would still be from another site, and so have no cookie.
    let onward: HTML = #"<!DOCTYPE html><meta http-equiv="refresh" content="0; url=\#(first)">"#
    var response = isFromOwnPage ? Response(redirect: first) : Response(onward)
    let cookie = visitor(of: request) ?? newVisitor()
    response.headers["Set-Cookie"] = "satchel=\(cookie); Path=\(folder); HttpOnly; SameSite=Strict"
    return response
  }

  func refuse(_ request: Request, because error: SatchelError) -> Response {
    speaking(to: request) {
      Response(
        refusing: 413,
        tr(
          "That is more than the \(Self.maxBodyBytes(of: request).asByteSize) that can be sent here."
        ))
    }
  }

  func respond(to request: Request) -> Response {
    Assets.response(for: request.page)
      ?? speaking(to: request) {
        var request = request
        request.visitor = visitor(of: request) ?? ""
        do {
          try request.readForm()
          return try answer(request)
        } catch {
          let error = SatchelError(error)
          let status = error.code == .notFound ? 404 : 422
          return request.headers["x-satchel"] == nil
            ? Response(pages.frame.page(for: error, menu: pages.menu, request), status: status)
            : Response(json: error.forScreens.json, status: status)
        }
      }
  }

  private func answer(_ request: Request) throws -> Response {
    switch (request.method, request.page) {
    case (_, "job"): return Response(json: pages.job.json)
    case ("POST", "choose-language"): return pages.frame.languages.choose(request)
    case ("POST", "eject"): return try pages.sticks.eject(request, as: pages.job)
    case ("POST", "close") where pages.frame.isFromIcon: return try close(request)
    default:
      guard let response = try pages.respond(to: request) else {
        throw SatchelError(.notFound, tr("There is no such page."), hint: tr("Use the menu above."))
      }
      return response
    }
  }

  private func close(_ request: Request) throws -> Response {
    try pages.job.refuseIfRunning()
    hasClosed.store(true, ordering: .relaxed)
    let body: HTML = "<p>\(tr("You can close this window. The icon starts it again."))</p>"
    return Response(pages.frame.page(tr("Satchel is closed"), body: body, for: request))
  }

  private func visitor(of request: Request) -> String? {
    let given = request.cookies(named: "satchel")
    return cookies.withLock { known in
      known.first { cookie in given.contains { Self.matches($0, cookie) } }
    }
  }

  private func newVisitor() -> String {
    let cookie = Hex.encode(pages.environment.random(16))
    cookies.withLock { $0 = ($0 + [cookie]).suffix(Self.mostVisitors) }
    return cookie
  }

  /// Whether the request has the key, which is then used up.
  private func takeKey(from request: Request) -> Bool {
    nextKey.withLock { key in
      guard let given = request["key"], Self.matches(given, key) else { return false }
      key = Hex.encode(pages.environment.random(16))
      return true
    }
  }

  private func refusal(of request: Request, saying words: () -> String) -> Admission {
    .answered(Response(refusing: 403, speaking(to: request, words)))
  }

  private func speaking<Value>(to request: Request, _ body: () -> Value) -> Value {
    let reader = Reader(
      pages.frame.languages.language(for: request), zoneOffset: pages.environment.zoneOffset)
    return Reader.$current.withValue(reader, operation: body)
  }

  private static func maxBodyBytes(of request: Request) -> Int {
    request.page.hasSuffix("upload") ? Limit.inputBytes.maximum : maxFormBytes
  }

  /// Comparing hashes tells nothing by its timing.
  private static func matches(_ given: String, _ secret: String) -> Bool {
    Digest(of: Bytes(given)) == Digest(of: Bytes(secret))
  }
}
