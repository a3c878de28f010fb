import SatchelCore
import SatchelFormat
import SatchelPlatform
import SatchelStorage

/// Step 3 of an import: writes receipts onto sticks. It also writes them unasked (R1).
package struct Receipts {
  let store: DepotStore
  let builder: ReceiptBuilder
  let tools: MediaTools
  let locks: StoreLocks

  /// One for each device with keys, to carry news outward.
  package func write(to medium: Path, account: String? = nil) throws -> WrittenReceipts {
    try locks.transferring {
      let devices = try store.read { db in
        try account.map { try db.devices(of: AccountBook(db).existing($0).name) } ?? db.devices()
      }
      let outbox = try Outbox(on: medium, tools: tools)
      let addressees = devices.filter { $0.recipient != nil }.map {
        Addressee(device: $0.id, folders: [medium])
      }
      return try publisher(for: addressees).run { _ in outbox }
    }
  }

  /// The caller holds the transfer lock.
  func write(for addressees: [Addressee], at place: ImportOptions.ReceiptPlace) throws
    -> WrittenReceipts
  {
    switch place {
    case .none:
      return WrittenReceipts(receipts: [], warnings: [])
    case .besideBundles:
      return try publisher(for: addressees).run { Outbox(folder: $0, tools: tools) }
    case .on(let medium):
      let redirected = addressees.map {
        Addressee(device: $0.device, folders: [medium], verdictBytes: $0.verdictBytes)
      }
      return try publisher(for: redirected).run { medium in
        // It names a place on the depot's own machine as often as a stick, so it may be made.
        try tools.environment.files.makeFolders(medium)
        return try Outbox(on: medium, tools: tools)
      }
    }
  }

  private func publisher(for addressees: [Addressee]) -> ReceiptPublisher {
    ReceiptPublisher(addressees: addressees, builder: builder, store: store, tools.environment)
  }
}
