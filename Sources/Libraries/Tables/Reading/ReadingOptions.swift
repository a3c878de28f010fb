/// What a person can say of a table, where the file does not tell.
package struct ReadingOptions: Sendable {
  /// Of a text file that is not in UTF-8, as `iconv` names it.
  package var encoding: String?
  package var dateOrder: DateOrder?
  package var decimalMark: DecimalMark?
  /// Of a workbook in which several fit.
  package var sheet: String?
  package var readsHiddenColumns = false

  /// The columns that say which row is which. People hide them, and they are no secret.
  var keyColumns: [String] = []
  /// Whether a table that lacks some of its headings is read all the same, for its reader to name them.
  var toleratesMissingHeadings = false

  package init(encoding: String? = nil, dateOrder: DateOrder? = nil) {
    self.encoding = encoding
    self.dateOrder = dateOrder
  }
}
