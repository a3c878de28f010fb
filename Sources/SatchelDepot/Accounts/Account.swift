import SatchelCore

package struct Account: Sendable {
  package let name: String
  package var person: String
  package var role: Role
  package var isRevoked = false
  /// Reports with at least one revision.
  package var reports = 0
}
