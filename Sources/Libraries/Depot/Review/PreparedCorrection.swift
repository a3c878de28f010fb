import SatchelCore
import SatchelFormat

/// A correction on its way through its report's form. Any thread can run that.
struct PreparedCorrection: Sendable {
  let correction: Correction
  let open: OpenReport
  /// Nil if it has faults, or changes nothing.
  private(set) var content: FinishedContent?
  private(set) var warnings: [Warning] = []
  private(set) var faults: [(row: Int, column: String, reason: String)] = []

  init(correction: Correction, open: OpenReport) {
    self.correction = correction
    self.open = open
  }

  func finished() -> Self {
    var result = self
    do { try result.finish() } catch { result.note(SatchelError(error)) }
    return result
  }

  private mutating func finish() throws {
    let cells = correction.cells
    let edited = try open.rules.apply(cells.flatMap(\.edits), to: open.content)
    let isChanged = cells.contains {
      edited.payload.value(at: $0.place) != open.content.payload.value(at: $0.place)
    }
    guard isChanged else { return }

    let (finished, warnings) = try open.finish(
      edited, by: open.rules, corrected: Set(cells.map(\.name)))
    for cell in cells where !cell.isCleared && finished.content.payload.value(at: cell.place) == nil
    {
      faults.append(
        (
          cell.row, cell.column,
          tr("The question does not apply to this report, so it can have no answer.")
        ))
    }
    guard faults.isEmpty else { return }
    content = finished
    self.warnings = warnings
  }

  /// Each fault goes to its own cell. Any other goes to the first that the form refuses by itself, or else to the first.
  private mutating func note(_ error: SatchelError) {
    let first =
      correction.cells.first { (try? open.rules.apply($0.edits, to: open.content)) == nil }
      ?? correction.cells[0]
    if error.faults.isEmpty { faults.append((first.row, first.column, error.message)) }
    for fault in error.faults {
      let cell = correction.cells.first { $0.name == fault.field } ?? first
      let reason = fault.description
      faults.append((cell.row, cell.column, reason.hasSuffix(".") ? reason : "\(reason)."))
    }
  }
}

extension Correction.Cell {
  fileprivate var name: String { place.joined(separator: ".") }
}
