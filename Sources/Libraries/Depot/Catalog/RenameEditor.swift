import SatchelCore
import SatchelFormat

/// Works out a form's renames from what a person says, and refuses any that could never hold (A5).
struct RenameEditor {
  private(set) var renames: [QuestionRename]
  private let outlines: [FormOutline]

  /// - Parameter outlines: The form's versions, oldest first.
  init(_ renames: [QuestionRename], outlines: [FormOutline]) {
    self.renames = renames
    self.outlines = outlines
  }

  /// An empty new name takes the rename back.
  mutating func apply(_ pairs: [(old: String, new: String)]) throws {
    // A repeat comes before the questions in it.
    for (old, new) in pairs.sorted(on: { $0.old.count { $0 == "." || $0 == "/" } }) {
      try new.trimmed.isEmpty ? remove(old) : add(old, new)
      try Limit.renames.check(renames.count)
    }
  }

  private mutating func remove(_ old: String) throws {
    guard let rename = renames.named(old.asQuestionName, by: \.oldName) else {
      throw SatchelError(
        .notFound, tr("Nobody has renamed \(old.abridged(to: 100))."),
        hint: tr(
          "Renamed are: \(renames.map(\.oldName).joined(separator: ", ").abridged(to: 500))."))
    }
    renames.removeAll { $0 == rename }
  }

  private mutating func add(_ old: String, _ new: String) throws {
    let known = questions()
    let (from, to) = try (
      known.question(named: old, by: \.name).question,
      known.question(named: new, by: \.name).question
    )
    guard from.repeats == to.repeats,
      (from.column.kind == .repeating) == (to.column.kind == .repeating)
    else {
      throw SatchelError.invalid(
        tr(
          "\(from.name) and \(to.name) cannot be one column, since they are not in the same repeat, or only one is a repeat."
        ),
        hint: tr("If the repeat itself has another name now, rename that first."))
    }
    let rename = QuestionRename(in: to.repeats, from: from.column.path, to: to.column.path)
    let reverse = QuestionRename(in: to.repeats, from: rename.to, to: rename.from)
    renames.removeAll { $0.oldName == rename.oldName || $0 == reverse }
    renames.append(rename)
    let holds = outlines.contains { outline in
      QuestionMoves(renames, on: outline.form).all.contains { $0.oldName == rename.oldName }
    }
    guard holds else {
      throw SatchelError.invalid(
        tr(
          "Every version that has \(from.name) has an answer for \(to.name) too, so they are two questions."
        ),
        hint: tr("Check both names."))
    }
    follow(repeatIn: rename)
  }

  /// The renames within a repeat go by its newest name.
  private mutating func follow(repeatIn rename: QuestionRename) {
    for index in renames.indices
    where renames[index].repeats.starts(with: rename.repeats + [rename.from]) {
      renames[index].repeats[rename.repeats.count] = rename.to
    }
  }

  /// The questions of all versions, by the names that those give them. Where a repeat is renamed, the
  /// questions in it can be led by either of its names.
  private func questions() -> [(name: String, question: TableLayout.Question)] {
    var seen = Set<String>()
    return outlines.reversed().flatMap { given in
      var outline = given
      outline.moves = QuestionMoves(renames, on: outline.form)
      let asWritten = TableLayout([FormOutline(of: given.form, root: given.root)]).questions
      return zip(asWritten, TableLayout([outline]).questions).flatMap { own, moved in
        let question = own.moved(into: moved)
        return [own.name, question.name].filter { seen.insert($0).inserted }.map { ($0, question) }
      }
    }
  }
}
