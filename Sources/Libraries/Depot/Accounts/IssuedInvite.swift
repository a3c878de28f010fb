import SatchelCore
import SatchelFormat
import SatchelPlatform

/// An invite that has been written.
public struct IssuedInvite: Sendable, JSONRepresentable {
  package let account: Account
  /// Whether its account was made for it.
  public let isNewAccount: Bool
  package let code: InviteCode
  package let path: Path
  /// Each assignment that was left out because it is damaged.
  public package(set) var warnings: [Warning] = []

  /// The account's name, as the depot spells it.
  public var accountName: String { account.name }
  /// The code that opens the invite. It is not stored. Pass it on apart from the file.
  public var secretCode: String { code.description }

  package var json: JSONValue {
    .record([
      "account": account.name, "name": account.person, "role": account.role,
      "newAccount": isNewAccount,
      "code": code.description, "path": path,
    ])
  }
}
