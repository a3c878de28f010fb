import SatchelApp
import SatchelCore

/// A way into the screens, which tells who may come through.
protocol Door: Sendable {
  var limits: ConnectionLimits { get }

  /// The answer to a request that is not to reach the pages, such as one that joins. It goes by the head alone.
  func intercept(_ request: Request, port: Int) throws -> Response?
  /// The request, with who it is from. Nil if that browser is not let in.
  func identified(_ request: Request) throws -> Request?
  /// What such a browser is told.
  var wordsForStrangers: String { get }
}

extension Request {
  /// Whether no other site's page has made it.
  var isFromOwnPage: Bool { ["same-origin", "none"].contains(headers["sec-fetch-site"] ?? "none") }

  /// Whether a person has followed a link to it, from wherever.
  var isNavigation: Bool { method == "GET" && headers["sec-fetch-dest"] == "document" }

  func comes(from origin: String) -> Bool {
    ["GET", "POST"].contains(method)
      && (headers["origin"].map { $0 == origin } ?? (method == "GET"))
  }
}

extension Response {
  /// Gives a browser its cookie, and leads it to its first page.
  init(welcoming request: Request, to first: String, cookie: String) {
    // After a redirect the visit would still be from another site, and so have no cookie.
    let onward: HTML = #"<!DOCTYPE html><meta http-equiv="refresh" content="0; url=\#(first)">"#
    self = request.isFromOwnPage ? Response(redirect: first) : Response(onward)
    headers["Set-Cookie"] = "\(cookie); HttpOnly; SameSite=Strict"
  }
}
