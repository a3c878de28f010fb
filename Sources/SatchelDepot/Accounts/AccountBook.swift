import SatchelCore

/// Finds accounts by any spelling of their names, and makes those that are new.
struct AccountBook {
  private let store: DepotStore
  private var accounts: [String: Account]
  private(set) var added: [String] = []

  init(_ store: DepotStore) throws {
    self.store = store
    accounts = Dictionary(try store.accounts().map { ($0.name.folded, $0) }) { first, _ in first }
  }

  subscript(typed: String) -> Account? { accounts[typed.folded] }

  func existing(_ typed: String) throws -> Account {
    guard let account = self[typed] else {
      throw SatchelError(
        .notFound,
        "There is no account \(typed).\(typed.suggestion(among: accounts.values.map(\.name).sorted()))",
        hint: "`satchel depot invite ACCOUNT --out FILE` makes one.")
    }
    return account
  }

  mutating func ensure(_ invitee: Invitee, _ ledger: Ledger) throws -> Account {
    let old = self[invitee.account]
    let name = try DepotEngine.checkedName(invitee.account, of: "An account")
    var account = old ?? Account(name: name, person: name, role: .inspector)
    account.person =
      try invitee.name.map { try DepotEngine.checkedName($0, of: "A person") } ?? account.person
    account.role = invitee.role ?? account.role
    if old == nil { added.append(account.name) }
    if old?.person != account.person || old?.role != account.role { try save(account, ledger) }
    return account
  }

  /// The account, for giving it a new invite or token. Reinstating it voids all that it had before.
  mutating func admit(_ invitee: Invitee, reinstating: Bool, _ ledger: Ledger) throws -> Account {
    var account = try ensure(invitee, ledger)
    guard account.isRevoked else { return account }
    guard reinstating else {
      throw SatchelError(
        .accessRevoked, "The account \(account.name) is revoked.",
        hint: "Add --reinstate to let it work again on a new device.")
    }
    account.isRevoked = false
    try save(account, ledger)
    for old in try store.openInvites() where old.account == account.name {
      try store.cancel(invite: old, ledger)
    }
    for old in try store.tokens() where old.account == account.name {
      try store.revoke(old, ledger)
    }
    return account
  }

  mutating func save(_ account: Account, _ ledger: Ledger) throws {
    try store.save(account)
    try ledger.append(
      .account, ["account": account.name, "role": account.role, "revoked": account.isRevoked])
    accounts[account.name.folded] = account
  }
}
