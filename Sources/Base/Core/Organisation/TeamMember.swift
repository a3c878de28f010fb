/// One inspector's line in a supervisor's roll-up.
package struct TeamMember: Equatable, Sendable {
  package let account: String
  package let name: String
  package let openAssignments: Int
  package let reports: Int
  package let conflicts: Int
  package let lastHeard: Timestamp?

  package init(
    account: String, name: String, openAssignments: Int, reports: Int, conflicts: Int,
    lastHeard: Timestamp?
  ) {
    self.account = account
    self.name = name
    self.openAssignments = openAssignments
    self.reports = reports
    self.conflicts = conflicts
    self.lastHeard = lastHeard
  }
}

extension TeamMember: JSONConvertible {
  package init(json: JSONValue) throws {
    try self.init(
      account: json.get("account"), name: json.get("name"),
      openAssignments: json.get("openAssignments"),
      reports: json.get("reports"), conflicts: json.get("conflicts"),
      lastHeard: json.optional("lastHeard"))
  }

  package var json: JSONValue {
    .record([
      "account": account, "name": name, "openAssignments": openAssignments, "reports": reports,
      "conflicts": conflicts, "lastHeard": lastHeard,
    ])
  }
}
