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

  /// Of the names that would make an account one slip away from an old one.
  ///
  /// - Parameter asking: Whether to fail for a person's yes, if there are any.
  func slips(among typed: [String], asking: Bool) throws -> [Warning] {
    let old = accounts.values.map(\.name).sorted()
    let slips = Set(typed).filter { self[$0] == nil }.sorted().compactMap { name in
      old.first(where: name.isSlip).map {
        FieldFault("", tr("\(name) would be a new account, and is one slip away from \($0)."))
      }
    }
    guard slips.isEmpty || !asking else {
      throw SatchelError(
        .confirmationNeeded, tr("An account may be mistyped, so nothing was changed."),
        remedy: .confirm, faults: slips)
    }
    return slips.map { Warning(.inputDoubtful, $0.reason) }
  }

  mutating func remember(_ account: Account) {
    accounts[account.name.folded] = account
    foldedNames[account.name.matchKey] = foldedNames[account.name.matchKey] ?? account.name.folded
  }
}
