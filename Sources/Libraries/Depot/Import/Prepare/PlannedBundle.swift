import SatchelCore
import SatchelFormat
import SatchelPlatform

/// A bundle that is to be imported, with all that preparing it needs to know from the database.
///
/// It is unchecked because `open` may return a delivery that is not `Sendable`. One thread at a
/// time has it: first the one that prepares it, and then the one that records it.
struct PlannedBundle: @unchecked Sendable {
  let path: Path
  /// The stick that it is on.
  let medium: Path
  let size: Int
  let id: Digest
  let header: BundleHeader
  /// A file is closed until its turn comes, since there may be thousands.
  let open: (Environment) throws -> any Delivery
  /// Nil if its device is unknown, so that none of it is to be used.
  let verifier: OperationVerifier?
  /// Those of its photos that the depot holds for its account.
  let heldPhotos: Set<Digest>
  /// Whether an import of this very bundle was cancelled.
  let wasInterrupted: Bool

  /// Fails if it claims what its device cannot.
  init(
    _ delivery: any Delivery, at path: Path, on medium: Path, _ db: DepotReadTransaction,
    depot: DepotIdentity,
    open: @escaping (Environment) throws -> any Delivery
  ) throws {
    self.path = path
    self.medium = medium
    self.open = open
    size = delivery.file?.source.size ?? 0
    id = delivery.id
    header = delivery.header
    let sender = try Sender(of: header, db, depot: depot)
    let isAdmitted = sender.isKnown || delivery.file == nil
    verifier =
      isAdmitted
      ? try OperationVerifier(for: sender.account, with: header.sender, db, depot: depot) : nil
    heldPhotos = Set(try delivery.photoHashes().filter { try db.holds($0, for: sender.account) })
    wasInterrupted = try db.wasInterrupted(bundle: id, from: header.deviceID)
  }
}
