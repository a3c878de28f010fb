import SatchelCore

/// The one secret on a depot's recovery sheet: 135 random bits and a check character.
package struct RecoveryCode: Sendable, CustomStringConvertible {
  private static let secretLength = 27

  /// Five bits in each.
  private let values: Bytes

  package init(random: RandomSource) { values = random(Self.secretLength).map { $0 & 31 } }

  package init(typed: String) throws {
    guard let values = Crockford.values(typed: typed), values.count == Self.secretLength + 1,
      Self.check(of: values.dropLast()) == values.last
    else {
      throw SatchelError(
        .codeIncorrect, tr("That recovery code is mistyped."),
        hint: tr("It is seven groups of four letters and digits. Compare it with the sheet."))
    }
    self.values = values.dropLast()
  }

  package var description: String { Crockford.text(of: values + [Self.check(of: values)]) }

  /// Opens the backups.
  package var identity: AgeIdentity {
    AgeIdentity(
      secret: Sodium.derive(from: Bytes(description), salt: [], info: "satchel-recovery-age"))
  }

  /// The depot keeps its public half, since that cannot be worked out later without the code.
  package var signingKey: SigningKey {
    SigningKey(
      seed: Sodium.derive(from: Bytes(description), salt: [], info: "satchel-recovery-signing"))
  }

  /// Horner's rule in GF(32). It shows any one wrong character, and any two neighbours swapped.
  private static func check(of values: Bytes) -> UInt8 {
    let modulus: UInt8 = 0b100101
    return values.reduce(0) { sum, value in
      let doubled = (sum ^ value) << 1
      return doubled < 32 ? doubled : doubled ^ modulus
    }
  }
}
