import SatchelCore

/// Finds accounts by any spelling of their names.
struct AccountBook {
  private var accounts: [String: Account] = [:]
  /// A store can hold accounts that differ only in invisible marks, and each must stay in reach.
  private var foldedNames: [String: String] = [:]

  init(_ db: DepotReadTransaction) throws {
    for account in try db.accounts() where accounts[account.name.folded] == nil {
      remember(account)
    }
  }

  subscript(typed: String) -> Account? {
    accounts[typed.folded] ?? accounts[typed.matchKey]
      ?? foldedNames[typed.matchKey].flatMap { accounts[$0] }
  }

  func existing(_ typed: String) throws -> Account {
    guard let account = self[typed] else {
      throw SatchelError(
        .notFound,
        tr(
          "There is no account \(typed).\(typed.suggestion(among: accounts.values.map(\.name).sorted()))"
        ),
        remedy: .inviteAccount)
    }
    return account
  }

  mutating func remember(_ account: Account) {
    accounts[account.name.folded] = account
    foldedNames[account.name.matchKey] = foldedNames[account.name.matchKey] ?? account.name.folded
  }
}
