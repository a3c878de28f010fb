@_exported import SatchelCore

extension Capability {
  /// Writes 5% of repair data beside each bundle and receipt, and mends damaged ones from it.
  /// Without it, damage is only salvaged.
  public static let parity = Self(Parity())
}
