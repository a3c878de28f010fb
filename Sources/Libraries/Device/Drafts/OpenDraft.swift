import SatchelCore

/// A draft with all that a screen needs in order to draw it.
package struct OpenDraft: Sendable {
  package let draft: Draft
  package let rules: ReportRules
  /// What it answers, in a person's words.
  package let assignment: String?
  /// Photos that an app with no keys added to the report. They count toward its cap.
  package let uploads: [Photo]

  package init(_ draft: Draft, rules: ReportRules, assignment: String? = nil, uploads: [Photo] = [])
  {
    self.draft = draft
    self.rules = rules
    self.assignment = assignment
    self.uploads = uploads
  }
}
