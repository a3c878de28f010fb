import SatchelCore
import SatchelDevice
import SatchelHTTP

/// Where a depot's sync routes are.
package struct DepotAddress: Sendable, CustomStringConvertible {
  package static let bundlesPath = "/v1/bundles"

  private let base: String
  private let authorities: Authorities

  /// Whether a person means an address, and not a folder.
  package static func isMeant(by text: String) -> Bool {
    text.prefix { $0 != "/" }.hasSuffix(":") && text.contains("://")
  }

  package init(_ url: String, authorities: Authorities = .system) throws {
    guard HTTPClient.accepts(url), !url.contains(where: "?#".contains) else {
      throw SatchelError.invalid(
        tr("\(url) is not a depot's address."), hint: tr("Give it like https://depot.example.org."))
    }
    let trimmed = url.withoutEndingSlashes
    base =
      trimmed.hasSuffix(Self.bundlesPath)
      ? String(trimmed.dropLast(Self.bundlesPath.count)) : trimmed
    self.authorities = authorities
  }

  /// Without any password in it.
  package var description: String {
    let parts = base.split(separator: "/", maxSplits: 3, omittingEmptySubsequences: false)
    return parts.enumerated().map { $0 == 2 ? $1.split(separator: "@").last ?? $1 : $1 }.joined(
      separator: "/")
  }

  package func link() throws -> some DepotLink {
    Link(
      address: self,
      client: try HTTPClient(url: base + Self.bundlesPath, authorities: authorities))
  }
}

/// Posts bundles, and sorts failures by whether trying again can help.
private struct Link: DepotLink {
  let address: DepotAddress
  let client: HTTPClient

  func exchange(_ bundle: any SharedSource, receipt: ByteSink, progress: (Int) throws -> Void)
    throws
  {
    do {
      let reply = try client.post(bundle, to: receipt, progress: progress)
      if reply.status != 200 { throw failure(for: reply) }
    } catch let failure as HTTPClient.Failure {
      let cause = "\(address): \(failure.detail)."
      switch failure.kind {
      case .unreachable: throw LinkFailure.offline(cause)
      case .interrupted: throw LinkFailure.temporary(cause)
      case .noTLS:
        throw LinkFailure.temporary(
          tr("\(cause) The depot itself speaks plain HTTP, so check the address and its proxy."))
      case .untrusted:
        throw LinkFailure.permanent(
          SatchelError(
            .syncFailed, cause,
            remedy: .trustDepotsAuthority
          ))
      }
    }
  }

  private func failure(for reply: HTTPClient.Reply) -> LinkFailure {
    guard reply.status != 407 else {
      return .permanent(
        SatchelError(
          .syncFailed, tr("The proxy asks for a name and password (HTTP status 407)."),
          remedy: .giveProxyPassword
        ))
    }
    let said = (try? JSONValue(parsing: reply.complaint))?["error"]
    func words(_ key: String) -> String? { said?[key]?.string?.abridged(to: 500) }
    let cause =
      words("message").map { tr("The depot says: \($0)") }
      ?? tr("\(address) answered with HTTP status \(reply.status).")
    if reply.isWorthRetrying {
      return .temporary(cause, retryAfter: reply.retryAfter)
    }
    let hint =
      reply.redirect.map {
        tr(
          "It points to \($0.abridged(to: 200)). Use that address if it is the depot's, or sign in to the network."
        )
      }
      ?? tr("Check the address, and ask the depot. A stick works all the same.")
    let error = SatchelError(
      words("code").map(ErrorCode.init) ?? .syncFailed, cause, hint: words("hint") ?? hint)
    return reply.status == 413 ? .tooLarge(error) : .permanent(error)
  }
}
