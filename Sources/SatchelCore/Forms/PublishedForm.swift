/// One version of a form, with whether it is still in use.
public struct PublishedForm: Sendable {
  package let form: Form
  /// Whether the depot has stopped new reports on it.
  public let isRetired: Bool

  package init(form: Form, isRetired: Bool) { (self.form, self.isRetired) = (form, isRetired) }

  /// The ID that all its versions share.
  public var id: String { form.id }
  /// Its version. A published version never changes.
  public var version: Int { form.version }
  /// Its title, or else its ID.
  public var title: String { form.title }
  /// The form as it was published, with its `schema`, `steps`, `labels` and the rest.
  public var definition: JSONValue { form.json }
}
