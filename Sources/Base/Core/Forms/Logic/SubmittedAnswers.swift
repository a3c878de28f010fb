/// What a phone's XML says, as its form reads it.
package struct SubmittedAnswers: Sendable {
  package var payload = JSONValue.emptyObject
  /// Each file that it names, with the question that does, as faults name that.
  package var files: [(name: String, field: String)] = []
  /// The names of the photos that the phone has shrunk, since their questions ask for that.
  package var reduced: [String] = []
  /// The answer to the question named `assignment`.
  package var assignment: String?
  /// Who the phone says filled it in.
  package var username: String?
  package var filledAt: LocalTime?
  /// What it does to entity lists, linked by the phone's own numbers.
  package var entities: [EntityChange] = []

  package init() {}
}
