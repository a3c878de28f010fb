import SatchelCore
import SatchelCrypto

/// What came of publishing a form.
public struct AddedForm: Sendable {
  package let form: Form
  /// Whether it was not published already.
  public let isNew: Bool
  /// What its author should know, such as a missing migration.
  public package(set) var warnings: [Warning]

  /// The form's ID.
  public var formID: String { form.id }
  /// Its version.
  public var version: Int { form.version }
}

extension DepotEngine {
  package func forms() throws -> FormCatalog { try store.catalog() }

  /// Publishes a form version from JSON that a person saved. Giving the same one again is no change.
  package func addForm(_ saved: Bytes, isDryRun: Bool = false) throws -> AddedForm {
    let form: Form
    do {
      let text = try DecodedText(saved, guessing: false).utf8
      form = try Form(text: text, hash: Digest(of: text))
      try form.reviewForPublishing()
    } catch let error as SatchelError where error.code == .inputInvalid {
      throw SatchelError(.formInvalid, error.message, hint: error.hint)
    }
    return try store.rehearsing(if: isDryRun) {
      // By itself, so that it stands even if another form is damaged too.
      try store.change { _ in try store.mend(form) }
      return try store.change { ledger in
        let catalog = try store.catalog()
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
        try save(PublishedForm(form: form, isRetired: false), ledger)
        let stranded = versions.last { $0.version < form.version }.flatMap { previous in
          form.migrations.contains { $0.from == previous.version } ? nil : previous
        }
        let warning = stranded.map {
          Warning(
            .schemaUnsupported,
            "It has no migration from version \($0.version), so reports on that version stay as they are."
          )
        }
        return AddedForm(form: form, isNew: true, warnings: warning.map { [$0] } ?? [])
      }
    }
  }

  /// Stops a version from being used. Reports still on their way are accepted only if they can be
  /// migrated, so it asks first if they cannot (A3).
  package func retireForm(_ typedID: String, version: Int, isConfirmed: Bool) throws -> Form {
    try store.change { ledger in
      let catalog = try store.catalog()
      let versions = catalog.versions(of: try catalog.id(matching: typedID))
      guard let entry = versions.first(where: { $0.form.version == version }) else {
        throw SatchelError(
          .notFound, "The form \(typedID) has no version \(version).",
          hint: "`satchel depot form list` lists them.")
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
          hint: "Publish a version with a migration first, or add --yes to retire it all the same.")
      }
      try save(retired, ledger)
      return entry.form
    }
  }

  private func save(_ entry: PublishedForm, _ ledger: Ledger) throws {
    let form = entry.form
    let position = try ledger.append(
      .form,
      ["formId": form.id, "version": form.version, "hash": form.hash, "retired": entry.isRetired])
    try store.save(entry, changed: position)
  }
}
