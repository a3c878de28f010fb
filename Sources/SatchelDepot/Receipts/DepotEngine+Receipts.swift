import SatchelCore
import SatchelFormat
import SatchelPlatform

/// What came of writing receipts.
public struct WrittenReceipts: Sendable {
  package let receipts: [Path]
  /// Each receipt that could not be written, was shortened or has no parity.
  public let warnings: [Warning]

  /// The path of each receipt that was written.
  public var receiptPaths: [String] { receipts.map(\.description) }
}

extension DepotEngine {
  /// Writes receipts unasked, to carry news outward (R1).
  package func writeReceipts(to medium: Path, account: String? = nil) throws -> WrittenReceipts {
    try store.base.transferring {
      let devices =
        try account.map { try store.devices(of: AccountBook(store).existing($0).name) }
        ?? store.devices()
      let outbox = try Outbox(on: medium, tools: tools)
      let addressees = devices.filter { !$0.isKeyless }.map {
        Addressee(device: $0.id, folders: [medium])
      }
      return try ReceiptPublisher(self, addressees: addressees).run { _ in outbox }
    }
  }
}
