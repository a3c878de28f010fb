import SatchelCore
import SatchelCrypto

/// What a depot keeps of its recovery sheet: the public halves of the keys, and never the code.
package struct RecoverySheet: Sendable, JSONConvertible {
  let recipient: AgeRecipient
  let signingKey: PublicKey
  package let made: Timestamp
  /// Whether it took the place of another, whose code was not asked for.
  package let isReplacement: Bool
  /// Whether somebody has typed its code, which shows that the sheet was kept.
  package internal(set) var isProven = false

  init(_ code: RecoveryCode, made: Timestamp, isReplacement: Bool) {
    recipient = code.identity.recipient
    signingKey = code.signingKey.publicKey
    self.made = made
    self.isReplacement = isReplacement
  }

  package init(json: JSONValue) throws {
    recipient = try json.get("recipient")
    signingKey = try json.get("signingKey")
    made = try json.get("made")
    isReplacement = try json.get("replacement")
    isProven = try json.get("proven")
  }

  package var json: JSONValue {
    .record([
      "id": id, "recipient": recipient, "signingKey": signingKey, "made": made,
      "replacement": isReplacement, "proven": isProven,
    ])
  }

  /// It is printed on the sheet, and a backup names its sheet by it.
  package var id: String { signingKey.partyID.short }
}

extension RecoveryCode {
  /// That of its sheet.
  package var sheetID: String { signingKey.publicKey.partyID.short }

  func check(againstSheet id: String) throws {
    guard id != sheetID else { return }
    throw SatchelError(
      .codeIncorrect, tr("That is the code of another recovery sheet. Nothing was changed."),
      hint: tr("Look for the sheet \(id)."))
  }
}
