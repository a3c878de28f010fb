/// The rows of a person's table. It carries the faults met in reading them, so that whoever checks
/// the rows further can report all faults at once (A4).
package struct Rows<Value: Sendable>: Sendable {
  package private(set) var items: [(row: Int, value: Value)] = []
  private var faults: [(row: Int, fault: FieldFault)] = []
  private var faultyCells = Set<String>()

  package init(_ values: [Value] = []) { items = zip(1..., values).map { ($0, $1) } }

  package mutating func append(_ value: Value, row: Int) { items.append((row, value)) }

  package mutating func fault(row: Int, column: String, _ reason: String, remedy: Remedy? = nil) {
    faultyCells.insert("\(row) \(column)")
    faults.append((row, FieldFault(tr("row \(row), column \(column)"), reason, remedy: remedy)))
  }

  /// Makes a failure of `body` a fault of that cell, unless the cell has one already.
  package mutating func check(row: Int, column: String, _ body: () throws -> Void) {
    do { try body() } catch {
      if !faultyCells.contains("\(row) \(column)") {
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
