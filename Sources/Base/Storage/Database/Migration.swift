/// One step in a database's schema. A database counts the steps that it has had, so a released one
/// never changes or moves, and a change is a new one at the end.
package struct Migration: Sendable {
  package let name: String
  package let script: String

  package init(_ name: String, _ script: String) {
    self.name = name
    self.script = script
  }
}
