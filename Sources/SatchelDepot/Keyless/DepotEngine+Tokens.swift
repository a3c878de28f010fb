import SatchelCore
import SatchelCrypto
import SatchelPlatform

extension DepotEngine {
  /// Makes a token with which an app that has no keys works as the account, and makes the account
  /// if it is new. Only the token's hash is stored.
  package func issueToken(for invitee: Invitee, reinstating: Bool = false) throws -> (
    secret: String, token: AccountToken, isNewAccount: Bool
  ) {
    try store.change { ledger in
      var book = try AccountBook(store)
      let account = try book.admit(invitee, reinstating: reinstating, ledger)
      let secret = "satchel_" + Hex.encode(environment.random(24))
      let token = AccountToken(
        hash: Digest(of: Bytes(secret)), account: account.name, created: ledger.time)
      try store.insert(token)
      try ledger.append(.token, ["account": account.name, "tokenHash": token.hash])
      return (secret, token, !book.added.isEmpty)
    }
  }

  /// Those that are not revoked.
  package func tokens() throws -> [AccountToken] { try store.tokens() }

  /// Revokes an account's tokens, or the one whose ID starts with `typed`.
  package func revokeTokens(_ typed: String) throws -> [AccountToken] {
    try store.change { ledger in
      let tokens = try store.tokens().named(by: typed)
      guard !tokens.isEmpty else {
        throw SatchelError(
          .notFound, "There is no token for \(typed).", hint: "`satchel depot devices` lists them.")
      }
      for token in tokens { try store.revoke(token, ledger) }
      return tokens
    }
  }

  /// Nil unless the token is known and not revoked. The account itself may be revoked: its work is
  /// then still kept (V4).
  package func account(withToken secret: String) throws -> Account? {
    try store.accountName(withToken: Digest(of: Bytes(secret))).flatMap(store.account)
  }
}
