import SatchelCore

struct StoredPhoto: Hashable, Sendable {
  let hash: Digest
  let size: Int
}
