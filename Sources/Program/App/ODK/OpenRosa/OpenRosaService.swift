import SatchelCore
import SatchelDevice
import SatchelPlatform
import Synchronization

/// The routes that phones use, all under `/key/TOKEN/` (P1).
///
/// A body is on disk before its request takes a turn at the store, so memory does not grow with the
/// phones, and a slow one holds up no other.
final class OpenRosaService: Service {
  let limits = ConnectionLimits(
    connections: 128, idleSeconds: 120, drainBytes: Limit.transferBytes.maximum)

  private let open: PhoneServer.Opener
  private let log: @Sendable (Warning) -> Void
  private let shelf = FormShelf()
  /// Held while an XML is in memory.
  private let turn = Mutex(())

  private struct Address {
    let token: String
    /// What follows the token.
    let steps: [Substring]

    init?(_ path: String) {
      let all = path.split(separator: "/", maxSplits: 4)
      guard all.count > 2, all[0] == "key" else { return nil }
      token = String(all[1])
      steps = Array(all.dropFirst(2))
    }
  }

  init(open: @escaping PhoneServer.Opener, log: @escaping @Sendable (Warning) -> Void) {
    self.open = open
    self.log = log
  }

  func admit(_ request: Request, port: Int) -> Admission {
    do {
      let (device, _, address) = try caller(of: request)
      switch (request.method, address.steps == ["submission"]) {
      case ("POST", true):
        return .admitted(
          maxBodyBytes: Limit.transferBytes.maximum, into: try device.phoneSpools.make())
      case ("HEAD", true), ("GET", true): return .answered(Response(openRosa: "", status: 204))
      case ("HEAD", false), ("GET", false):
        return .answered(try forms(at: address, for: request, on: device))
      default:
        return .answered(
          Response(telling: "This address does not take \(request.method).", status: 405))
      }
    } catch { return .answered(refuse(request, because: SatchelError(error))) }
  }

  func respond(to request: Request) -> Response {
    do {
      let post = try SubmissionPost(
        request.body, contentType: request.headers["content-type"] ?? "")
      let taken = try turn.withLock { _ in
        // Its phone may have been revoked while it was arriving.
        let (device, phone, _) = try caller(of: request)
        var submission = try post.submission()
        submission.phone = phone
        return try device.submissions.receive(submission)
      }
      let lacking = taken.change == .unfinished ? [] : taken.record.lacking
      let lack =
        lacking.isEmpty
        ? ""
        : " These files are absent, empty or cut off: \(lacking.joined(separator: ", ")). Tell your team leader."
      return Response(telling: Self.message(after: taken.change) + lack, status: 201)
    } catch let error as SatchelError where error.code == .reportErased {
      // A phone would send it again for ever if it were refused.
      return Response(telling: error.message.followed(by: error.hint), status: 202)
    } catch { return refuse(request, because: SatchelError(error)) }
  }

  func refuse(_ request: Request, because error: SatchelError) -> Response {
    // Never 401, which would have the phone ask for a password.
    let statuses: [ErrorCode: Int] = [
      .inputInvalid: 400, .tokenInvalid: 403, .accessRevoked: 403, .notFound: 404,
      .schemaUnsupported: 404,
      .limitExceeded: 413, .storeLocked: 503,
    ]
    if request.method == "POST", ![.tokenInvalid, .notFound].contains(error.code) {
      log(Warning(error.located(in: "A phone's submission was refused")))
    }
    let stays = request.method == "POST" ? " It is still on this phone." : ""
    if let status = statuses[error.code], !error.namesLocalFile {
      return Response(telling: "\(error.message)\(stays) Tell your team leader.", status: status)
    }
    // Any other failure is the laptop's own. Its words name files, and are for its keeper alone.
    if request.method != "POST" { log(Warning(error)) }
    let isFull = [.storageLow, .diskFull].contains(error.code)
    let cause = isFull ? "The laptop's disk is too full." : "The laptop cannot do this just now."
    return Response(telling: "\(cause)\(stays) Tell your team leader.", status: isFull ? 507 : 503)
  }

  private static func message(after change: Submissions.Taken.Change) -> String {
    switch change {
    case .signed: "The laptop has it. Keep it on this phone until the depot has confirmed it."
    case .unfinished: "The laptop has this part of it."
    case .nothing: "The laptop already has it."
    }
  }

  private func caller(of request: Request) throws -> (DeviceEngine, Phone, Address) {
    guard let address = Address(request.path) else { throw Self.noSuchAddress }
    guard let device = try open() else {
      throw SatchelError(.storeLocked, "The laptop is locked.", hint: "Unlock the field app.")
    }
    guard let phone = try device.phones.phone(withToken: address.token) else {
      throw SatchelError(
        .tokenInvalid, "The laptop does not know this phone's code, or has revoked it.",
        hint: "Get a new code.")
    }
    return (device, phone, address)
  }

  private func forms(at address: Address, for request: Request, on device: DeviceEngine) throws
    -> Response
  {
    guard let host = request.headers["host"] else {
      throw SatchelError.invalid("The request names no host.")
    }
    let base = "http://\(host)/key/\(address.token)"
    let steps = address.steps
    if steps == ["formList"] {
      return try shelf.list(only: request["formID"], under: base, from: device.formOffers)
    }
    if steps.count == 2, steps[0] == "integrity" {
      let names = (request["id"] ?? "").split(separator: ",").map(String.init)
      return try shelf.integrity(of: names, in: String(steps[1]), from: device.formOffers)
    }
    guard steps.count == 3, steps[0] == "forms", let hash = Digest(hex: String(steps[1])),
      let item = try shelf.item(
        String(steps[2]), ofForm: hash, under: base, from: device.formOffers,
        through: device.phoneSpools)
    else { throw Self.noSuchAddress }
    return item
  }

  private static let noSuchAddress = SatchelError(
    .notFound, "The laptop has nothing at this address.", hint: "Set the phone up by its code.")
}
