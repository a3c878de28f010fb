import SatchelCore
import SatchelPlatform

/// What came of writing receipts.
public struct WrittenReceipts: Sendable {
  package let receipts: [Path]
  /// Each receipt that could not be written, was shortened or has no parity.
  public let warnings: [Warning]

  /// The path of each receipt that was written.
  public var receiptPaths: [String] { receipts.map(\.description) }
}
