/// A draft's questions as they are to be put before a person now, step by step.
package protocol FormPrompts {
  var languages: [String] { get }
  var language: String? { get }

  /// For each step, whether it has anything to ask.
  func relevantSteps() -> [Bool]
  func heading(ofStep index: Int) -> StepHeading
  /// - Parameter searches: What the person has typed to narrow a long list, by its question's name.
  func prompts(ofStep index: Int, searches: [String: String]) -> [Prompt]
  /// The step that has a question, which is named as in faults.
  func step(of name: String) -> Int?
  /// The places of the questions that the form fills in with the device's position.
  func wantedPositions() -> [[String]]
}

package struct StepHeading {
  package let label: Prompt.Label
  package let hint: Markup?

  package init(label: Prompt.Label, hint: Markup?) {
    self.label = label
    self.hint = hint
  }
}
