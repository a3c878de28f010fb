import SatchelCore
import SatchelPlatform

extension Forms {
  /// The questions of the newest version, then those of versions whose answers do not migrate.
  /// What the form only notes by itself comes last.
  package func columns(of id: String) throws -> [AnswerTable.Column] {
    let catalog = try catalog()
    let versions = catalog.versions(of: id).reversed().filter {
      !catalog.hasMigration(from: $0.form)
    }
    let context = environment.context(for: environment.newID())
    var seen = Set<String>()
    var asked: [AnswerTable.Column] = []
    var noted: [AnswerTable.Column] = []
    for entry in versions {
      let wording = ReportRules(try logic(of: entry), in: context)
        .wording(of: ReportContent(payload: .emptyObject, photos: []))
      for field in AnswerTable.questions(in: entry.form.root) where seen.insert(field.name).inserted
      {
        let column = AnswerTable.Column(field: field.name, label: wording.label(at: field.path))
        if wording.isAsked(at: field.path) { asked.append(column) } else { noted.append(column) }
      }
    }
    return asked + noted
  }
}
