import SatchelCore

struct StoredPhoto: Hashable, Sendable {
  let hash: Digest
  let size: Int

  /// Whether it is a phone's XML, which people do not count as a photo.
  let isSubmission: Bool
}
