/// What an account is for.
public struct Role: RawRepresentable, Hashable, CaseIterable, Sendable, JSONConvertible {
  /// Fills in reports.
  public static let inspector = Self(name: "inspector")
  /// Also receives a roll-up of each inspector's work.
  public static let supervisor = Self(name: "supervisor")
  /// Every role that this release knows.
  public static let allCases = [inspector, supervisor]

  /// Its name, as the command line takes it.
  public let rawValue: String

  /// Makes the role with that name, or nil if there is none.
  public init?(rawValue: String) {
    guard let role = Self.allCases.first(where: { $0.rawValue == rawValue }) else { return nil }
    self = role
  }

  private init(name: String) { rawValue = name }
}
