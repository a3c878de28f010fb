import SatchelCore

/// A draft's questions, step by step. The page's script only sends each edit to the server and shows
/// what comes back, so no rule is written twice.
protocol FormSteps {
  /// For each step, whether it has anything to ask.
  var relevance: [Bool] { get }
  /// Those that a person can choose from, and the one that is shown.
  var languages: [String] { get }
  var language: String? { get }
  /// Whether questions for photos are on its steps.
  var asksForPhotos: Bool { get }

  /// Empty if it has none.
  func title(ofStep step: Int) -> String
  /// The step that has a field, which is named as in faults.
  func step(of field: String) -> Int?
  func html(ofStep step: Int) throws -> HTML
  /// What the script needs after an edit.
  func state(ofStep step: Int) throws -> JSONValue
  /// Whether Next should first show what is wrong on a step.
  func firstFault(onStep step: Int) -> String?
  /// The answers that would be signed, with each fault in words that need no more.
  func finish() throws -> FinishedContent
}
