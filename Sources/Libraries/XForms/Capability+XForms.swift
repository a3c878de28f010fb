@_exported import SatchelCore

extension Capability {
  /// Runs forms that come from ODK: their relevance, constraints and calculations. Without it, a
  /// device is not sent forms that need it, and a depot does not check their rules.
  public static let xforms = Self(XFormEngine())
}
