/// The rule for the words with which a person at the depot explains what they did.
package enum Reason {
  private static let longest = 10_000

  /// Nil if it is blank.
  package static func checked(_ typed: String?) throws -> String? {
    guard let reason = typed?.trimmed, !reason.visible.trimmed.isEmpty else { return nil }
    guard reason.unicodeScalars.count <= longest else {
      throw SatchelError.invalid(
        tr("A reason can have up to \(longest.grouped) characters."), hint: tr("Shorten it."))
    }
    return reason
  }

  /// - Parameter subject: What needs it, such as `A decision`.
  package static func required(_ typed: String?, for subject: String) throws -> String {
    guard let reason = try checked(typed) else {
      throw SatchelError(
        .inputInvalid, tr("\(subject) needs a reason. Nothing was changed."), remedy: .giveReason)
    }
    return reason
  }
}
