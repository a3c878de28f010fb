/// Every form version that a depot has published, or that a device has heard of.
package struct FormCatalog: Sendable {

  /// By ID, and then by version.
  package let entries: [PublishedForm]
  /// By form. Only a depot and an archive have them.
  package let renames: [String: [QuestionRename]]
  private let byHash: [Digest: PublishedForm]

  package init(_ entries: [PublishedForm], renames: [String: [QuestionRename]] = [:]) {
    self.renames = renames
    self.entries = entries.sorted { ($0.form.id, $0.form.version) < ($1.form.id, $1.form.version) }
    byHash = Dictionary(entries.map { ($0.form.hash, $0) }) { first, _ in first }
  }

  package subscript(hash: Digest) -> PublishedForm? { byHash[hash] }

  /// Whether both have the same versions, and have retired and renamed the same.
  package func hasSameVersions(as other: FormCatalog) -> Bool {
    renames == other.renames
      && entries.elementsEqual(other.entries) {
        $0.form.hash == $1.form.hash && $0.isRetired == $1.isRetired
      }
  }

  /// The form that a stored report names.
  package func form(withHash hash: Digest) throws -> Form { try entry(withHash: hash).form }

  package func entry(withHash hash: Digest) throws -> PublishedForm {
    guard let entry = self[hash] else {
      throw SatchelError.storeDamaged(tr("a report's form is missing."))
    }
    return entry
  }

  package func versions(of id: String) -> [PublishedForm] { entries.filter { $0.form.id == id } }

  /// All that the reading of a form's reports depends on.
  package func stamp(of id: String) -> Bytes {
    versions(of: id).flatMap { $0.form.hash.bytes + [$0.isRetired ? 1 : 0] }
      + (renames[id] ?? []).json.compact
  }

  package func moves(on form: Form) -> QuestionMoves {
    QuestionMoves(renames[form.id] ?? [], on: form)
  }

  /// The version that new reports use.
  package func newest(_ id: String) -> Form? { versions(of: id).last { !$0.isRetired }?.form }

  /// The forms on which a report can be started, each in the version that it would get.
  package var startable: [Form] { entries.map(\.form).filter { newest($0.id) === $0 } }

  /// The form's own ID for one that a person typed.
  package func id(matching typed: String) throws -> String {
    if let entry = entries.first(where: { $0.form.id.folded == typed.folded })
      ?? entries.first(where: { $0.form.id.matchKey == typed.matchKey })
    {
      return entry.form.id
    }
    let known = Set(entries.map(\.form.id)).sorted()
    throw SatchelError(
      .notFound, tr("There is no form \(typed).\(typed.suggestion(among: known))"),
      remedy: known.isEmpty
        ? .publishForm : .advice(tr("The forms are: \(known.joined(separator: ", ")).")))
  }

  /// The faults of a verdict on that operation, in the reader's words.
  package func translated(_ faults: [FieldFault], of operation: ReportOperation) -> [FieldFault] {
    faults.translated {
      byHash[operation.formHash]?.form.faults(in: operation.payload, photos: operation.photos) ?? []
    }
  }

  /// The versions that a phone cannot tell from this one, since only their media differ. It is among them.
  package func siblings(of entry: PublishedForm) -> [PublishedForm] {
    guard let version = entry.source?.version else { return [entry] }
    return versions(of: entry.form.id).filter { $0.source?.version == version }
  }

  /// How an operation stands with the form version that it names (V7, V8).
  ///
  /// - Parameter isEdit: Whether its report has had a revision on that version.
  package func fit(of operation: ReportOperation, isEdit: Bool = false) -> FormFit {
    guard let entry = byHash[operation.formHash], entry.form.id == operation.formID,
      entry.form.version == operation.schemaVersion
    else { return .unsupported }
    let faults = forTheRecord { entry.form.faults(in: operation.payload, photos: operation.photos) }
    if entry.isRetired, !isEdit {
      // Faulty answers could not be valid after migrating either, and V8 says why more usefully.
      let canMigrate =
        faults.isEmpty
        ? migrate(operation.payload, from: entry.form).form !== entry.form
        : hasMigration(from: entry.form)
      guard canMigrate else { return .unsupported }
    }
    return .checked(faults)
  }

  /// Whether migrations lead from `form` to a version that is in use.
  package func hasMigration(from form: Form) -> Bool {
    !reachable(from: MigratedAnswers(form: form, payload: .emptyObject)).isEmpty
  }

  /// The answers on the newest version in use on which they are valid, else as they are (V14).
  package func migrate(_ payload: JSONValue, from form: Form) -> MigratedAnswers {
    let original = MigratedAnswers(form: form, payload: payload)
    return reachable(from: original).last { $0.form.schema.faults(in: $0.payload).isEmpty }
      ?? original
  }

  package func migratedAnswers(of operation: ReportOperation) throws -> MigratedAnswers {
    migrate(operation.payload, from: try form(withHash: operation.formHash))
  }

  /// The answers on the newest version in use, valid or not, for a person to finish. Any that have no
  /// field there are set aside. Nil if there is no other version to move to.
  package func moveToNewest(_ payload: JSONValue, from form: Form) -> MigratedAnswers? {
    guard let target = newest(form.id), target !== form else { return nil }
    let original = MigratedAnswers(form: form, payload: payload)
    var answers = reachable(from: original).last ?? original
    answers.form = target
    answers.setAsideStrays()
    return answers
  }

  /// The answers on each later version in use that migrations lead to, oldest first.
  private func reachable(from start: MigratedAnswers) -> [MigratedAnswers] {
    var reached = [start]
    for entry in versions(of: start.form.id) where entry.form.version > start.form.version {
      // A migration straight from the oldest version knows the most about its answers.
      for var answers in reached {
        guard
          let migration = entry.form.migrations.first(where: { $0.from == answers.form.version })
        else { continue }
        migration.apply(to: &answers)
        answers.form = entry.form
        reached.append(answers)
        break
      }
    }
    return reached.dropFirst().filter { byHash[$0.form.hash]?.isRetired == false }
  }
}

extension [PublishedForm] {
  /// The last of these versions on which a report has the fewest flags.
  package func bestFit(flags: (PublishedForm) -> [FieldFault]) -> (
    version: PublishedForm, flags: [FieldFault]
  )? {
    var best: (version: PublishedForm, flags: [FieldFault])?
    for version in reversed() where best?.flags.isEmpty != true {
      let found = flags(version)
      if found.count < best?.flags.count ?? .max { best = (version, found) }
    }
    return best
  }
}

package enum FormFit: Equatable, Sendable {
  case unsupported
  case checked([FieldFault])
}
