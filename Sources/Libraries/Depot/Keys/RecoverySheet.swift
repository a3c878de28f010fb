import SatchelCore
import SatchelCrypto
import SatchelFormat

/// What a depot keeps of its recovery sheet: the public halves of the keys, and never the code.
package struct RecoverySheet: Sendable, JSONConvertible {
  let keys: SheetKeys
  package let made: Timestamp
  /// Whether it took the place of another.
  package let isReplacement: Bool
  /// Whether somebody has typed its code, which shows that the sheet was kept.
  package internal(set) var isProven = false

  init(_ code: RecoveryCode, made: Timestamp, isReplacement: Bool) {
    keys = SheetKeys(code)
    self.made = made
    self.isReplacement = isReplacement
  }

  package init(json: JSONValue) throws {
    keys = try SheetKeys(json: json)
    made = try json.get("made")
    isReplacement = try json.get("replacement")
    isProven = try json.get("proven")
  }

  package var json: JSONValue {
    keys.json.adding(
      .record(["id": id, "made": made, "replacement": isReplacement, "proven": isProven]))
  }

  package var id: String { keys.id }
}

extension RecoveryCode {
  /// That of its sheet.
  package var sheetID: String { SheetKeys(self).id }

  /// It goes by the whole keys, since the ID is short and is no secret.
  func check(against sheet: SheetKeys) throws {
    guard SheetKeys(self) == sheet else { throw Self.mismatch(withSheet: sheet.id) }
  }

  /// For a backup, which has only the ID in the clear.
  func check(againstSheet id: String) throws {
    if id != sheetID { throw Self.mismatch(withSheet: id) }
  }

  static func mismatch(withSheet id: String) -> SatchelError {
    SatchelError(
      .codeIncorrect, tr("That is the code of another recovery sheet. Nothing was changed."),
      hint: tr("Look for the sheet \(id)."))
  }
}
