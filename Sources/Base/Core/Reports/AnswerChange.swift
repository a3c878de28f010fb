/// One answer that an edit changes, whether a person typed it or the form worked it out.
public struct AnswerChange: Equatable, Sendable, JSONRepresentable {
  /// Its keys and list positions. The files of the report are compared as `(photos)`.
  public let path: [String]
  /// What it was. Nil if there was no answer.
  public let from: JSONValue?
  /// What it is now. Nil if there is no answer.
  public let to: JSONValue?

  package var field: String { path.joined(separator: ".") }
  package var json: JSONValue { .record(["field": field, "from": from, "to": to]) }
}

extension ReportContent {
  /// Every answer that differs from an earlier version's.
  package func changes(from earlier: ReportContent) -> [AnswerChange] {
    let versions = [earlier, self].map { $0.payload.answers() + $0.photoList }
    let values = versions.map { Dictionary($0) { first, _ in first } }
    var seen = Set<[String]>()
    return (versions[1] + versions[0]).map(\.0)
      .filter { seen.insert($0).inserted && values[0][$0] != values[1][$0] }
      .map { AnswerChange(path: $0, from: values[0][$0], to: values[1][$0]) }
  }
}

extension JSONValue {
  /// Each answer in it with its place, those in entries too. A position, a line and a list of choices
  /// are one answer each.
  package func answers(at place: [String] = []) -> [([String], JSONValue)] {
    if let members = object?.members, place.isEmpty || Position(self) == nil {
      return members.flatMap { $1.answers(at: place + [$0]) }
    }
    if let entries = array, entries.contains(where: { $0.object != nil && Position($0) == nil }) {
      return entries.enumerated().flatMap { $1.answers(at: place + [String($0)]) }
    }
    return isNull || self == "" || self == [] ? [] : [(place, self)]
  }
}
