import SatchelCore
import SatchelStorage

/// Invites' tokens, and those of apps with no keys.
extension DepotReadTransaction {
  /// Those that no device has used yet.
  func openInvites() throws -> [AccountToken] {
    try reader.all(
      "SELECT token_hash AS hash, account, created FROM invites WHERE device IS NULL AND NOT cancelled ORDER BY rowid",
      as: Self.token)
  }

  func tokens() throws -> [AccountToken] {
    try reader.all(
      "SELECT hash, account, created FROM tokens WHERE NOT revoked ORDER BY rowid", as: Self.token)
  }

  func accountName(withToken hash: Digest) throws -> String? {
    try reader.first("SELECT account FROM tokens WHERE hash = ? AND NOT revoked", hash) {
      try $0.get("account")
    }
  }

  private static func token(_ row: Row) throws -> AccountToken {
    try AccountToken(
      hash: row.get("hash"), account: row.get("account"), created: row.get("created"))
  }
}

extension DepotWriteTransaction {
  func insert(invite: AccountToken) throws {
    try writer.run(
      "INSERT INTO invites (token_hash, account, created) VALUES (?, ?, ?)", invite.hash,
      invite.account, invite.created)
  }

  func use(invite: AccountToken, for device: PartyID) throws {
    try writer.run("UPDATE invites SET device = ? WHERE token_hash = ?", device, invite.hash)
  }

  func cancel(invite: AccountToken) throws {
    try writer.run("UPDATE invites SET cancelled = 1 WHERE token_hash = ?", invite.hash)
  }

  func insert(_ token: AccountToken) throws {
    try writer.run(
      "INSERT INTO tokens (hash, account, created, revoked) VALUES (?, ?, ?, 0)", token.hash,
      token.account, token.created)
  }

  func revoke(_ token: AccountToken) throws {
    try writer.run("UPDATE tokens SET revoked = 1 WHERE hash = ?", token.hash)
  }
}
