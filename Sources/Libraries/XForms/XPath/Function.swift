/// The functions of the ODK XForms specification, and those that Collect adds.
enum Function: String, CaseIterable, Sendable {
  // Logic
  case `if`, coalesce, once, depend, `true`, `false`, boolean, not, checklist
  case booleanFromString = "boolean-from-string"
  case weightedChecklist = "weighted-checklist"

  // Numbers
  case number, int, round, abs, pow, sqrt, exp, exp10, log, log10, pi
  case sin, cos, tan, asin, acos, atan, atan2, sum, min, max

  // Text
  case string, concat, join, substr, translate, contains, regex, digest, selected
  case substringBefore = "substring-before"
  case substringAfter = "substring-after"
  case startsWith = "starts-with"
  case endsWith = "ends-with"
  case stringLength = "string-length"
  case normalizeSpace = "normalize-space"
  case base64Decode = "base64-decode"
  case extractSigned = "extract-signed"
  case selectedAt = "selected-at"
  case countSelected = "count-selected"

  // Dates
  case today, now, date
  case dateTime = "date-time"
  case decimalDateTime = "decimal-date-time"
  case decimalTime = "decimal-time"
  case formatDate = "format-date"
  case formatDateTime = "format-date-time"

  // Places
  case area, distance, geofence, intersects

  // Nodes, lists and the form itself
  case count, position, randomize, pulldata, version, property, random, uuid
  case countNonEmpty = "count-non-empty"
  case indexedRepeat = "indexed-repeat"
  case choiceName = "jr:choice-name"
  case itext = "jr:itext"
  /// It stands only in an appearance.
  case search

  init?(named name: String) {
    let aliases: [String: Function] = ["is-selected": .selected, "enclosed-area": .area]
    guard let function = Function(rawValue: name) ?? aliases[name] else { return nil }
    self = function
  }

  var arity: ClosedRange<Int> {
    switch self {
    case .true, .false, .pi, .today, .now, .version, .random: 0...0
    case .stringLength, .normalizeSpace, .position, .uuid: 0...1
    case .once, .boolean, .not, .booleanFromString, .number, .int, .abs, .sqrt, .exp, .exp10, .log,
      .log10, .sin, .cos, .tan, .asin, .acos, .atan, .sum, .string, .base64Decode, .countSelected,
      .date, .dateTime, .decimalDateTime, .decimalTime, .area, .intersects, .count, .countNonEmpty,
      .property,
      .itext:
      1...1
    case .round, .randomize: 1...2
    case .coalesce, .pow, .atan2, .contains, .regex, .selected, .substringBefore, .substringAfter,
      .startsWith, .endsWith, .extractSigned, .selectedAt, .formatDate, .formatDateTime, .geofence,
      .choiceName:
      2...2
    case .substr, .digest: 2...3
    case .if, .translate: 3...3
    case .pulldata: 4...4
    case .indexedRepeat: 3...11
    case .search: 1...6
    case .concat: 0...Int.max
    case .depend, .min, .max, .join, .distance: 1...Int.max
    case .checklist, .weightedChecklist: 2...Int.max
    }
  }

  func takes(_ count: Int) -> Bool {
    switch self {
    case .indexedRepeat: arity.contains(count) && !count.isMultiple(of: 2)
    case .weightedChecklist: arity.contains(count) && count.isMultiple(of: 2)
    case .search: [1, 4, 6].contains(count)
    default: arity.contains(count)
    }
  }

  var givesBoolean: Bool {
    [
      .true, .false, .boolean, .not, .checklist, .booleanFromString, .weightedChecklist, .contains,
      .regex, .selected, .startsWith, .endsWith, .geofence, .intersects,
    ].contains(self)
  }
}
