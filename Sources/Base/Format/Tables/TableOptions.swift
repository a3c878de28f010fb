import SatchelCore
import SatchelPlatform

/// What makes a table ready for analysis. Columns that these add come last.
package struct TableOptions: Sendable {
  /// Gives the choices' labels in this language, or with `default` in the form's own.
  package var labelLanguage: String?
  /// Adds a column of 0 and 1 for each choice of a question that takes several.
  package var splitsChoices = false
  /// Adds a CSV file for each repeat. A workbook always has a sheet for each.
  package var splitsRepeats = false
  /// Adds the plan's columns, and a row for each assignment that has no report.
  package var includesPlan = false

  /// The question that a map shows. By default it is the form's location, or else its first place.
  package var place: String?

  package init() {}
}
