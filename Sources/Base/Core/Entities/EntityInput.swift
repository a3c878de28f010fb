/// One row of a table that a person loads into an entity list.
package struct EntityInput: Sendable {
  /// The column of an exported list that tells what each row was when it was exported.
  package static let stateColumn = "__state"

  /// Empty for a row that is to get one.
  package let name: String
  /// Empty unless the row is from an export.
  package let state: String
  /// By their headings, with the label's among them.
  package let cells: [(property: String, text: String)]
  /// Whether the cell at an index can be what a spreadsheet has made of an exported value.
  package let isUntouched: @Sendable (_ index: Int, _ exported: String) -> Bool

  /// Why each cell could mean two things, if it could. That matters only if the cell is used.
  package var doubts: [FieldFault?] = []

  package init(
    name: String, state: String = "", cells: [(property: String, text: String)],
    isUntouched: @escaping @Sendable (Int, String) -> Bool = { _, _ in false }
  ) {
    self.name = name
    self.state = state
    self.cells = cells
    self.isUntouched = isUntouched
  }
}
