import SatchelCore

extension TableLayout {
  /// A column, with the table that it is in.
  package struct Question: Sendable {
    package let repeats: [[String]]
    package let column: TableLayout.Column
    /// Empty outside any repeat.
    package let tableName: String
    /// Its heading, led by those of its repeats.
    package let heading: String

    /// Led by the names of its repeats.
    package var name: String { tableName.isEmpty ? column.name : "\(tableName).\(column.name)" }

    /// With its own keys, in the repeats of another.
    package func moved(into other: Self) -> Self {
      Self(repeats: other.repeats, column: column, tableName: other.tableName, heading: heading)
    }
  }

  /// All that hold answers. Those outside repeats come first.
  package var questions: [Question] {
    tables.flatMap { table in
      let parents = sequence(first: table) { $0.parent.map { tables[$0.table] } }.compactMap(
        \.parent)
      let lead = parents.reversed().map { tables[$0.table].columns[$0.column].heading + " › " }
        .joined()
      return table.columns.filter(\.kind.holdsAnswers).map {
        Question(
          repeats: table.repeats, column: $0, tableName: table.name, heading: lead + $0.heading)
      }
    }
  }
}
