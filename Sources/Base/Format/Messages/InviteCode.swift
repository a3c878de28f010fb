import SatchelCore
import SatchelCrypto

/// The 80 bits that open an invite, passed on by voice or paper: `7K3M-Q9TD-2XWB-HN4R`.
package struct InviteCode: Equatable, Sendable, CustomStringConvertible {
  /// Crockford's base32, which leaves out I, L, O and U.
  private static let alphabet = "0123456789ABCDEFGHJKMNPQRSTVWXYZ".map { $0 }

  package let description: String

  package init(random: RandomSource) {
    description = Self.grouped(regroup(random(10), from: 8, to: 5).map { Self.alphabet[Int($0)] })
  }

  /// Forgives letter case, spaces, dashes and look-alikes.
  package init(typed: String) throws {
    let lookAlikes: [Character: Character] = ["O": "0", "I": "1", "L": "1"]
    let symbols = typed.withPlainDigits.uppercased().filter { $0.isLetter || $0.isNumber }.map {
      lookAlikes[$0] ?? $0
    }
    guard symbols.count == 16, symbols.allSatisfy(Self.alphabet.contains) else {
      throw SatchelError(
        .codeIncorrect, tr("That is not an invite code."),
        hint:
          tr(
            "A code is four groups of four letters and digits, like 7K3M-Q9TD-2XWB-HN4R. It never has a U."
          )
      )
    }
    description = Self.grouped(symbols)
  }

  package var lock: AgeLock { .passphrase(description, workFactor: 15) }
  package var key: AgeKey { .passphrase(description) }

  private static func grouped(_ symbols: [Character]) -> String {
    stride(from: 0, to: 16, by: 4).map { String(symbols[$0..<$0 + 4]) }.joined(separator: "-")
  }
}
