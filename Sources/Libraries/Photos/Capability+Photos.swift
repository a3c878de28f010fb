@_exported import SatchelCore

extension Capability {
  /// Stores a large JPEG as a reduced copy, as its form asks, with its time and place kept.
  /// Without it, photos stay as they are.
  public static let photoShrinking = Self(JPEGShrinker())
}
