/// A form's logic, with what it can know of one report.
package struct ReportRules: Sendable {
  package let logic: any FormLogic
  package var context: FillingContext

  package init(_ logic: any FormLogic, in context: FillingContext) {
    self.logic = logic
    self.context = context
  }

  package var form: Form { logic.form }

  package func start(from details: JSONObject) throws -> JSONValue {
    try logic.start(from: details, in: context)
  }

  package func apply(_ edits: [AnswerEdit], to content: ReportContent) throws -> ReportContent {
    let edited = try logic.apply(edits, to: content, in: context)
    try ReportOperation.checkLimits(of: edited.payload)
    return edited
  }

  package func finish(_ content: ReportContent) throws -> FinishedContent {
    try logic.finish(content, in: context)
  }

  /// A report that is too large for its rules must still be shown, so that is one more flag.
  package func flags(in content: ReportContent) -> [FieldFault] {
    do { return try logic.flags(in: content, context) } catch {
      return [FieldFault("", "The form's rules were not checked. \(SatchelError(error).message)")]
    }
  }

  /// Its answers in the words of its form.
  package func wording(of content: ReportContent) -> AnswerWording {
    AnswerWording(
      form, language: context.screen?.language, words: try? logic.words(for: content, in: context))
  }
}
