import SatchelCore
import SatchelDepot
import SatchelHTTP
import SatchelPlatform
import SatchelStamps

/// A time-stamp authority that is reached over HTTP.
package struct StampServer {
  private let client: HTTPClient

  package init(_ url: String, authorities: Authorities) throws {
    guard HTTPClient.accepts(url) else {
      throw SatchelError.invalid(
        tr("That is not the address of a time-stamp authority."),
        hint: tr("Give one that begins with http:// or https://."))
    }
    client = try HTTPClient(
      url: url, authorities: authorities, headers: ["Content-Type: application/timestamp-query"])
  }

  package func stamp(_ book: StampBook, _ environment: Environment) throws -> StampBook.Kept {
    let answer = try reply(to: book.request().bytes, environment)
    return try locatingErrors(in: tr("The authority's answer")) { try book.keep(reply: answer) }
  }

  private func reply(to request: Bytes, _ environment: Environment) throws -> Bytes {
    let hint = tr("Check the address and try again, or carry a request to it as a file.")
    var body = Bytes()
    do {
      let reply = try client.post(MemorySource(request)) { piece in
        body += piece
        try Limit.stampBytes.check(body.count)
      } progress: { _ in
        try environment.stopIfCancelled()
      }
      guard reply.status == 200 else {
        throw SatchelError(
          .syncFailed, tr("The authority answered with HTTP status \(reply.status)."), hint: hint)
      }
    } catch let failure as HTTPClient.Failure {
      throw SatchelError(
        failure.kind == .unreachable ? .syncOffline : .syncFailed,
        tr("The authority did not answer: \(failure.detail)."),
        remedy: failure.kind == .untrusted ? .trustServersAuthority : .advice(hint))
    }
    return body
  }
}
