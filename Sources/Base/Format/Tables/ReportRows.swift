import SatchelCore
import SatchelPlatform

/// The reports of one form. Going through them again gives the same rows.
package struct ReportRows {
  /// The form's versions, oldest first.
  package let forms: [Form]
  /// Whether the photos' files are written, so that links to them lead somewhere.
  package let hasPhotoFiles: Bool
  package let visit: ((ReportRow) throws -> Void) throws -> Void
  package var options = TableOptions()
  /// Each question's name and label, if labels are wanted.
  package var questions: [(name: String, label: String)] = []
  /// The assignments with no report, if the plan is wanted.
  package var visitUnvisited: ((Assignment, _ depot: String?) throws -> Void) throws -> Void = {
    _ in
  }
  /// Whether it is an archive's table, whose first column is the depot.
  package var hasDepots = false
  /// Writes a repeat's own table beside the main one.
  package var writeRepeat: (_ name: String, _ content: any ByteSource) throws -> Void = { _, _ in }

  package init(
    forms: [Form], hasPhotoFiles: Bool,
    visit: @escaping ((ReportRow) throws -> Void) throws -> Void
  ) {
    self.forms = forms
    self.hasPhotoFiles = hasPhotoFiles
    self.visit = visit
  }
}
