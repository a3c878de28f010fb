import SatchelCore

/// One row of a comparison, in the words of its form.
struct RowWords {
  private let row: Comparison.Row
  private let wording: AnswerWording
  /// Of a repeat that differs, only the answers that do are shown.
  private let shared: Set<AnswerWording.Line>

  init(_ row: Comparison.Row, in wording: AnswerWording) {
    self.row = row
    self.wording = wording
    let versions = [row.proposal, row.head].map { wording.lines(of: $0 ?? .null, at: row.path) }
    shared = row.proposal == row.head ? [] : Set(versions[0]).intersection(versions[1])
  }

  var title: String {
    row.field == Comparison.photosField ? tr("Photos") : wording.label(at: row.path)
  }

  func text(_ value: JSONValue?) -> String {
    let text =
      value.map { wording.summary(of: $0, at: row.path, without: shared) } ?? tr("(no answer)")
    return text.isEmpty && !shared.isEmpty ? tr("(nothing more)") : text
  }
}
