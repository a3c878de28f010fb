/// The logic of a form that is run by its schema alone.
package struct SchemaLogic: FormLogic {
  package let form: Form
  /// Why the form cannot be filled in here, if it needs an XForm that cannot be run. Its reports
  /// can still be read.
  var obstacle: SatchelError?

  package init(_ form: Form) { self.form = form }

  package var readsLastReport: Bool { false }

  package func start(from details: JSONObject, in context: FillingContext) throws -> JSONValue {
    if let obstacle { throw obstacle }
    return form.prefilled(from: details)
  }

  package func apply(_ edits: [AnswerEdit], to content: ReportContent, in context: FillingContext)
    throws -> ReportContent
  {
    let payload = try edits.reduce(content.payload) { try $1.apply(to: $0, of: form) }
    return ReportContent(payload: payload, photos: content.photos)
  }

  /// With an obstacle too, since work that is done must never be stranded. The depot flags what the
  /// rules would have caught.
  package func finish(_ content: ReportContent, in context: FillingContext) -> FinishedContent {
    var finished = FinishedContent(
      content: content, faults: form.faults(in: content.payload, photos: content.photos))
    finished.flags = flags(in: content, context)
    return finished
  }

  package func flags(in content: ReportContent, _ context: FillingContext) -> [FieldFault] {
    obstacle.map { [FieldFault("", "The form's rules were not checked. \($0.message)")] } ?? []
  }

  package func words(for content: ReportContent, in context: FillingContext) -> (any FormWords)? {
    nil
  }
}
