import SatchelCore

/// What came of attaching photos.
public struct AttachResult: Sendable {
  /// All the draft's photos, old and new.
  public let photos: [Photo]
  /// Each JPEG that is faulty, and was attached as it is.
  public let warnings: [Warning]
}
