import SatchelApp
import SatchelCore
import SatchelPlatform
import Synchronization

/// Takes the requests that come through a door to the pages.
final class Gate: Service {
  static let maxFormBytes = 4_000_000

  private let door: any Door
  private let pages: any Pages
  private let hasClosed = Atomic(false)

  init(_ pages: any Pages, behind door: any Door) {
    self.door = door
    self.pages = pages
  }

  var limits: ConnectionLimits { door.limits }
  var isClosed: Bool { hasClosed.load(ordering: .relaxed) }

  func admit(_ request: Request, port: Int) -> Admission {
    let answer = speaking(to: request) { () -> Response? in
      do {
        return try door.intercept(request, port: port) ?? letting(request) { _ in nil }
      } catch {
        // Its words name files, and are for the machine's keeper alone.
        pages.log(Warning(SatchelError(error)))
        return Response(refusing: 503, tr("Satchel cannot let anybody in just now."))
      }
    }
    return answer.map(Admission.answered)
      ?? .admitted(maxBodyBytes: Self.maxBodyBytes(of: request), into: pages.makeSpool())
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

  /// It asks again who it is from, since a body can take long to come.
  func respond(to request: Request) -> Response {
    speaking(to: request) { try? letting(request, answer) } ?? Response(refusing: 503, "")
  }

  private func letting(_ request: Request, _ body: (Request) throws -> Response?) throws
    -> Response?
  {
    guard let known = try door.identified(request) else {
      return Response(refusing: 403, door.wordsForStrangers)
    }
    do {
      if Assets.response(for: known.page) == nil { try pages.authorise(known) }
    } catch {
      return failure(
        SatchelError(error), of: known, status: SatchelError(error).code == .notFound ? 404 : 403)
    }
    do { return try body(known) } catch {
      return failure(
        SatchelError(error), of: known, status: SatchelError(error).code == .notFound ? 404 : 422)
    }
  }

  private func failure(_ error: SatchelError, of request: Request, status: Int) -> Response {
    request.headers["x-satchel"] == nil
      ? Response(
        pages.frame.page(for: error, menu: pages.menu(for: request), request), status: status)
      : Response(json: error.forScreens.json, status: status)
  }

  private func answer(_ given: Request) throws -> Response {
    if let asset = Assets.response(for: given.page) { return asset }
    var request = given
    try request.readForm()
    switch (request.method, request.page) {
    case (_, "job"):
      return Response(
        json: pages.job.json { pages.allows("GET", $0 == "./" ? "" : $0, to: request) })
    case ("POST", "choose-language"): return pages.frame.languages.choose(request)
    case ("POST", "eject"): return try pages.sticks.eject(request, as: pages.job)
    case ("POST", "close") where pages.frame.offersToClose(to: request): return try close(request)
    default:
      guard let response = try pages.respond(to: request) else { throw SatchelError.noSuchPage }
      return response
    }
  }

  private func close(_ request: Request) throws -> Response {
    try pages.job.refuseIfRunning()
    hasClosed.store(true, ordering: .relaxed)
    let body: HTML = "<p>\(tr("You can close this window. The icon starts it again."))</p>"
    return Response(pages.frame.page(tr("Satchel is closed"), body: body, for: request))
  }

  private func speaking<Value>(to request: Request, _ body: () -> Value) -> Value {
    let reader = Reader(
      pages.frame.languages.language(for: request), zoneOffset: pages.environment.zoneOffset)
    return Reader.$current.withValue(reader, operation: body)
  }

  private static func maxBodyBytes(of request: Request) -> Int {
    request.page.hasSuffix("upload") ? Limit.inputBytes.maximum : maxFormBytes
  }
}

extension SatchelError {
  static var noSuchPage: Self {
    Self(.notFound, tr("There is no such page."), hint: tr("Use the menu above."))
  }
}
