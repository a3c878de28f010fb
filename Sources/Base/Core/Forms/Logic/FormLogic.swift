/// What a form does while it is filled in. Every front end goes through it. It never decides a
/// verdict, which is the schema's alone.
package protocol FormLogic: Sendable {
  var form: Form { get }
  /// Whether it needs `FillingContext.lastAnswers`.
  var readsLastReport: Bool { get }
  /// The names of the languages that its words are in.
  var languages: [String] { get }

  /// About how much it takes, once its lists are read.
  var bytesInMemory: Int { get }

  /// The names of the pictures, sounds and lists that it was published with.
  var mediaNames: Set<String> { get }
  /// Why it cannot be filled in here, if it has an XForm that cannot be run. Its reports can still
  /// be read.
  var obstacle: SatchelError? { get }

  /// The longest edge that any of its questions wants for a photo.
  var photoEdge: Int? { get }
  /// The keys of the question by which a phone says which assignment it answers.
  var assignmentQuestion: [String]? { get }
  /// The entity lists that its reports change, with the properties that they set.
  var entityLists: [EntityList] { get }

  /// The answers of a new report, with `details`, the further columns of its assignment.
  func start(from details: JSONObject, in context: FillingContext) throws -> JSONValue

  /// Those of the details that are meant for a question and do not fit it, each under its column.
  func misfits(among details: JSONObject, in context: FillingContext) throws -> [FieldFault]

  /// Whether a column of the plan fills in a question that takes a number.
  func takesNumber(from column: String) -> Bool

  /// What a person typed or ticked on a screen for the question at a place. What does not fit is
  /// kept as it is, so that it is not lost and a fault names it.
  ///
  /// - Parameters:
  ///   - texts: One for each choice, or for each number of a point.
  ///   - place: The question's keys and list positions.
  ///   - context: Gives the time zone, and how numbers are written.
  func edits(typed texts: [String], at place: [String], in context: FillingContext) throws
    -> [AnswerEdit]

  /// A draft after these edits, and after all that follows from them.
  func apply(_ edits: [AnswerEdit], to content: ReportContent, in context: FillingContext) throws
    -> ReportContent

  /// What would be signed, and what stands in the way.
  func finish(_ content: ReportContent, in context: FillingContext) throws -> FinishedContent

  /// How a signed report breaks the rules that are not in the schema.
  func flags(in content: ReportContent, _ context: FillingContext) throws -> [FieldFault]

  /// A draft's questions, with all that is wrong with its answers. Nil if the schema describes them.
  func prompts(for content: ReportContent, in context: FillingContext) throws -> (
    prompts: any FormPrompts, problems: [Problem]
  )?

  /// Why it must not be offered to phones. Empty if it can be.
  var phoneObstacles: [String] { get }

  /// Its XForm or one of its media, as Collect can read it.
  func forPhones(_ file: Bytes, named name: String) throws -> Bytes

  /// What a phone's XML says. Fails unless it has an XForm that can be run.
  func answers(in submission: XMLElement) throws -> SubmittedAnswers

  /// A signed report as a phone would have written it. Fails unless it has an XForm that can be run.
  func submission(of operation: ReportOperation, as name: SubmissionName) throws -> Bytes

  func outline(_ detail: FormOutline.Detail) -> FormOutline

  /// Nil if the schema's titles are all that it has.
  func words(for content: ReportContent, in context: FillingContext) throws -> (any FormWords)?
}

/// A form's words for one report, in one language. A place is the keys and positions of an answer.
package protocol FormWords {
  func title(at place: [String]) -> String?
  func title(ofChoice value: String, at place: [String]) -> String?
  /// Whether a person is shown it, unlike a calculation or metadata.
  func isAsked(at place: [String]) -> Bool
}

/// Makes the logic of forms that have an XForm. `SatchelXForms` has it.
package protocol FormEngine: Sendable {
  /// - Parameter read: Gives one of the source's files by its hash.
  func logic(of form: Form, from source: FormSource, read: (Digest) throws -> Bytes) throws
    -> any FormLogic
}
