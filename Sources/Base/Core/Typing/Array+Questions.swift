extension Array {
  /// The question that a person means: by its whole name, or by the end of it if no other ends so.
  package func question(named typed: String, by name: (Element) -> String) throws -> Element {
    let wanted = typed.asQuestionName
    if let whole = named(wanted, by: name) { return whole }
    let ending = filter { name($0).matchKey.hasSuffix(".\(wanted.matchKey)") }
    if ending.count == 1 { return ending[0] }
    guard ending.isEmpty else {
      throw SatchelError.invalid(
        tr("More than one question is called \(typed)."),
        hint: tr(
          "Name one of these: \(ending.map(name).joined(separator: ", ").abridged(to: 500))."))
    }
    let names = map(name)
    throw SatchelError(
      .notFound,
      tr("The form has no question \(typed.abridged(to: 100)).\(wanted.suggestion(among: names))"),
      hint: tr("Its questions are: \(names.joined(separator: ", ").abridged(to: 500))."))
  }
}

extension String {
  /// ODK's own tools put a slash between a group and its question.
  package var asQuestionName: String { visible.trimmed.replacing("/", with: ".") }
}
