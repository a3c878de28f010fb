import SatchelCore
import SatchelDevice
import SatchelHTTP
import SatchelPlatform
import SatchelXForms

/// Posts submissions to an OpenRosa server, as Collect would.
final class ODKServer {
  typealias File = (name: String, type: String, content: any ByteSource)

  /// The server will not take this submission, though it may take others.
  struct Refusal: Error {
    let status: Int
    let error: SatchelError

    /// Central's answer to a token that is good, but not for this form.
    var isOfForm: Bool { status == 401 }
  }

  static let mostFilesInPost = 100
  private static let usualPostBytes = 10_000_000

  private let address: ODKAddress
  private let client: HTTPClient
  private let boundary: String
  private let backoff: Backoff
  private let environment: Environment
  private var advertisedBytes: Int?

  init(_ address: ODKAddress, backoff: Backoff, _ environment: Environment) throws {
    self.address = address
    self.backoff = backoff
    self.environment = environment
    boundary = Hex.encode(environment.random(20))
    client = try HTTPClient(
      url: address.submissionURL, authorities: address.authorities,
      headers: [
        "Content-Type: multipart/form-data; boundary=\(boundary)", "\(OpenRosa.versionHeader): 1.0",
      ])
  }

  /// How much one POST may hold. Asking also shows that this is an OpenRosa server.
  func postBytes() throws -> Int {
    if let advertisedBytes { return advertisedBytes }
    let reply = try retrying(client.head)
    guard reply.status == 204 else { throw failure(for: reply) }
    let bytes =
      client.header(OpenRosa.lengthHeader).flatMap { Int(digits: $0.utf8) } ?? Self.usualPostBytes
    advertisedBytes = bytes
    return bytes
  }

  /// Throws `Refusal`, or a `SatchelError` after which nothing more should be sent.
  func post(_ xml: any ByteSource, with files: [File], isLast: Bool) throws {
    var pieces =
      part(OpenRosa.xmlPart, ("submission.xml", "text/xml", xml))
      + files.flatMap { part($0.name, $0) }
    // Not translated: the server reads it.
    let marker =
      "--\(boundary)\r\nContent-Disposition: form-data; name=\"\(OpenRosa.incompletePart)\"\r\n\r\nyes\r\n"
    pieces.append(MemorySource(Bytes("\(isLast ? "" : marker)--\(boundary)--\r\n")))

    let reply = try retrying {
      try client.post(
        JoinedSource(pieces), to: { _ in }, progress: { _ in try environment.stopIfCancelled() })
    }
    guard ![201, 202].contains(reply.status) else { return }
    guard (400..<500).contains(reply.status), reply.status != 407 else {
      throw failure(for: reply)
    }
    throw Refusal(
      status: reply.status,
      error: SatchelError(
        .notForwarded, words(of: reply),
        hint: Self.advice(on: reply.status)))
  }

  private static func advice(on status: Int) -> String {
    switch status {
    case 401: tr("Give this token access to the form.")
    case 403: tr("Check the token, and give it access to the form.")
    case 404:
      tr(
        "The server may lack this version of the form, or the submission that this one edits. Publish the form there."
      )
    case 409:
      tr(
        "The server may have other answers under this ID or a newer edit, or the form is closed. Look at it there."
      )
    case 410: tr("The server has a newer edit of it. Look at it there.")
    case 413: tr("Have the server's limit raised.")
    default: tr("Ask the server's keeper.")
    }
  }

  /// Names are escaped as browsers and Collect do it.
  private func part(_ name: String, _ file: File) -> [any ByteSource] {
    func quoted(_ text: String) -> String {
      text.unicodeScalars.map { $0 == "\"" || $0 < " " ? URLCoding.encode(String($0)) : String($0) }
        .joined()
    }
    let head =
      "--\(boundary)\r\nContent-Disposition: form-data; name=\"\(quoted(name))\"; filename=\"\(quoted(file.name))\"\r\nContent-Type: \(quoted(file.type))\r\n\r\n"
    return [MemorySource(Bytes(head)), file.content, MemorySource(Bytes("\r\n"))]
  }

  /// Tries again while the server is busy or out of reach. The same bytes twice do no harm.
  private func retrying(_ request: () throws -> HTTPClient.Reply) throws -> HTTPClient.Reply {
    func givingUp(_ cause: String) -> SatchelError {
      SatchelError(.syncFailed, cause, hint: tr("Forward again later. It goes on from here."))
    }
    return try backoff.retrying(environment, waitingAs: tr("Waiting for \(address)")) {
      do {
        let reply = try request()
        guard reply.isWorthRetrying else { return .done(reply) }
        return .tryAgain(givingUp(words(of: reply)), after: reply.retryAfter)
      } catch let failure as HTTPClient.Failure {
        let cause = "\(address): \(failure.detail)."
        guard failure.kind == .untrusted else { return .tryAgain(givingUp(cause)) }
        throw SatchelError(.syncFailed, cause, remedy: .trustServersAuthority)
      }
    }
  }

  private func failure(for reply: HTTPClient.Reply) -> SatchelError {
    let isDenied = [401, 403].contains(reply.status)
    return SatchelError(
      isDenied ? .tokenInvalid : .syncFailed, words(of: reply),
      hint: isDenied
        ? tr("Check the token in the address.")
        : tr(
          "That is not how an ODK server answers. Check the address, and that you are signed in to the network."
        )
    )
  }

  private func words(of reply: HTTPClient.Reply) -> String {
    let said =
      (try? XMLElement(parsing: reply.complaint))?.elements.first { $0.name == "message" }?.text
      ?? (try? JSONValue(parsing: reply.complaint)).flatMap {
        ($0["message"] ?? $0["detail"])?.string
      }
    let quote = said.map { tr("It says: \(address.withoutSecrets($0.trimmed).abridged(to: 500))") }
    return tr("\(address) answered with HTTP status \(reply.status).").followed(by: quote)
  }
}
