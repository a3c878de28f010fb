import SatchelCore

/// What the index holds of one report.
struct IndexEntry: Sendable {
  /// All that it is made from. Any thread can make the entry.
  struct Source: Sendable {
    let report: DepotReport
    let person: String
    let assignment: Assignment?
    /// Nil if its record is damaged.
    let line: StoredLine?
    /// The files that are not in its head: those from an app, and from a duplicate.
    let uploads: [Photo]
  }

  private static let longestCell = 300

  let report: DepotReport
  private(set) var flagCount = 0
  private(set) var photoCount = 0
  private(set) var picture: Digest?
  private(set) var position: Position?
  private(set) var cells = JSONObject()
  private(set) var words = ""

  static func key(of field: String) -> String { Hex.encode(Bytes(field)) }

  /// - Parameter logics: By the hashes of their forms.
  init(
    _ source: Source, _ catalog: FormCatalog, logics: [Digest: any FormLogic],
    _ folder: inout TextFolder
  ) {
    report = source.report
    var shown = [
      report.id.description, report.id.short, report.account, source.person, report.filledBy,
      "\(report.received.day)", report.assignmentID ?? "",
    ]
    shown +=
      source.assignment.map { [$0.title ?? ""] + $0.details.members.compactMap(\.value.string) }
      ?? []
    position = source.assignment?.position
    if let operation = try? source.line.map({ try ReportOperation(line: $0.checked(as: "")) }) {
      let photos = operation.photos.withoutSubmission.adding(uploads: source.uploads)
      photoCount = photos.count
      picture = photos.first { MediaType.named($0.mediaType).isViewable }?.sha256
      shown += [operation.author.by] + photos.compactMap(\.caption)
      shown += takeAnswers(of: operation, photos: photos, catalog, logics, &folder)
    } else {
      // Its own page says what is wrong with it.
      flagCount = 1
    }
    words = SearchWords.text(shown.joined(separator: "\n"), &folder)
  }

  /// Returns the words of its answers.
  private mutating func takeAnswers(
    of operation: ReportOperation, photos: [Photo], _ catalog: FormCatalog,
    _ logics: [Digest: any FormLogic], _ folder: inout TextFolder
  ) -> [String] {
    func rules(on form: Digest) -> ReportRules? {
      logics[form].map { ReportRules($0, in: FillingContext(of: operation)) }
    }
    guard let answers = try? catalog.migratedAnswers(of: operation) else {
      return Self.texts(in: operation.payload)
    }
    flagCount =
      catalog.flags(on: operation, photos: photos) { logics[$0.form.hash] ?? SchemaLogic($0.form) }
      .count
    position = Position(answers.form.location.flatMap { answers.payload[dotted: $0] }) ?? position

    let content = ReportContent(payload: answers.payload, photos: photos)
    let wording = rules(on: answers.form.hash)?.wording(of: content) ?? AnswerWording(answers.form)
    var words = Self.texts(in: answers.payload) + Self.texts(in: answers.leftBehind.json)
    for (place, value) in Self.answers(in: answers.payload) {
      let isRepeat = value.array?.contains { $0.object != nil } == true
      let texts =
        isRepeat
        ? [(value.array?.count ?? 0).counted("entry", plural: "entries")]
        : (value.array ?? [value]).map { wording.text(of: $0, at: place) }
      words +=
        isRepeat
        ? Self.texts(in: wording.labelling(value, at: place)) : texts.filter { $0 != value.string }
      let short = texts.map { $0.abridged(to: Self.longestCell) }
      let order =
        value.number != nil || (value.bool != nil && short == [value.readable])
        ? value
        : isRepeat
          ? (value.array?.count ?? 0).json : folder.fold(short.joined(separator: " ")).text.json
      cells[Self.key(of: place.joined(separator: "."))] = .array([order] + short.map(\.json))
    }
    return words
  }

  /// A position and a list are one answer each.
  private static func answers(in value: JSONValue, at place: [String] = []) -> [(
    [String], JSONValue
  )] {
    guard let members = value.object?.members, place.isEmpty || Position(value) == nil else {
      return [(place, value)]
    }
    return members.flatMap { answers(in: $1, at: place + [$0]) }
  }

  private static func texts(in value: JSONValue) -> [String] {
    let parts = value.array ?? value.object?.members.map(\.value)
    return parts?.flatMap(texts) ?? [value.string ?? value.description]
  }
}
