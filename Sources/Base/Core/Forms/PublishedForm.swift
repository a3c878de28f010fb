/// One version of a form, with whether it is still in use.
public struct PublishedForm: Sendable {
  package let form: Form
  /// Whether the depot has stopped new reports on it.
  public let isRetired: Bool

  /// Its XForm: the one that its text names, or one that an earlier release put beside it.
  package let source: FormSource?

  package init(form: Form, isRetired: Bool, source: FormSource? = nil) {
    self.source = form.source ?? source
    self.form = form
    self.isRetired = isRetired
  }

  /// The XForm, unless the form's own text names it.
  package var attachedSource: FormSource? { form.needsEngine ? nil : source }

  /// The ID that all its versions share.
  public var formID: String { form.id }
  /// Its version. A published version never changes.
  public var version: Int { form.version }
  /// Its title, or else its ID.
  public var title: String { form.title }
  /// The form as it was published, with its `schema`, `steps`, `labels` and the rest.
  public var definition: JSONValue { form.json }

  /// Returns the dotted names of the fields that its `showIf` hides, and the answers without those.
  /// Show the person only the other fields. Completing a report leaves the same answers out.
  public func applyingConditions(to answers: JSONValue) -> (payload: JSONValue, hidden: [String]) {
    let (payload, hidden, _) = form.applicable(answers)
    return (payload, hidden)
  }
}
