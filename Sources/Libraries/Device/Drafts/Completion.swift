import SatchelCore

/// What came of signing a draft.
package struct Completion: Sendable {
  package let operationID: OperationID
  /// How an amendment differs from the version before.
  package let changes: [AnswerChange]
  /// Answers that were left out, and what the depot will flag.
  package let warnings: [Warning]
}
