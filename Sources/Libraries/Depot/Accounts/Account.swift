import SatchelCore

package struct Account: Sendable {
  package let name: String
  package var person: String
  package var role: Role
  package var isRevoked = false
  /// Reports with at least one revision.
  package var reports = 0

  /// Names what is replaced. An account that never had a person's name loses none.
  func warnings(onBecoming new: Account) -> [Warning] {
    let cells = [
      (tr("name"), person == name ? new.person : person, new.person),
      (tr("role"), role.rawValue, new.role.rawValue),
    ]
    return cells.filter { $1 != $2 }.map {
      Warning(
        .valueReplaced,
        tr("The \($0) of the account \(name) is changed from \"\($1)\" to \"\($2)\"."))
    }
  }

  /// With the name and the role that an invite gives.
  func changed(by invitee: Invitee) throws -> Account {
    var account = self
    account.person = try invitee.name.map { try Name.checked($0, of: tr("A person")) } ?? person
    account.role = invitee.role ?? role
    return account
  }
}
