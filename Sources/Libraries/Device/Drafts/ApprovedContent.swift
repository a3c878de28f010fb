import SatchelCore

/// A draft's answers as they can be signed: checked against their form, and without what does not apply.
struct ApprovedContent: Sendable {
  let rules: ReportRules
  let finished: FinishedContent
  let warnings: [Warning]

  init(_ content: ReportContent, by rules: ReportRules, ifFaulty remedy: Remedy) throws {
    self.rules = rules
    finished = try rules.finish(content)
    warnings = try rules.approve(finished, ifFaulty: remedy)
  }
}
