import SatchelCore
import SatchelCrypto

/// The 80 bits that open an invite, passed on by voice or paper: `7K3M-Q9TD-2XWB-HN4R`.
package struct InviteCode: Equatable, Sendable, CustomStringConvertible {
  package let description: String

  package init(random: RandomSource) {
    description = Crockford.text(of: regroup(random(10), from: 8, to: 5))
  }

  /// Forgives letter case, spaces, dashes and look-alikes.
  package init(typed: String) throws {
    guard let values = Crockford.values(typed: typed), values.count == 16 else {
      throw SatchelError(
        .codeIncorrect, tr("That is not an invite code."),
        hint:
          tr(
            "A code is four groups of four letters and digits, like 7K3M-Q9TD-2XWB-HN4R. It never has a U."
          )
      )
    }
    description = Crockford.text(of: values)
  }

  package var lock: AgeLock { .passphrase(description, workFactor: 15) }
  package var key: AgeKey { .passphrase(description) }

}
