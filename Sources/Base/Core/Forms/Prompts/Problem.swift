/// One way in which a report breaks its form's rules.
package struct Problem: Hashable, Sendable {
  package enum Kind: Sendable {
    case unanswered, misfit, constraint, notOffered
    /// It is required, but nothing that the person can do is sure to answer it.
    case unobtainable
    case notRelevant, miscalculated, ruleFailed
  }

  package let kind: Kind
  package let field: String
  /// The author's message, or else words that follow the question's name.
  package let reason: String
  package var isInAuthorsWords: Bool

  /// Whether it keeps a person from finishing the report.
  package var blocks: Bool { [.unanswered, .misfit, .constraint, .notOffered].contains(kind) }

  package init(kind: Kind, field: String, reason: String, isInAuthorsWords: Bool = false) {
    self.kind = kind
    self.field = field
    self.reason = reason
    self.isInAuthorsWords = isInAuthorsWords
  }

  package var fault: FieldFault { FieldFault(field, reason) }
}
