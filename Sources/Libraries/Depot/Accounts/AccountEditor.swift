import SatchelCore

/// Changes accounts and their access within one transaction, each with its entry in the ledger.
final class AccountEditor {
  private(set) var book: AccountBook
  /// The names of the accounts that it has made.
  private(set) var added: [String] = []
  private let db: DepotWriteTransaction
  private let ledger: Ledger

  init(_ db: DepotWriteTransaction, _ ledger: Ledger) throws {
    self.db = db
    self.ledger = ledger
    book = try AccountBook(db)
  }

  /// The invitee's account, made or changed as needed.
  func ensure(_ invitee: Invitee) throws -> Account {
    let old = book[invitee.account]
    let name = try Name.checked(invitee.account, of: tr("An account"))
    let account = try (old ?? Account(name: name, person: name, role: .inspector)).changed(
      by: invitee)
    if old == nil { added.append(account.name) }
    if old?.person != account.person || old?.role != account.role { try save(account) }
    return account
  }

  /// The account, for giving it a new invite or token. Reinstating it voids all that it had before.
  func admit(_ invitee: Invitee, reinstating: Bool) throws -> Account {
    var account = try ensure(invitee)
    guard account.isRevoked else { return account }
    guard reinstating else {
      throw SatchelError(
        .accessRevoked, tr("The account \(account.name) is revoked."), remedy: .reinstateAccount)
    }
    account.isRevoked = false
    try save(account)
    for old in try db.openInvites() where old.account == account.name { try cancel(invite: old) }
    for old in try db.tokens() where old.account == account.name { try revoke(token: old) }
    return account
  }

  func save(_ account: Account) throws {
    try db.save(account)
    try ledger.append(
      .account(name: account.name, role: account.role, isRevoked: account.isRevoked))
    book.remember(account)
  }

  func cancel(invite: AccountToken) throws {
    try db.cancel(invite: invite)
    try ledger.append(.invite(account: invite.account, tokenHash: invite.hash, isCancelled: true))
  }

  func revoke(token: AccountToken) throws {
    try db.revoke(token)
    try ledger.append(.token(account: token.account, tokenHash: token.hash, isRevoked: true))
  }
}
