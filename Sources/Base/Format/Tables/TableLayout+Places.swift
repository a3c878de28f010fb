import SatchelCore

extension TableLayout {
  /// A question that a map can show.
  package struct PlaceQuestion: Sendable {
    /// Led by the names of its repeats.
    package let name: String
    package let table: Int
    package let column: TableLayout.Column
    package let index: Int
  }

  /// The points, lines and shapes. Those outside repeats come first.
  package var places: [PlaceQuestion] {
    tables.enumerated().flatMap { number, table in
      table.columns.enumerated().filter(\.element.kind.isPlace).map { index, column in
        PlaceQuestion(
          name: number == 0 ? column.name : "\(table.name).\(column.name)", table: number,
          column: column,
          index: index)
      }
    }
  }
}
