import SatchelCore

/// A draft with all that a screen needs in order to draw it.
package struct OpenDraft: Sendable {
  package let draft: Draft
  package let rules: ReportRules
  /// The version that an amendment starts from.
  package let signed: ReportContent?
  /// What it answers, in a person's words.
  package let assignment: String?
  /// Photos that an app with no keys added to the report. They count toward its cap.
  package let uploads: [Photo]

  package init(
    _ draft: Draft, rules: ReportRules, signed: ReportContent? = nil, assignment: String? = nil,
    uploads: [Photo] = []
  ) {
    self.draft = draft
    self.rules = rules
    self.signed = signed
    self.assignment = assignment
    self.uploads = uploads
  }
}
