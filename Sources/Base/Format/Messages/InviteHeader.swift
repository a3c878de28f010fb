import SatchelCore
import SatchelCrypto

/// What an invite's manifest says, beside its pages.
package struct InviteHeader: Sendable, JSONConvertible {
  package let depotName: String
  package let depotRecipient: AgeRecipient
  package let account: String
  /// The person's name.
  package let name: String
  package let role: Role
  package let token: String
  package let checkpoint: SignedCheckpoint

  package init(
    depotName: String, depotRecipient: AgeRecipient, account: String, name: String, role: Role,
    token: String,
    checkpoint: SignedCheckpoint
  ) {
    self.depotName = depotName
    self.depotRecipient = depotRecipient
    self.account = account
    self.name = name
    self.role = role
    self.token = token
    self.checkpoint = checkpoint
  }

  package init(json: JSONValue) throws {
    try self.init(
      depotName: json.get("depotName"), depotRecipient: json.get("depotRecipient"),
      account: json.get("account"),
      name: json.get("name"), role: json.get("role"), token: json.get("token"),
      checkpoint: json.get("checkpoint"))
  }

  package var json: JSONValue {
    .record([
      "depotName": depotName, "depotRecipient": depotRecipient, "account": account, "name": name,
      "role": role,
      "token": token, "checkpoint": checkpoint,
    ])
  }
}
