import SatchelCore
import SatchelCrypto
import SatchelPlatform

/// Publishes and retires form versions (A3).
package struct Forms {
  let store: DepotStore
  let environment: Environment

  package func catalog() throws -> FormCatalog { try store.read { try $0.catalog() } }

  /// Publishes a form version from JSON that a person saved. Giving the same one again is no change.
  package func add(_ saved: Bytes, isDryRun: Bool = false) throws -> AddedForm {
    let form: Form
    do {
      let text = try DecodedText(saved, guessing: false).utf8
      form = try Form(text: text, hash: Digest(of: text))
      try form.reviewForPublishing()
    } catch let error as SatchelError where error.code == .inputInvalid {
      throw SatchelError(.formInvalid, error.message, remedy: error.remedy)
    }
    return try store.dryRun(if: isDryRun) { store in
      // By itself, so that it stands even if another form is damaged too.
      try store.write { db in try db.mend(form) }
      return try store.write { db in
        let ledger = try Ledger(db, environment)
        let catalog = try db.catalog()
        if let id = try? catalog.id(matching: form.id), !id.isIdentical(with: form.id) {
          throw SatchelError(
            .formInvalid, "A form is already published as \(id).",
            hint: "Spell the id the same way, or choose another.")
        }
        let versions = catalog.versions(of: form.id).map(\.form)
        if let published = versions.first(where: { $0.version == form.version }) {
          guard published.json == form.json else {
            throw SatchelError(
              .alreadyExists,
              "The form \(form.name) is published, and a published version never changes.",
              hint: "Set its version to \((versions.last?.version ?? 0) + 1), and add it again.")
          }
          return AddedForm(form: published, isNew: false, warnings: [])
        }
        try save(PublishedForm(form: form, isRetired: false), db, ledger)
        return AddedForm(
          form: form, isNew: true, warnings: Self.warnings(on: form, following: versions))
      }
    }
  }

  /// Stops a version from being used. Reports still on their way are accepted only if they can be
  /// migrated, so it asks first if they cannot (A3).
  package func retire(_ typedID: String, version: Int, isConfirmed: Bool) throws -> Form {
    try store.write { db in
      let ledger = try Ledger(db, environment)
      let catalog = try db.catalog()
      let versions = catalog.versions(of: try catalog.id(matching: typedID))
      guard let entry = versions.first(where: { $0.form.version == version }) else {
        throw SatchelError(
          .notFound, "The form \(typedID) has no version \(version).",
          remedy: .seeList(.forms))
      }
      guard !entry.isRetired else { return entry.form }
      let retired = PublishedForm(form: entry.form, isRetired: true)
      let after = FormCatalog(versions.map { $0.form === entry.form ? retired : $0 })
      let stranded = versions.map(\.form).filter {
        !after.hasMigration(from: $0)
          && ($0 === entry.form
            || (after[$0.hash]?.isRetired == true && catalog.hasMigration(from: $0)))
      }
      guard stranded.isEmpty || isConfirmed else {
        throw SatchelError(
          .confirmationNeeded,
          "No migration leads on from \(stranded.map(\.name).joined(separator: " or ")). Reports on it that are still in the field will be rejected until they are amended onto a version in use.",
          remedy: .addMigrationOrConfirm)
      }
      try save(retired, db, ledger)
      return entry.form
    }
  }

  private static func warnings(on form: Form, following versions: [Form]) -> [Warning] {
    guard let previous = versions.last(where: { $0.version < form.version }),
      !form.migrations.contains(where: { $0.from == previous.version })
    else { return [] }
    let problem =
      "It has no migration from version \(previous.version), so reports on that version stay as they are."
    return [Warning(.schemaUnsupported, problem)]
  }

  private func save(_ entry: PublishedForm, _ db: DepotWriteTransaction, _ ledger: Ledger) throws {
    try db.save(entry, changed: ledger.append(.form(entry)))
  }
}
