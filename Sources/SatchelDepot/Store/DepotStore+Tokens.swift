import SatchelCore
import SatchelStorage

/// Invites' tokens, and those of apps with no keys.
extension DepotStore {
  /// Those that no device has used yet.
  func openInvites() throws -> [AccountToken] {
    try database.all(
      "SELECT token_hash, account, created FROM invites WHERE device IS NULL AND NOT cancelled ORDER BY rowid",
      as: Self.token)
  }

  func insert(invite: AccountToken) throws {
    try database.run(
      "INSERT INTO invites (token_hash, account, created) VALUES (?, ?, ?)", invite.hash,
      invite.account, invite.created)
  }

  func use(invite: AccountToken, for device: PartyID) throws {
    try database.run("UPDATE invites SET device = ? WHERE token_hash = ?", device, invite.hash)
  }

  func cancel(invite: AccountToken, _ ledger: Ledger) throws {
    try database.run("UPDATE invites SET cancelled = 1 WHERE token_hash = ?", invite.hash)
    try ledger.append(
      .invite, ["account": invite.account, "tokenHash": invite.hash, "cancelled": true])
  }

  func tokens() throws -> [AccountToken] {
    try database.all(
      "SELECT hash, account, created FROM tokens WHERE NOT revoked ORDER BY rowid", as: Self.token)
  }

  func accountName(withToken hash: Digest) throws -> String? {
    try database.first("SELECT account FROM tokens WHERE hash = ? AND NOT revoked", hash) {
      try $0.get(0)
    }
  }

  func insert(_ token: AccountToken) throws {
    try database.run(
      "INSERT INTO tokens (hash, account, created, revoked) VALUES (?, ?, ?, 0)", token.hash,
      token.account, token.created)
  }

  func revoke(_ token: AccountToken, _ ledger: Ledger) throws {
    try database.run("UPDATE tokens SET revoked = 1 WHERE hash = ?", token.hash)
    try ledger.append(.token, ["account": token.account, "tokenHash": token.hash, "revoked": true])
  }

  private static func token(_ row: Row) throws -> AccountToken {
    try AccountToken(hash: row.get(0), account: row.get(1), created: row.get(2))
  }
}
