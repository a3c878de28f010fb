import SatchelCore
import SatchelCrypto
import SatchelHTML
import SatchelHTTP
import SatchelPlatform
import Synchronization

/// One side's pages.
protocol Pages: Sendable {
  var job: Job { get }
  /// Nil if there is no such page.
  func respond(to request: Request) throws -> Response?
  func page(for error: SatchelError) -> HTML
}

/// Serves the field app or the depot console to one browser on this machine.
package final class Screens {
  /// It works once, and gives the browser its cookie.
  package let url: String
  private let server: HTTPServer
  private let job: Job

  init(_ pages: any Pages, port: Int, random: RandomSource) throws {
    let gate = Gate(pages, random: random)
    server = try HTTPServer(at: Endpoint(loopbackPort: port), service: gate)
    job = pages.job
    url = "http://\(server.endpoint)\(gate.folder)?key=\(gate.key)"
  }

  /// Stops any sync or import cleanly first.
  package func stop() {
    job.cancel()
    server.stop()
  }
}

/// Keeps out other accounts on this machine, and other pages in the browser.
private final class Gate: Service {
  /// Cookies ignore ports, so the cookie is tied to a path that other local servers cannot guess.
  let folder: String
  let key: String
  let limits = ConnectionLimits(connections: 64, idleSeconds: 120, drainBytes: 0)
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
      return .answered(Response(refusing: 403, "Open the address that `satchel serve` printed."))
    }
    if (headers["cookie"] ?? "").split(separator: ";").contains(where: {
      Self.matches($0.trimmed, cookie)
    }) {
      return .admitted(
        maxBodyBytes: request.page == "upload" ? Limit.inputBytes.maximum : 4_000_000,
        into: .inMemory())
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
    switch request.page {
    case "style.css": return Response(PackageResources.style_css, type: "text/css; charset=utf-8")
    case "app.js": return Response(PackageResources.app_js, type: "text/javascript; charset=utf-8")
    case "job": return Response(json: pages.job.json)
    default: break
    }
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
        : Response(json: error.json, status: status)
    }
  }

  /// Comparing hashes tells nothing by its timing.
  private static func matches(_ given: String, _ secret: String) -> Bool {
    Digest(of: Bytes(given)) == Digest(of: Bytes(secret))
  }
}
