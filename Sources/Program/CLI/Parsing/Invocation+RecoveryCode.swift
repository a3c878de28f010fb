import SatchelCore
import SatchelCrypto
import SatchelPlatform
import SatchelProcess

extension Option {
  static let recoveryCodeFile = Option(
    "--recovery-code-file FILE",
    "The recovery sheet's code (default: $SATCHEL_RECOVERY_CODE, then a prompt)")
  static let codeForLostKeys = Option(
    "--recovery-code-file FILE",
    "After a restore, for refills and for bundles to lost keys (default: $SATCHEL_RECOVERY_CODE)")
}

extension Invocation {
  /// Nil if none was given and nobody is there to ask.
  ///
  /// - Parameter prompt: Nil if nobody is to be asked.
  func recoveryCode(asking prompt: String? = "The recovery code: ") throws -> RecoveryCode? {
    let saved = try self[.recoveryCodeFile].map { try withFile($0) { try $0.secretText().text } }
    let given = [saved, Variables.text("SATCHEL_RECOVERY_CODE")].compactMap { $0 }
    var typed = given.first { !$0.trimmed.isEmpty }
    if typed == nil, canPrompt, let prompt { typed = try Terminal.ask(prompt) }
    return try typed.flatMap { $0.trimmed.isEmpty ? nil : try RecoveryCode(typed: $0) }
  }
}
