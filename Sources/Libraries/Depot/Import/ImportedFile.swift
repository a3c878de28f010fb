import SatchelCore
import SatchelFormat
import SatchelPlatform

/// What became of one bundle.
public struct ImportedFile: Sendable {
  /// How much of a bundle was used.
  public enum Status: String, Sendable, JSONRepresentable {
    /// All of it was used.
    case imported
    /// It was damaged, and was mended from its parity.
    case repaired
    /// It is damaged. What was whole was used, and its device sends the rest again.
    case partial
    /// Nothing in it was used.
    case refused
  }

  package let path: Path
  /// The stick that it was on.
  package let medium: Path
  /// How much of it was used.
  public package(set) var status = Status.imported
  /// Why it was refused, or used only in part.
  public package(set) var problem: SatchelError?
  package var deviceID: PartyID?
  /// The account that it is from, if it could be opened.
  public package(set) var account: String?
  /// What came in it.
  public package(set) var tally = ImportTally()

  mutating func noteClaims(of header: BundleHeader) {
    deviceID = header.deviceID
    account = header.account
  }

  /// Where the bundle lies.
  public var bundlePath: String { path.description }

}
