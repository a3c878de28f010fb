import SatchelCore

/// Finds accounts by any spelling of their names.
struct AccountBook {
  private var accounts: [String: Account]

  init(_ db: DepotReadTransaction) throws {
    accounts = Dictionary(try db.accounts().map { ($0.name.folded, $0) }) { first, _ in first }
  }

  subscript(typed: String) -> Account? { accounts[typed.folded] }

  func existing(_ typed: String) throws -> Account {
    guard let account = self[typed] else {
      throw SatchelError(
        .notFound,
        "There is no account \(typed).\(typed.suggestion(among: accounts.values.map(\.name).sorted()))",
        remedy: .inviteAccount)
    }
    return account
  }

  mutating func remember(_ account: Account) { accounts[account.name.folded] = account }
}
