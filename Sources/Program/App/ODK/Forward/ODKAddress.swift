import SatchelCore
import SatchelCrypto
import SatchelHTTP
import SatchelPlatform
import SatchelProcess

/// The address of an ODK server. It holds a token, so only its host is ever shown.
package struct ODKAddress: Sendable, CustomStringConvertible {
  let authorities: Authorities
  private let base: String

  package init(_ url: String, authorities: Authorities = .system) throws {
    guard HTTPClient.accepts(url), !url.contains(where: "?#".contains) else {
      throw SatchelError.invalid(
        tr("That is not the address of an ODK server."),
        hint:
          tr(
            "Give it like https://HOST/v1/key/TOKEN/projects/N for Central, or https://HOST/collector/TOKEN for Kobo."
          )
      )
    }
    let trimmed = url.withoutEndingSlashes
    base =
      trimmed.hasSuffix("/submission") ? String(trimmed.dropLast("/submission".count)) : trimmed
    self.authorities = authorities
  }

  var isKobo: Bool { steps.dropLast().last == "collector" }

  var submissionURL: String { base + "/submission" }

  /// What has been sent is remembered under this. Two accounts at Kobo differ only in their tokens.
  var hash: Digest { Digest(of: Bytes(base)) }

  package var description: String { String(steps[0].split(separator: "@").last ?? "") }

  /// Whether the token and the reports would cross a network with no encryption.
  package var isExposed: Bool {
    let host = Endpoint(description)?.host ?? description
    return base.lowercased().hasPrefix("http:") && !Loopback.includes(host)
  }

  package func refuseIfExposed() throws {
    guard isExposed else { return }
    throw SatchelError(
      .inputInvalid,
      tr(
        "With http, anyone on the way to \(self) could read the token and the reports. Nothing was sent."
      ),
      remedy: .useHTTPS)
  }

  /// The host with any name and password, and then each step of the path.
  private var steps: [String] { base.split(separator: "/").dropFirst().map(String.init) }

  /// A server's own words can quote the address.
  func withoutSecrets(_ text: String) -> String {
    let password = steps[0].split(separator: "@").dropLast().flatMap {
      $0.split(separator: ":").dropFirst()
    }
    let tokens = zip(steps, steps.dropFirst()).filter {
      ["key", "collector"].contains($0) || $1.count >= 16
    }.map(\.1)
    let spellings = (tokens + password.map(String.init)).flatMap { secret in
      [secret, URLCoding.decode(Bytes(secret)), URLCoding.encode(secret)]
    }
    return spellings.reduce(text) { $1.isEmpty ? $0 : $0.replacing($1, with: "…") }
  }
}
