/// Someone to invite. What is nil stays as the account has it.
package struct Invitee: Equatable, Sendable {
  package let account: String
  package let name: String?
  package let role: Role?

  package init(account: String, name: String? = nil, role: Role? = nil) {
    self.account = account
    self.name = name
    self.role = role
  }
}
