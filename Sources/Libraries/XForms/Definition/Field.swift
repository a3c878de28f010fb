import SatchelCore

/// One node of a form's answers, with its rules. Inside a repeat it stands for that of every entry.
///
/// It is unchecked because only `XFormReader` changes it, before anything else sees it.
final class Field: @unchecked Sendable {
  /// What the app fills in by itself.
  enum Metadata: String {
    case start, end, today, uid, username
    case deviceID = "deviceid"
    /// Such as a phone number, which a laptop does not have.
    case other
  }

  /// What some walks over a report look for, so that they can pass over groups that have none.
  struct Kinds: OptionSet {
    let rawValue: UInt8

    static let repeats = Self(rawValue: 1)
    static let files = Self(rawValue: 2)
    /// Those that start with something: a default, or metadata.
    static let presets = Self(rawValue: 4)
  }

  let name: String
  /// Links that lead up are unchecked, since checking them took a tenth of a report's time. The form holds every field.
  unowned(unsafe) let parent: Field?
  /// Its place among its parent's children.
  let index: Int
  private(set) var children: [Field] = []
  private var childrenByName: [String: Field] = [:]

  let isAttribute: Bool
  /// Whether it is among a report's answers. Of attributes, only some of an entity's are.
  private(set) var isStored: Bool
  private var hasElements = false
  var isRepeat = false
  var type = AnswerType.text
  /// Whether its line closes round an area.
  var isShape = false
  var defaultText = ""
  var metadata: Metadata?
  var relevant: XPath?
  var required: XPath?
  var readOnly: XPath?
  var constraint: XPath?
  var calculation: XPath?
  var constraintMessage: Phrase?
  var requiredMessage: Phrase?
  /// The longest edge that the author wants for its photo.
  var maxPixels: Int?
  /// The property of an entity that it is saved to.
  var entityProperty: String?
  /// Nil if nobody is shown it.
  var control: Control?

  /// How many entries a repeat must have.
  var count: XPath?
  /// Whether the form opens with an entry of this repeat.
  var startsWithEntry = false
  /// Whether its count depends on its own entries, as in "ask again until the answer is no".
  var countsItself = false

  var isSetByAction = false
  /// The actions that run when its answer changes, or when it is a new entry.
  var actions: [Action] = []

  /// Whether its calculation, once it has given something, is not done again.
  var keepsResult = false
  /// Whether its calculation can pass on what a person gave it, as `if(…, …, .)` does.
  var readsItself = false
  /// Whether its calculation could rightly have given something else at the time.
  var isUnrepeatable = false

  /// Of all that is below it.
  private(set) var holds: Kinds = []
  /// How many nodes it has with no entries, itself included.
  private(set) var nodeCount = 1

  init(name: String, in parent: Field?) {
    self.name = name
    self.parent = parent
    index = parent?.children.count ?? 0
    isAttribute = name.hasPrefix("@")
    isStored = !isAttribute
    if !isAttribute { parent?.hasElements = true }
    parent?.children.append(self)
    parent?.childrenByName[name] = self
  }

  /// Has an attribute stored as an answer is.
  func keepAmongAnswers() {
    isStored = true
    parent?.hasElements = true
    if isComputed { defaultText = "" }
  }

  /// Call it once the whole form has been read.
  func noteWhatItHolds() {
    for child in children {
      child.noteWhatItHolds()
      holds.formUnion(child.holds)
      if child.isRepeat { holds.insert(.repeats) } else { nodeCount += child.nodeCount }
      if child.type == .file { holds.insert(.files) }
      if child.metadata != nil || !child.defaultText.isEmpty { holds.insert(.presets) }
    }
  }

  subscript(name: String) -> Field? { childrenByName[name] }

  var isGroup: Bool { isRepeat || hasElements }
  /// From the document down to itself.
  var lineage: [Field] { sequence(first: self, next: \.parent).reversed() }
  var document: Field { parent?.document ?? self }
  var descendants: [Field] { children.flatMap { [$0] + $0.descendants } }
  /// Its keys in a report's answers, which leave out the document and the root.
  var path: [String] { lineage.dropFirst(2).map(\.name) }
  var isInRepeat: Bool { parent.map { $0.isRepeat || $0.isInRepeat } ?? false }
  /// Whether the form, and not a person, may give it its value.
  var isComputed: Bool { calculation != nil || metadata != nil || isSetByAction }

  /// Whether it is read-only whatever the answers are, as a note is.
  var isAlwaysReadOnly: Bool { readOnly?.call?.function == .true }

  /// Whether it only shows words, and so never has an answer.
  var isNote: Bool {
    isAlwaysReadOnly && type == .text && control?.kind == .input && !isComputed
      && defaultText.isEmpty
  }

  /// Where a path leads, whatever its predicates. Nil if it leaves the answers, or names nothing.
  ///
  /// - Parameter current: What `current()` means, if that is not this field.
  func field(at path: XPath.Path, current: Field? = nil) -> Field? {
    if let positions = path.positions { return positions.reduce(document) { $0.children[$1] } }
    return path.steps.reduce(start(of: path, current: current ?? self)) { $0?.field(after: $1) }
  }

  func start(of path: XPath.Path, current: Field) -> Field? {
    switch path.start {
    case .document: document
    case .context: self
    case .current: current
    case .instance, .nodes: nil
    }
  }

  func field(after step: XPath.Step) -> Field? {
    switch step.axis {
    case .child(let name): self[name]
    case .parent: parent
    case .same: self
    case .anyChild: nil
    }
  }
}

/// Something that the form does by itself, when it is opened or an answer changes.
struct Action: Sendable {
  enum Kind: Sendable {
    case set(XPath)
    /// Takes the position in the background.
    case locate
  }

  let kind: Kind
  unowned(unsafe) let target: Field
}
