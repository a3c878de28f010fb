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

  /// Of answers whose keys look mistyped.
  package func warnings(onKeysOf content: ReportContent) -> [Warning] {
    StrayAnswer.all(in: content.payload, on: form.root).map(\.warning)
  }

  package func finish(_ content: ReportContent) throws -> FinishedContent {
    try logic.finish(content, in: context)
  }

  /// Fails, naming every faulty field, unless it can be signed (D2).
  ///
  /// - Returns: What was left out of it, and what will be flagged.
  package func approve(_ finished: FinishedContent, ifFaulty remedy: Remedy) throws -> [Warning] {
    let strays = StrayAnswer.all(in: finished.content.payload, on: form.root)
    guard
      !(finished.faults + finished.flags).isEmpty || !(finished.leftOut + finished.stale).isEmpty
    else {
      return strays.map(\.warning)
    }
    // On a screen a question goes by its words, and elsewhere by its name.
    let wording = context.screen == nil ? nil : self.wording(of: finished.content)
    func named(_ fault: FieldFault) -> FieldFault {
      wording.map { FieldFault("", $0.sentence(for: fault).reason) } ?? fault
    }
    guard finished.faults.isEmpty else {
      throw SatchelError(
        .reportRejected, tr("The answers do not fit the form \(form.name)."), remedy: remedy,
        faults: finished.faults.map { named(strays.reduce($0) { $1.explain($0) }) })
    }
    let names = finished.leftOut.map { wording?.label(of: $0) ?? $0 }.joined(separator: ", ")
    let omission = Warning(
      .answersLeftBehind,
      tr(
        "These questions do not apply, so their answers are left out: \(names.abridged(to: 1000)).")
    )
    let unknown = tr("stays as it was: it is worked out from something that only its device had")
    let stale = finished.stale.map { Warning(.inputDoubtful, "\(named(FieldFault($0, unknown)))") }
    return strays.map(\.warning) + (names.isEmpty ? [] : [omission]) + stale
      + finished.flags.map { Warning(.reportFlagged, tr("The report is flagged. \(named($0))")) }
  }

  /// A report that is too large for its rules must still be shown, so that is one more flag.
  package func flags(in content: ReportContent) -> [FieldFault] {
    do { return try logic.flags(in: content, context) } catch {
      return [
        FieldFault("", tr("The form's rules were not checked. \(SatchelError(error).message)"))
      ]
    }
  }

  /// Its answers in the words of its form.
  package func wording(of content: ReportContent) -> AnswerWording {
    AnswerWording(
      form, language: context.screen?.language, words: try? logic.words(for: content, in: context))
  }
}
