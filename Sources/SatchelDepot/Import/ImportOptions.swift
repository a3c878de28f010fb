import SatchelCore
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

  package init(receipts: ReceiptPlace = .besideBundles, isDryRun: Bool = false) {
    self.receipts = receipts
    self.isDryRun = isDryRun
  }
}
