import SatchelCore
import SatchelXForms

/// One question, group or repeat of an XForm, as it is to be put before a person now.
public struct Question: Sendable {
  /// What it asks for, and so how its answer is written. Kinds may be added.
  public struct Kind: Hashable, Sendable {
    /// It only holds others.
    public static let group = Self(name: "group")
    /// It only has words.
    public static let note = Self(name: "note")
    /// Its answer is a list, and its children are the entries. One more empty object adds one.
    public static let repeating = Self(name: "repeating")
    /// One entry of a repeat.
    public static let entry = Self(name: "entry")
    /// Any text.
    public static let text = Self(name: "text")
    /// A whole number.
    public static let integer = Self(name: "integer")
    /// A number, which may have a `scale`.
    public static let decimal = Self(name: "decimal")
    /// A day, as RFC 3339 writes it.
    public static let date = Self(name: "date")
    /// A time of day, as RFC 3339 writes it.
    public static let time = Self(name: "time")
    /// Both, as RFC 3339 writes them.
    public static let dateTime = Self(name: "dateTime")
    /// An object with `lat` and `lon`.
    public static let point = Self(name: "point")
    /// A list of points.
    public static let line = Self(name: "line")
    /// A choice's value.
    public static let selectOne = Self(name: "selectOne")
    /// A list of choices' values.
    public static let selectMany = Self(name: "selectMany")
    /// All the choices' values, in the person's order.
    public static let rank = Self(name: "rank")
    /// The text `OK`.
    public static let acknowledge = Self(name: "acknowledge")
    /// Attach a photo whose `field` is this question's.
    public static let file = Self(name: "file")

    /// As it is spelt in Swift.
    public let name: String
  }

  /// The numbers that a slider offers.
  public struct Scale: Equatable, Sendable {
    /// The first.
    public let start: Double
    /// The last.
    public let end: Double
    /// From each to the next.
    public let step: Double
  }

  /// One thing that can be chosen.
  public struct Choice: Sendable {
    /// What the answer holds.
    public let value: String
    /// What the person reads.
    public let label: String
    /// The names of the form's files that go with it.
    public let media: [String]
  }

  /// What it asks for.
  public let kind: Kind
  /// Its keys and list positions in the answers. A step has none.
  public let path: [String]
  /// Its words, with no markup.
  public let label: String
  /// What stands below them.
  public let hint: String?
  /// The names of the form's files that go with it.
  public let media: [String]
  /// Nil unless the form asks for a range.
  public private(set) var scale: Scale?
  /// What kind of file it wants, such as `image/*`. Nil unless it wants one.
  public private(set) var mediaType: String?
  /// Whether it must be answered.
  public private(set) var isRequired = false
  /// Whether the form gives its answer, or a repeat's number of entries.
  public private(set) var isReadOnly = false
  /// Nil if it has none.
  public private(set) var answer: JSONValue?
  /// Of a long list, those that are chosen and the first that fit the search.
  public private(set) var choices: [Choice] = []
  /// What is wrong with its answer, or that it lacks one.
  public private(set) var faults: [String] = []
  /// What a group, a repeat or an entry holds.
  public let children: [Question]

  /// Its dotted name, as faults and photos have it.
  public var field: String { path.joined(separator: ".") }

  init(_ heading: StepHeading, children: [Question]) {
    kind = .group
    path = []
    label = heading.label.text
    hint = heading.hint?.plainText
    media = heading.label.files
    self.children = children
  }

  init(_ prompt: Prompt, in payload: JSONValue, _ problems: [String: [Problem]]) {
    kind = Kind(prompt.kind)
    path = prompt.place
    label = prompt.label.text
    hint = prompt.hint?.plainText
    media = prompt.label.files
    children = prompt.children.map { Question($0, in: payload, problems) }
    if case .range(let start, let end, let step) = prompt.kind {
      scale = Scale(start: start, end: end, step: step)
    }
    if case .file(let type) = prompt.kind { mediaType = type }
    isRequired = prompt.isRequired
    isReadOnly = prompt.isReadOnly || prompt.kind == .repeating(isCounted: true)
    answer = kind == .repeating ? payload.value(at: path) ?? [] : prompt.answer
    choices = prompt.options.map {
      Choice(value: $0.value, label: $0.label.text, media: $0.label.files)
    }
    faults = kind == .group ? [] : (problems[prompt.name] ?? []).filter(\.blocks).map(\.reason)
  }
}

extension Question.Kind {
  fileprivate init(_ kind: Prompt.Kind) {
    self =
      switch kind {
      case .group: .group
      case .note: .note
      case .repeating: .repeating
      case .entry: .entry
      case .text: .text
      case .integer: .integer
      case .decimal, .range: .decimal
      case .date: .date
      case .time: .time
      case .dateTime: .dateTime
      case .point: .point
      case .line: .line
      case .selectOne: .selectOne
      case .selectMany: .selectMany
      case .rank: .rank
      case .acknowledge: .acknowledge
      case .file: .file
      }
  }
}

extension Prompt.Label {
  fileprivate var text: String { words?.plainText ?? "" }
  fileprivate var files: [String] { [image, audio, video].compactMap { $0 } }
}
