import SatchelCore
import SatchelCrypto
import SatchelStorage

/// A depot's signed statement of its keys and its recovery sheet from now on. Either may be as before.
package struct KeyChange: Equatable, Sendable, JSONConvertible {
  package let number: Int
  package let signingKey: PublicKey
  package let recipient: AgeRecipient
  package let sheet: SheetKeys
  /// The ledger as it stood. Any key that this replaces ends there.
  package let after: Checkpoint
  package let text: Bytes
  private let keySignature: Signature
  /// By the sheet until now. Nil if there was none, or it was lost.
  private let sheetSignature: Signature?

  package init(
    number: Int, of depot: PartyID, to keys: KeyPair, sheet: SheetKeys, after: Checkpoint,
    vouchedBy code: RecoveryCode?
  ) {
    self.number = number
    signingKey = keys.signing.publicKey
    recipient = keys.identity.recipient
    self.sheet = sheet
    self.after = after
    let text = JSONValue.record([
      "v": 1, "depotId": depot, "number": number, "signingKey": signingKey, "recipient": recipient,
      "sheet": sheet, "after": after,
    ]).line
    self.text = text
    keySignature = keys.signing.sign(text, as: .keys)
    sheetSignature = code?.signingKey.sign(text, as: .keys)
  }

  package init(json: JSONValue) throws {
    text = Bytes(try json.get("text") as String)
    keySignature = try json.get("keySignature")
    sheetSignature = try json.optional("sheetSignature")
    let terms = try JSONValue(parsing: text)
    number = try terms.get("number")
    signingKey = try terms.get("signingKey")
    recipient = try terms.get("recipient")
    sheet = try terms.get("sheet")
    after = try terms.get("after")
    // No number may leave too few for later changes.
    guard (1...1 << 40).contains(number) else { throw JSONValue.expected(tr("a smaller number")) }
  }

  package var fields: JSONValue.Fields {
    ["text": text.text, "keySignature": keySignature, "sheetSignature": sheetSignature]
  }

  package var json: JSONValue { .sparse(fields) }

  /// Whether a reader that has pinned the sheet until now can follow it.
  package var isVouchedFor: Bool { sheetSignature != nil }

  package func isSigned(by sheet: SheetKeys) -> Bool {
    sheetSignature?.isValid(for: text, by: sheet.signingKey, as: .keys) ?? false
  }

  package var isSignedByItsKey: Bool { keySignature.isValid(for: text, by: signingKey, as: .keys) }
}
