import SatchelCore
import SatchelPlatform

/// A key's fingerprint, as OpenSSH prints it.
package enum Fingerprint {
  private static let prefix = "SHA256:"

  package static func text(of hash: Digest) -> String {
    prefix + Base64.encode(hash.bytes, padded: false)
  }

  /// Nil if it is none. Spaces are forgiven, and so is leaving out `SHA256:`.
  package static func hash(typed: String) -> Digest? {
    let text = typed.filter { !$0.isWhitespace }
    let digits = text.dropFirst(text.uppercased().hasPrefix(prefix) ? prefix.count : 0)
    return Base64.decode(Bytes(digits.utf8), padded: false).flatMap(Digest.init(bytes:))
  }

  package static func text(typed: String) -> String? { hash(typed: typed).map(text(of:)) }
}
