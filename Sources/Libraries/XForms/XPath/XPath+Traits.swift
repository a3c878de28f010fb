import SatchelCore

extension XPath {
  /// What there is anywhere in an expression that could make its result another at another time or place.
  /// It is asked of every rule for every report, and so is worked out as the rule is parsed.
  struct Traits: OptionSet, Sendable {
    let rawValue: UInt8

    static let chance = Self(rawValue: 1 << 0)
    static let now = Self(rawValue: 1 << 1)
    static let today = Self(rawValue: 1 << 2)
    /// It quotes the form's words, in whichever language.
    static let words = Self(rawValue: 1 << 3)
    /// It needs the time zone as that stood on another day.
    static let zone = Self(rawValue: 1 << 4)
    /// JavaRosa gives another result for it than the specification, or one that depends on the phone's language.
    static let oddOnPhones = Self(rawValue: 1 << 5)
    /// It reads a list, or the last report.
    static let otherData = Self(rawValue: 1 << 6)
  }

  var traits: Traits {
    switch self {
    case .text, .number: []
    case .negated(let inner): inner.traits
    case .chain(let first, let rest): rest.reduce(first.traits) { $0.union($1.1.traits) }
    case .call(let call): call.traits
    case .path(let path): path.traits
    }
  }

  var quotesWords: Bool { traits.contains(.words) }
}

extension XPath.Traits {
  init(of function: Function, _ arguments: [XPath]) {
    let own: Self =
      switch function {
      case .random, .uuid: .chance
      case .now: .now
      case .today: .today
      case .choiceName, .itext: .words
      case .decimalDateTime: .zone
      case .pulldata: .otherData
      case .distance, .max: .oddOnPhones
      case .stringLength, .normalizeSpace: arguments.isEmpty ? .oddOnPhones : []
      case .formatDate, .formatDateTime:
        Self.dependsOnLocale(arguments.last?.literal) ? .oddOnPhones : []
      default: []
      }
    self = arguments.reduce(own) { $0.union($1.traits) }
  }

  init(startingAt start: XPath.Path.Start, _ steps: [XPath.Step]) {
    switch start {
    case .instance: self = .otherData
    case .nodes(let inner): self = inner.traits
    default: self = []
    }
    for predicate in steps.lazy.flatMap(\.predicates) {
      formUnion(predicate.traits)
      if case .number = predicate { insert(.oddOnPhones) }
    }
  }

  /// The names of days and months do, and so does the day on which a week starts.
  private static func dependsOnLocale(_ format: String?) -> Bool {
    format.map { format in ["%a", "%b", "%W"].contains { format.contains($0) } } ?? true
  }
}
