import SatchelCore
import SatchelStorage

extension DepotReadTransaction {
  func accounts() throws -> [Account] {
    try reader.all(
      "SELECT name, person, role, revoked, reports FROM accounts ORDER BY name", as: Self.account)
  }

  func account(_ name: String) throws -> Account? {
    try reader.first(
      "SELECT name, person, role, revoked, reports FROM accounts WHERE name = ?", name,
      as: Self.account)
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
      name: row.get("name"), person: row.get("person"), role: row.get("role"),
      isRevoked: row.get("revoked"),
      reports: row.get("reports"))
  }
}

extension DepotWriteTransaction {
  func save(_ account: Account) throws {
    try writer.run(
      """
      INSERT INTO accounts (name, person, role, revoked) VALUES (?1, ?2, ?3, ?4)
      ON CONFLICT DO UPDATE SET person = ?2, role = ?3, revoked = ?4
      """, account.name, account.person, account.role, account.isRevoked)
  }

  func addReports(_ count: Int, toAccount name: String) throws {
    try writer.run("UPDATE accounts SET reports = reports + ? WHERE name = ?", count, name)
  }
}
