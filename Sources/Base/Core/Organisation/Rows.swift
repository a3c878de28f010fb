/// The rows of a person's table. It carries the faults met in reading them, so that whoever checks
/// the rows further can report all faults at once (A4).
package struct Rows<Value: Sendable>: Sendable {
  package private(set) var items: [(row: Int, value: Value)] = []
  private var faults: [(row: Int, fault: FieldFault)] = []
  private var faultyCells: [String: FieldFault] = [:]

  package init(_ values: [Value] = []) { items = zip(1..., values).map { ($0, $1) } }

  package mutating func append(_ value: Value, row: Int) { items.append((row, value)) }

  package mutating func fault(row: Int, column: String, _ reason: String, remedy: Remedy? = nil) {
    add(
      FieldFault(tr("row \(row), column \(column)"), reason, remedy: remedy), row: row,
      column: column)
  }

  package mutating func add(_ fault: FieldFault, row: Int, column: String) {
    faultyCells["\(row) \(column)"] = fault
    faults.append((row, fault))
  }

  package func fault(inRow row: Int, column: String) -> FieldFault? {
    faultyCells.isEmpty ? nil : faultyCells["\(row) \(column)"]
  }

  /// For a number such as `1,200`.
  package mutating func faultTwofoldNumber(_ text: String, row: Int, column: String) {
    fault(
      row: row, column: column,
      tr("The mark in \(text) could part thousands, or stand before a fraction."),
      remedy: .giveDecimalMark)
  }

  /// Makes a failure of `body` a fault of that cell, unless the cell has one already.
  package mutating func check(row: Int, column: String, _ body: () throws -> Void) {
    do { try body() } catch {
      if fault(inRow: row, column: column) == nil {
        fault(row: row, column: column, SatchelError(error).message)
      }
    }
  }

  package func refuseIfFaulty() throws {
    guard !faults.isEmpty else { return }
    throw SatchelError(
      .inputInvalid, tr("It has \(faults.count, "fault"), so nothing was changed."),
      hint: tr("Correct the cells named above, then give the file again."),
      faults: faults.sorted { $0.row < $1.row }.map(\.fault))
  }
}
