import SatchelCore

/// A bundle that this device has written.
struct StoredBundle: Sendable {
  let number: Int
  let fileHash: Digest
  let size: Int
  let isCheckIn: Bool
  let isAnswered: Bool
}
