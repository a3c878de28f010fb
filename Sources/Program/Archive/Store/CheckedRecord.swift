import SatchelCore
import SatchelFormat

/// A line that has the hash which the ledger gives for it, and the signature that it needs.
struct CheckedRecord: Sendable {
  enum Content: Sendable {
    case operation(OperationSummary)
    /// A decision, a review, an upload or a notice.
    case note(ReportID, JSONValue)
    case form(PublishedForm)
    case assignment(Assignment)
    case entity(EntityID)
  }

  let named: NamedRecord
  let signed: SignedLine
  let content: Content
  /// The photos that it names.
  var photos: [Digest] = []
}

/// What the views show of an operation.
struct OperationSummary: Sendable {
  let report: ReportID
  let account: String
  let author: String
  let deviceTime: Timestamp
  let assignment: String?
  let form: String
  let formVersion: Int
  /// On the newest version of their form that they migrate to, with those that this drops.
  let answers: JSONValue
  let position: Position?
  let photos: JSONValue?

  init(_ operation: ReportOperation, account: String, _ catalog: FormCatalog) {
    report = operation.reportID
    self.account = account.withoutNul
    author = operation.author.by.withoutNul
    deviceTime = operation.author.time
    assignment = operation.assignmentID?.withoutNul
    form = operation.formID.withoutNul
    // A rejected operation may name a form that nobody has.
    let migrated = try? catalog.migratedAnswers(of: operation)
    var all = migrated?.payload ?? operation.payload
    for (name, value) in migrated?.leftBehind.members ?? [] where all[dotted: name] == nil {
      all[dotted: name] = value
    }
    // A slot for photos is a question too, whose answer is only in the list of files.
    for photo in operation.photos {
      guard let field = photo.field,
        migrated?.form.photos.slots.contains(where: { $0.name == field }) == true,
        all[dotted: field] == nil
      else { continue }
      all[dotted: field] = .string(photo.name)
    }
    formVersion = migrated?.form.version ?? operation.schemaVersion
    answers = (migrated.map { catalog.moves(on: $0.form).apply(to: all) } ?? all).forAnalysis
    position = Position(migrated?.form.location.flatMap { all[dotted: $0] })
    let pictures = operation.photos.withoutSubmission
    photos = pictures.isEmpty ? nil : pictures.json.forAnalysis
  }

  /// Those that change with the forms, for telling whether a stored row is up to date.
  var migrated: JSONValue {
    Self.migrated(
      version: formVersion, answers: answers,
      place: [position?.latitude.double, position?.longitude.double])
  }

  static func migrated(version: Int, answers: JSONValue, place: [Double?]) -> JSONValue {
    // Adding zero drops the sign of a zero, as SQLite does.
    [version.json, answers, place.map { $0.map { ($0 + 0).description } ?? "" }.json]
  }
}
