import SatchelCore
import SatchelCrypto
import SatchelPlatform

/// Publishes and retires form versions (A3).
package struct Forms {
  let store: DepotStore
  let environment: Environment

  package func catalog() throws -> FormCatalog { try store.read { try $0.catalog() } }

  package func logic(of entry: PublishedForm) throws -> any FormLogic {
    try store.read { $0.logic(of: entry) }
  }

  /// One of a form's pictures or sounds.
  package func file(_ file: FormSource.File) throws -> Bytes {
    try store.read { try $0.formFile(file.sha256) }
  }

  /// Publishes a form version from JSON that a person saved. Giving the same one again is no change.
  package func add(
    _ saved: Bytes, renaming pairs: [(old: String, new: String)] = [], isDryRun: Bool = false
  ) throws -> AddedForm {
    let asWritten = try? Self.reviewed(saved, respelling: false)
    let respelt = Result { try Self.reviewed(saved, respelling: true) }
    return try store.dryRun(if: isDryRun) { store in
      // By itself, so that it stands even if another form is damaged too.
      try store.write { db in
        for case let form? in [asWritten, try? respelt.get()] { try db.mend(form) }
      }
      return try publish(in: store, renaming: pairs) { publisher in
        // A form that is published with its patterns as they were written stays that form.
        let published = publisher.catalog.entries.first { $0.form.json == asWritten?.json }
        return try publisher.publish(published?.form ?? respelt.get())
      }
    }
  }

  /// Publishes an XForm with its media. Giving the same ones again is no change.
  package func add(
    _ xform: NewXForm, renaming pairs: [(old: String, new: String)] = [], isDryRun: Bool = false
  ) throws -> AddedForm {
    try store.dryRun(if: isDryRun) { store in
      try store.write { db in

        // Its text depends on its number, so each that the form has had is tried.
        for version in try db.versionNumbers(of: xform.definition.get("id")) {
          try db.mend(xform.form(numbered: version))
        }
      }
      return try publish(in: store, renaming: pairs) { try $0.publish(xform) }
    }
  }

  private func publish(
    in store: DepotStore, renaming pairs: [(old: String, new: String)],
    _ body: (FormPublisher) throws -> AddedForm
  ) throws
    -> AddedForm
  {
    try store.write { db in
      var added = try body(FormPublisher(db, Ledger(db, environment)))
      let entry = try db.catalog().entry(withHash: added.form.hash)
      added.phoneObstacles = db.logic(of: entry).phoneObstacles
      added.warnings += try declareLists(of: entry, db)
      added.renames = try rename(pairs, on: added.formID, db)
      added.changes = try changes(in: added.form, db)
      added.warnings += added.changes.warnings
      return added
    }
  }

  /// A form from JSON that a person saved, with no slip that publishing would freeze.
  package static func reviewed(_ saved: Bytes, respelling: Bool) throws -> Form {
    do {
      var text = try saved.savedText()
      try Limit.formBytes.check(text.count)
      if respelling, case let written = try JSONValue(parsing: text),
        case let json = try Form.respellingPatterns(in: written), json != written
      {
        text = json.pretty
      }
      let form = try Form(text: text, hash: Digest(of: text))
      try form.reviewForPublishing()
      return form
    } catch let error as SatchelError where error.code == .inputInvalid {
      throw SatchelError(.formInvalid, error.message, remedy: error.remedy)
    }
  }

  /// Stops a version from being used. Reports still on their way are accepted only if they can be
  /// migrated, so it asks first if they cannot (A3).
  package func retire(_ typedID: String, version: Int, isConfirmed: Bool) throws -> Form {
    try store.write { db in
      let publisher = try FormPublisher(db, Ledger(db, environment))
      let catalog = publisher.catalog
      let versions = catalog.versions(of: try catalog.id(matching: typedID))
      guard let entry = versions.first(where: { $0.form.version == version }) else {
        throw SatchelError(
          .notFound, tr("The form \(typedID) has no version \(version)."),
          remedy: .seeList(.forms))
      }
      guard !entry.isRetired else { return entry.form }
      let retired = PublishedForm(form: entry.form, isRetired: true, source: entry.source)
      let after = FormCatalog(versions.map { $0.form === entry.form ? retired : $0 })
      let stranded = versions.map(\.form).filter {
        !after.hasMigration(from: $0)
          && ($0 === entry.form
            || (after[$0.hash]?.isRetired == true && catalog.hasMigration(from: $0)))
      }
      guard stranded.isEmpty || isConfirmed else {
        throw SatchelError(
          .confirmationNeeded,
          tr(
            "No migration leads on from \(stranded.map(\.name).joined(separator: tr(" or "))). Reports on it that are still in the field will be rejected until they are amended onto a version in use."
          ),
          remedy: .addMigrationOrConfirm)
      }
      try publisher.save(retired)
      return entry.form
    }
  }
}
