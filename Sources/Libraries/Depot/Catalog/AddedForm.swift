import SatchelCore

/// What came of publishing a form.
public struct AddedForm: Sendable {
  package let form: Form
  /// Whether it was not published already.
  public let isNew: Bool
  /// What its author should know, such as a missing migration.
  public package(set) var warnings: [Warning]
  /// Why it is not offered to phones. Empty if it is.
  package var phoneObstacles: [String] = []
  package var changes = VersionChanges()
  /// All that now hold for its form.
  package var renames: [QuestionRename] = []

  /// The form's ID.
  public var formID: String { form.id }
  /// Its version.
  public var version: Int { form.version }
}
