import SatchelCore

/// The answers of one report that a person has changed in a table.
package struct Correction: Sendable {
  package struct Cell: Sendable {
    /// Its keys and list positions, on the version of the form that the table shows the report on.
    package let place: [String]
    package let edits: [AnswerEdit]
    package let isCleared: Bool
    package let row: Int
    package let column: String

    /// - Parameter texts: One for each choice, and none to clear the answer.
    package init(at place: [String], on form: Form, texts: [String], row: Int, column: String) {
      self.place = place
      self.row = row
      self.column = column
      isCleared = texts.isEmpty
      // Only an XForm takes the name of a question in an entry.
      let isInEntry = place.contains { Int(digits: $0.utf8) != nil }
      edits =
        form.needsEngine || !isInEntry
        ? [.set(field: place.joined(separator: "."), text: texts.joined(separator: ", "))]
        : SchemaLogic(form).edits(typed: texts, at: place, in: .blank)
    }
  }

  package let report: ReportID
  /// The one that the person saw.
  package let revision: Int
  package let cells: [Cell]

  package init(of report: ReportID, revision: Int, cells: [Cell]) {
    self.report = report
    self.revision = revision
    self.cells = cells
  }
}
