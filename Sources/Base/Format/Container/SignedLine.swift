import SatchelCore
import SatchelCrypto

/// An operation's line, exactly as it was signed, with its signature.
package struct SignedLine: Sendable {
  package let line: Bytes
  package let signature: Signature

  package init(line: Bytes, signature: Signature) {
    self.line = line
    self.signature = signature
  }
}
