/// One row of an entity list, such as a well, as it was when it was read.
public struct Entity: Identifiable, Sendable {
  package let row: EntityRow
  /// Its place in the order in which the store first heard of them.
  package let number: Int

  /// The name of its list.
  public let list: String

  package init(_ row: EntityRow, in list: String, number: Int) {
    self.row = row
    self.list = list
    self.number = number
  }

  /// Its name, which is the answer to a question that chooses it.
  public var id: String { row.name }
  /// What people call it.
  public var label: String { row.label }
  /// How many changes have made it so.
  public var version: Int { row.version }
  /// Whether a change to it waits for a person at the depot.
  public var hasConflict: Bool { row.hasConflict }

  /// Returns a property's value, or empty text if it has none.
  public subscript(property: String) -> String { row[property] }
}
