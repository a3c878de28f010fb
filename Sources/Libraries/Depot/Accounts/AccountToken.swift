import SatchelCore

/// What the depot keeps of a secret that lets someone in as an account: an invite's one-time
/// token, or an app's.
package struct AccountToken: Sendable {
  package let hash: Digest
  package let account: String
  package let created: Timestamp

  package var asInvite: JSONValue {
    .record(["inviteId": hash, "account": account, "created": created])
  }
  package var asToken: JSONValue {
    .record(["tokenId": hash, "account": account, "created": created])
  }
}

extension [AccountToken] {
  /// An account's, or else the one whose hash starts with `typed`.
  func named(by typed: String) -> Self {
    let same = filter { $0.account.folded == typed.folded }
    let ofAccount = same.isEmpty ? filter { $0.account.matchKey == typed.matchKey } : same
    guard ofAccount.isEmpty, typed.count >= 8 else { return ofAccount }
    return filter { $0.hash.description.hasPrefix(typed.lowercased()) }
  }
}
