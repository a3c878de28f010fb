import SatchelCore
import SatchelFormat

/// How the questions of one version of a form differ from those of the version before.
package struct VersionChanges: Sendable {
  package typealias Question = TableLayout.Question

  /// Neither has the questions that a person has said are renamed.
  package private(set) var added: [Question] = []
  package private(set) var removed: [Question] = []
  package private(set) var retyped: [(question: Question, from: AnswerKind)] = []
  /// Those that seem only to be moved or renamed. They hold only once a person says so.
  package private(set) var proposed: [QuestionRename] = []

  init() {}

  init(from earlier: FormOutline, to later: FormOutline, renames: [QuestionRename]) {
    self.init(comparing: earlier, later, renames)
    // Once a repeat is taken for renamed, the questions in it can be compared too.
    var rest = self
    while case let found = rest.likelyRenames().filter({ !proposed.contains($0) }), !found.isEmpty {
      proposed += found
      rest = Self(comparing: earlier, later, renames + proposed)
    }
  }

  private init(comparing earlier: FormOutline, _ later: FormOutline, _ renames: [QuestionRename]) {
    let versions = [earlier, later].map { given in
      var outline = given
      outline.moves = QuestionMoves(renames, on: outline.form)
      return TableLayout([outline]).questions
    }
    let kinds = versions.map {
      Dictionary($0.map { ($0.name, $0.column.kind) }) { first, _ in first }
    }
    // A JSON form can say by itself what it renames.
    let migrated = later.form.migrations.filter { $0.from == earlier.form.version }.flatMap(
      \.renamed)
    added = versions[1].filter {
      kinds[0][$0.name] == nil && !migrated.map(\.new).contains($0.name)
    }
    removed = versions[0].filter {
      kinds[1][$0.name] == nil && !migrated.map(\.old).contains($0.name)
    }
    retyped = versions[1].compactMap { question in
      kinds[0][question.name].flatMap { $0 == question.column.kind ? nil : (question, $0) }
    }
  }

  /// A question that keeps its own name has been moved, and one that keeps its label has been renamed.
  private func likelyRenames() -> [QuestionRename] {
    var found: [QuestionRename] = []
    for trait in [{ $0.path.last }, { $0.label?.matchKey }] as [(TableLayout.Column) -> String?] {
      func byTrait(_ questions: [Question]) -> [[String]?: [Question]] {
        Dictionary(grouping: questions) { question in
          trait(question.column).map {
            [$0, question.tableName, "\(question.column.kind == .repeating)"]
          }
        }
      }
      let arrivals = byTrait(added)
      for (key, gone) in byTrait(removed) where key != nil && gone.count == 1 {
        guard let come = arrivals[key], come.count == 1 else { continue }
        let rename = QuestionRename(
          in: come[0].repeats, from: gone[0].column.path, to: come[0].column.path)
        let isTaken = found.contains {
          $0.oldName == rename.oldName || $0.newName == rename.newName
        }
        if !isTaken { found.append(rename) }
      }
    }
    return found.sorted(on: \.oldName)
  }

  package var warnings: [Warning] {
    guard !proposed.isEmpty else { return [] }
    let pairs = proposed.map { "\($0.oldName)=\($0.newName)" }.joined(separator: ", ")
    return [
      Warning(
        .inputDoubtful,
        tr(
          "These questions seem only to be moved or renamed, and each gets two columns: \(pairs.abridged(to: 2000))."
        ),
        remedy: .renameQuestions)
    ]
  }
}
