import SatchelApp
import SatchelCore
import SatchelCrypto
import Synchronization

/// Lets in the person at this machine. It keeps out other accounts here, and other pages in the browser.
final class LoopbackDoor: Door {
  /// Cookies ignore ports, so the cookie is tied to a path that other local servers cannot guess.
  let folder: String
  let limits = ConnectionLimits(connections: 64, idleSeconds: 120, drainBytes: 0)

  private static let mostVisitors = 100

  /// Each browser that was let in has a cookie of its own.
  private let cookies = Mutex<[String]>([])
  private let nextKey: Mutex<String>
  private let pages: any Pages

  init(_ pages: any Pages) {
    let random = pages.environment.random
    folder = "/\(Hex.encode(random(12)))/"
    nextKey = Mutex(Hex.encode(random(16)))
    self.pages = pages
  }

  var key: String { nextKey.withLock { $0 } }

  var wordsForStrangers: String {
    tr("This address works only once. Start Satchel's screens again to get a new one.")
  }

  func intercept(_ request: Request, port: Int) -> Response? {
    let host = "127.0.0.1:\(port)"
    let isAddressed =
      request.headers["host"] == host && request.comes(from: "http://\(host)")
      && request.path.hasPrefix(folder)
    // The icon's file leads here, and a browser takes a file for another site.
    if isAddressed, request.isFromOwnPage || request.isNavigation, takeKey(from: request) {
      let cookie = visitor(of: request) ?? newVisitor()
      return Response(
        welcoming: request, to: folder + pages.firstPage(),
        cookie: "satchel=\(cookie); Path=\(folder)")
    }
    guard isAddressed, request.isFromOwnPage else {
      return Response(refusing: 403, tr("Open the address that Satchel gave when it started."))
    }
    return nil
  }

  func identified(_ request: Request) -> Request? {
    visitor(of: request).map { cookie in
      var known = request
      known.visitor = cookie
      return known
    }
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

  /// Comparing hashes tells nothing by its timing.
  private static func matches(_ given: String, _ secret: String) -> Bool {
    Digest(of: Bytes(given)) == Digest(of: Bytes(secret))
  }
}
