import SatchelCore
import Synchronization

/// An ODK XForm, read and ready to run. It never changes, and threads share it.
package final class XForm: Sendable {
  /// Data beside the answers, which `instance()` names.
  enum Instance: Sendable {
    case inline(DataTree)
    case file(String)
    /// The last report that this device completed on the form.
    case lastSaved
    case answers
  }

  /// Where pyxform puts the sheet `external_choices`.
  package static let externalChoicesFile = "itemsets.csv"

  package let id: String
  /// As its author wrote it. It may be empty.
  package let version: String
  package let title: String
  /// The files that it names: lists, pictures and sound.
  package let fileNames: [String]
  /// What its author should know, each under the name of its question.
  package let remarks: [FieldFault]
  /// What in it would strand or divert the work of a phone.
  package let phoneObstacles: [String]

  /// Its one child is the root of the answers.
  let document: Field
  let body: Control
  let steps: [Step]
  let translations: Translations
  let instances: [String: Instance]
  /// The actions that run when a report is started.
  let openingActions: [Action]
  let entities: [EntityDeclaration]
  /// Whether any rule looks at the day or the time.
  let readsClock: Bool
  let namesAssignments: Bool
  let readsLastReport: Bool
  let listUses: ListUses
  let asksForTimes: Bool
  /// Of its XML.
  let byteCount: Int
  /// The keys of the first field of each kind that the app fills in.
  let metadataPaths: [Field.Metadata: [String]]
  private let patterns = Mutex<[String: Pattern]>([:])

  /// Fails, naming each, if it has parts that cannot be run.
  package init(parsing xml: Bytes) throws {
    let reader = try XFormReader(XMLElement(parsing: xml))
    let dependencies = Dependencies(of: reader.document)
    dependencies.review(reader.findings)
    try reader.findings.refuseIfFaulty()
    byteCount = xml.count
    id = reader.id
    version = reader.version
    title = reader.title
    document = reader.document
    body = reader.body
    steps = Self.steps(of: body.children)
    translations = reader.translations
    instances = reader.instances
    openingActions = reader.openingActions
    entities = reader.entities
    asksForTimes = reader.document.descendants.contains {
      [.time, .dateTime].contains($0.type) && $0.metadata == nil
    }
    listUses = ListUses(reader)
    // With `search()`, a choice's picture names a column, and no file.
    fileNames = reader.findings.fileNames.subtracting(listUses.pictureColumns.map(\.column))
      .sorted()
    remarks = reader.findings.remarks
    phoneObstacles = forTheRecord { Self.phoneObstacles(in: xml, reader, dependencies) }
    readsClock = reader.findings.readsClock
    let metadata = reader.document.descendants.compactMap { field in
      field.metadata.map { ($0, field.path) }
    }
    metadataPaths = Dictionary(metadata) { first, _ in first }
    namesAssignments = fileNames.contains(AssignmentList.fileName)
    readsLastReport = instances.values.contains { if case .lastSaved = $0 { true } else { false } }
  }

  /// The default comes first.
  package var languages: [String] { translations.languages }
  /// The lists that its reports change.
  package var entityLists: [EntityList] { entities.lists }

  var root: Field { document.children[0] }

  /// Whether an instance has answers, and is no list.
  func isOfAnswers(instance id: String) -> Bool {
    switch instances[id] {
    case .lastSaved, .answers: true
    default: false
    }
  }

  func readsLastReport(_ rule: XPath) -> Bool {
    readsLastReport && rule.traits.contains(.otherData)
      && rule.hasPart { part in
        guard case .instance(let id)? = part.path?.start, case .lastSaved = instances[id] else {
          return false
        }
        return true
      }
  }

  func readsAssignments(_ rule: XPath) -> Bool { reads(rule) { $0 == AssignmentList.fileName } }

  /// Whether a rule looks into a list whose file's name `isMeant`.
  func reads(_ rule: XPath, where isMeant: (String) -> Bool) -> Bool {
    rule.traits.contains(.otherData) && rule.hasPart { file(readBy: $0).map(isMeant) == true }
  }

  /// The file of the list that a path or `pulldata()` starts from.
  func file(readBy part: XPath) -> String? {
    var id = part.call.flatMap { $0.function == .pulldata ? $0.arguments[0].literal : nil }
    if case .instance(let name)? = part.path?.start { id = name }
    guard let id else { return nil }
    return switch instances[id] {
    case .file(let name): name
    case nil: XFormFindings.tableFile(id)
    default: nil
    }
  }

  func pattern(_ source: String) throws -> Pattern {
    if let pattern = patterns.withLock({ $0[source] }) { return pattern }
    let pattern = try Pattern(java: source)
    // A form can make patterns from answers, without end.
    let mostKept = 1000
    patterns.withLock { if $0.count < mostKept { $0[source] = pattern } }
    return pattern
  }
}
