import SatchelCore

/// A report's versions, the newest first, each with what it changed and how the office marked it.
struct History {
  let items: [HistoryItem]
  let forms: FormCatalog
  /// Give their words to the versions that are on their form.
  let rules: ReportRules?
  var reviews: [Review] = []

  var html: HTML {
    "\(if: !items.isEmpty, "<h2>\(tr("History"))</h2>\(items.reversed().map(entry))")"
  }

  private func entry(for item: HistoryItem) -> HTML {
    let operation = item.operation
    let wording = wording(of: operation)
    let signer =
      operation.isSignedByDepot || operation.submission != nil
      ? tr(", signed by \(item.signer)") : ""
    let decision = item.decision.map {
      $0.outcome == .accepted
        ? tr("\($0.by) accepted it at the depot, \($0.time.readable): \($0.reason)")
        : tr("\($0.by) dismissed it at the depot, \($0.time.readable): \($0.reason)")
    }
    let marks = reviews.filter { $0.revision == item.revision }.map(\.sentence)
    let notes = [item.reason.map { tr("Reason: \($0)") }, decision].compactMap { $0 } + marks
    let lines =
      changes(in: item, wording) + notes.map { #"<li><bdi class="text">\#($0)</bdi></li>"# }
    return """
      <div class="version"><details><summary>\(title(of: item)) \
      <small>· \(tr("by \(operation.author.by)"))\(signer), \(operation.author.time.readable)</small></summary>
      \(Parts.answers(operation.payload, in: wording))</details>\(if: !lines.isEmpty, "<ul>\(lines)</ul>")</div>
      """
  }

  private func title(of item: HistoryItem) -> String {
    if let revision = item.revision { return tr("Revision \(revision)") }
    if item.isConcede { return tr("Withdrew a version") }
    return item.verdict.map { tr("Not applied: \(Parts.reason($0.code))") } ?? tr("No verdict yet")
  }

  private func wording(of operation: ReportOperation) -> AnswerWording {
    if let rules, rules.form.hash == operation.formHash {
      return rules.wording(of: operation.content)
    }
    return AnswerWording(forms[operation.formHash]?.form, language: rules?.context.screen?.language)
  }

  /// Against the revision before it.
  private func changes(in item: HistoryItem, _ wording: AnswerWording) -> [HTML] {
    guard let revision = item.revision,
      let before = items.last(where: { $0.revision == revision - 1 })?.operation
    else { return [] }
    let rows = forms.compare(base: before, proposal: item.operation, head: before).rows
    let changed = rows.filter { $0.isChangedInProposal && wording.isAsked(at: $0.path) }
    guard !changed.isEmpty else { return ["<li>\(tr("No answer was changed."))</li>"] }
    return changed.map { row in
      let words = RowWords(row, in: wording)
      let old: HTML = #"<del><bdi class="text">\#(words.text(row.base))</bdi></del>"#
      let new: HTML = #"<ins><bdi class="text">\#(words.text(row.proposal))</bdi></ins>"#
      return
        "<li>\(Parts.sentence(tr("%1: from %2 to %3"), "<b><bdi>\(words.title)</bdi></b>", old, new))</li>"
    }
  }
}
