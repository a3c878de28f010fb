import SatchelCore

/// Where a locked device keeps its secret keys. An app can put them in the system's key chain.
///
/// Its methods run on Satchel's own threads, and may block. What they throw reaches the caller.
public protocol KeyStorage: Sendable {
  /// Keeps a new store's secret durably. Without it the device can never sign again.
  func save(_ secret: [UInt8], for store: LockedStore) throws
  /// Returns what `save` was given for the store with that `deviceID`.
  func load(for store: LockedStore) throws -> [UInt8]
}

/// The store whose secret is meant.
public struct LockedStore: Sendable {
  /// The ID of its device. It never changes, so file the secret under this.
  public let deviceID: PartyID
  /// Where it lies just now.
  public let folder: String
}
