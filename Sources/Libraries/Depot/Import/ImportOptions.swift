import SatchelCore
import SatchelCrypto
import SatchelPlatform

package struct ImportOptions: Sendable {
  package enum ReceiptPlace: Sendable {
    case besideBundles
    case on(Path)
    case none
  }

  package var receipts: ReceiptPlace
  /// Gives the verdicts and changes nothing.
  package var isDryRun: Bool
  /// Is told of each stick once Satchel has finished with it, if others are still being read.
  package var onStickFinished: @Sendable (_ stick: Path, _ warnings: [Warning]) -> Void = { _, _ in
  }

  /// Is asked once, if a refill does not open.
  package var askForRecoveryCode: @Sendable () throws -> RecoveryCode? = { nil }
  /// Is asked before a refill is taken that the depot's old keys signed.
  package var agreesToOldKeys: @Sendable (_ question: String) throws -> Bool = { _ in false }

  package init(receipts: ReceiptPlace = .besideBundles, isDryRun: Bool = false) {
    self.receipts = receipts
    self.isDryRun = isDryRun
  }
}
