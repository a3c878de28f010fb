/// Two versions of a report, field by field against the version that both started from.
public struct Comparison: Sendable, JSONRepresentable {
  /// One field. A value is nil in a version that has no answer for it.
  public struct Row: Sendable {
    /// The keys that lead to the field. The photos are compared as the field `(photos)`.
    public let path: [String]
    /// The answer that both sides started from.
    public let base: JSONValue?
    /// The answer in the version that is not accepted.
    public let proposal: JSONValue?
    /// The answer in the depot's version.
    public let head: JSONValue?

    package var field: String { path.joined(separator: ".") }
    package var isChangedInProposal: Bool { proposal != base }
    package var isChangedInHead: Bool { head != base }
    /// Whether the two sides changed it in different ways.
    public var isChangedOnBothSides: Bool {
      isChangedInProposal && isChangedInHead && proposal != head
    }
  }

  package static let photosField = "(photos)"

  /// Every field that any of the versions has.
  public let rows: [Row]

  /// Photos are compared as one more field, `(photos)`.
  package init(base: ReportContent?, proposal: ReportContent, head: ReportContent?) {
    let versions = [base, proposal, head].map { $0?.fields ?? [] }
    let values = versions.map { Dictionary($0) { first, _ in first } }
    var seen = Set<[String]>()
    rows = (versions[1] + versions[2] + versions[0]).map(\.0).filter { seen.insert($0).inserted }
      .map {
        Row(path: $0, base: values[0][$0], proposal: values[1][$0], head: values[2][$0])
      }
  }

  /// What turns the proposal into a merged version.
  ///
  /// - Parameter keepingHead: Whether a row that differs takes the head's answer, by its index.
  package func edits(keepingHead: (Int) throws -> Bool) rethrows -> [AnswerEdit] {
    let taken = try rows.enumerated().filter { index, row in
      try row.proposal != row.head && row.field != Self.photosField && keepingHead(index)
    }.map(\.element)
    // Removals first, so that none undoes a value put in the same group.
    return (taken.filter { $0.head == nil } + taken.filter { $0.head != nil }).map {
      .put($0.head, at: $0.path)
    }
  }

  package var json: JSONValue {
    .array(
      rows.map {
        .record([
          "field": $0.field, "base": $0.base, "proposal": $0.proposal, "head": $0.head,
          "changedOnBothSides": $0.isChangedOnBothSides,
        ])
      })
  }
}

extension FormCatalog {
  /// Versions on different forms are compared on the newest, so that a renamed field lines up.
  package func compare(base: ReportOperation?, proposal: ReportOperation, head: ReportOperation?)
    -> Comparison
  {
    func content(_ operation: ReportOperation) -> ReportContent {
      let isMixed = [base, head].contains { $0 != nil && $0?.formHash != proposal.formHash }
      guard isMixed, let form = self[operation.formHash]?.form else {
        return ReportContent(payload: operation.payload, photos: operation.photos)
      }
      let answers = migrate(operation.payload, from: form)
      return ReportContent(
        payload: answers.leftBehind.json.adding(answers.payload), photos: operation.photos)
    }
    return Comparison(base: base.map(content), proposal: content(proposal), head: head.map(content))
  }
}
