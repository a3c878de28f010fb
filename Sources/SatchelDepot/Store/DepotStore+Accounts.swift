import SatchelCore
import SatchelStorage

package struct Account: Sendable {
  package let name: String
  package var person: String
  package var role: Role
  package var isRevoked = false
  /// Reports with at least one revision.
  package var reports = 0
}

/// An invite that no device has used yet.
package struct OpenInvite: Sendable, JSONRepresentable {
  package let tokenHash: Digest
  package let account: String
  package let created: Timestamp

  package var json: JSONValue {
    .record(["inviteId": tokenHash, "account": account, "created": created])
  }
}

extension DepotStore {
  func accounts() throws -> [Account] {
    try database.all(
      "SELECT name, person, role, revoked, reports FROM accounts ORDER BY name", as: Self.account)
  }

  func account(_ name: String) throws -> Account? {
    try database.first(
      "SELECT name, person, role, revoked, reports FROM accounts WHERE name = ?", name,
      as: Self.account)
  }

  func save(_ account: Account) throws {
    try database.run(
      """
      INSERT INTO accounts (name, person, role, revoked) VALUES (?1, ?2, ?3, ?4)
      ON CONFLICT DO UPDATE SET person = ?2, role = ?3, revoked = ?4
      """, account.name, account.person, account.role, account.isRevoked)
  }

  func addReports(_ count: Int, toAccount name: String) throws {
    try database.run("UPDATE accounts SET reports = reports + ? WHERE name = ?", count, name)
  }

  func openInvites() throws -> [OpenInvite] {
    try database.all(
      "SELECT token_hash, account, created FROM invites WHERE device IS NULL AND NOT cancelled ORDER BY rowid"
    ) {
      try OpenInvite(tokenHash: $0.get(0), account: $0.get(1), created: $0.get(2))
    }
  }

  func insert(_ invite: OpenInvite) throws {
    try database.run(
      "INSERT INTO invites (token_hash, account, created) VALUES (?, ?, ?)", invite.tokenHash,
      invite.account, invite.created)
  }

  func use(_ invite: OpenInvite, for device: PartyID) throws {
    try database.run("UPDATE invites SET device = ? WHERE token_hash = ?", device, invite.tokenHash)
  }

  func cancel(_ invite: OpenInvite) throws {
    try database.run("UPDATE invites SET cancelled = 1 WHERE token_hash = ?", invite.tokenHash)
  }

  func team() throws -> [TeamMember] {
    let lastHeard = Dictionary(
      try devices().compactMap { device in device.contact.lastHeard.map { (device.account, $0) } },
      uniquingKeysWith: max)
    return try accounts().filter { $0.role == .inspector && !$0.isRevoked }.map {
      TeamMember(
        account: $0.name, name: $0.person, openAssignments: try openAssignmentCount(of: $0.name),
        reports: $0.reports,
        conflicts: try reviewCount(of: $0.name), lastHeard: lastHeard[$0.name])
    }
  }

  private static func account(_ row: Row) throws -> Account {
    try Account(
      name: row.get(0), person: row.get(1), role: row.get(2), isRevoked: row.get(3),
      reports: row.get(4))
  }
}
