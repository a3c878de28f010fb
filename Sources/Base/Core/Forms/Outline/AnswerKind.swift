/// What a question holds. An answer can always be of another shape, and is then taken as it is.
package enum AnswerKind: String, Sendable, JSONConvertible {
  case text, integer, decimal, boolean, date, time, dateTime, file
  /// A calculation whose type only its results can tell.
  case unknown
  /// Several choices, or any other list of plain values.
  case list
  case point, line, shape
  case group, repeating
  /// These two are in a phone's XML, and not among a report's answers.
  case note, instanceID

  package var isPlace: Bool { self == .point || self == .line || self == .shape }
  package var isNumeric: Bool { self == .integer || self == .decimal }
  package var canBeTyped: Bool { holdsAnswers && ![.group, .repeating, .file].contains(self) }
  package var holdsAnswers: Bool { self != .note && self != .instanceID }

  /// For a column that has both, in different versions of its form.
  package func joined(with other: Self) -> Self {
    guard self != other, other.holdsAnswers else { return self }
    guard holdsAnswers else { return other }
    let both = [self, other]
    if both.allSatisfy(\.isNumeric) { return .decimal }
    if both.allSatisfy({ $0 == .line || $0 == .shape }) { return .line }
    return both.contains(.repeating) ? .repeating : both.contains(.list) ? .list : .text
  }
}
