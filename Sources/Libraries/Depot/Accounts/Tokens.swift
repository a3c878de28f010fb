import SatchelCore
import SatchelCrypto
import SatchelPlatform

/// The API tokens with which apps that have no keys work as an account.
package struct Tokens {
  let store: DepotStore
  let environment: Environment

  /// Makes the account if it is new. Only the token's hash is stored.
  package func issue(for invitee: Invitee, reinstating: Bool = false) throws -> (
    secret: String, token: AccountToken, isNewAccount: Bool
  ) {
    try store.write { db in
      let ledger = try Ledger(db, environment)
      let editor = try AccountEditor(db, ledger)
      let account = try editor.admit(invitee, reinstating: reinstating)
      let secret = "satchel_" + Hex.encode(environment.random(24))
      let token = AccountToken(
        hash: Digest(of: Bytes(secret)), account: account.name, created: ledger.time)
      try db.insert(token)
      try ledger.append(.token(account: account.name, tokenHash: token.hash, isRevoked: false))
      return (secret, token, !editor.added.isEmpty)
    }
  }

  /// Those that are not revoked.
  package func all() throws -> [AccountToken] { try store.read { try $0.tokens() } }

  /// Revokes an account's tokens, or the one whose ID starts with `typed`.
  package func revoke(_ typed: String) throws -> [AccountToken] {
    try store.write { db in
      let ledger = try Ledger(db, environment)
      let tokens = try db.tokens().named(by: typed)
      guard !tokens.isEmpty else {
        throw SatchelError(
          .notFound, tr("There is no token for \(typed)."), remedy: .seeList(.tokens))
      }
      try tokens.forEach(AccountEditor(db, ledger).revoke(token:))
      return tokens
    }
  }

  /// Nil unless the token is known and not revoked. The account itself may be revoked: its work is
  /// then still kept (V4).
  package func account(withToken secret: String) throws -> Account? {
    try store.read { db in
      try db.accountName(withToken: Digest(of: Bytes(secret))).flatMap(db.account)
    }
  }
}
