import SatchelCore
import SatchelPlatform

/// Keeping one column for a question through a form's versions (A5).
extension Forms {
  /// Returns all the renames that then hold for the form.
  ///
  /// - Parameter pairs: An empty new name takes a rename back.
  package func rename(_ pairs: [(old: String, new: String)], on typedID: String) throws
    -> [QuestionRename]
  {
    try store.write { try rename(pairs, on: $0.catalog().id(matching: typedID), $0) }
  }

  /// What each version but the first has changed, oldest first.
  package func changes(toForm id: String) throws -> [(version: Int, changes: VersionChanges)] {
    try store.read { db in
      let catalog = try db.catalog()
      let outlines = try db.outlines(of: id, in: catalog, .worded(language: nil))
      return zip(outlines, outlines.dropFirst()).map {
        ($1.form.version, VersionChanges(from: $0, to: $1, renames: catalog.renames[id] ?? []))
      }
    }
  }

  func changes(in form: Form, _ db: DepotReadTransaction) throws -> VersionChanges {
    let catalog = try db.catalog()
    guard let earlier = catalog.versions(of: form.id).last(where: { $0.version < form.version })
    else {
      return VersionChanges()
    }
    let forms = db.loadedForms(catalog, Turns())
    return VersionChanges(
      from: forms.outline(of: earlier.form, .worded(language: nil)),
      to: forms.outline(of: form, .worded(language: nil)),
      renames: catalog.renames[form.id] ?? [])
  }

  @discardableResult
  func rename(_ pairs: [(old: String, new: String)], on id: String, _ db: DepotWriteTransaction)
    throws -> [QuestionRename]
  {
    let publisher = try FormPublisher(db, Ledger(db, environment))
    let present = publisher.catalog.renames[id] ?? []
    guard !pairs.isEmpty else { return present }
    var editor = RenameEditor(
      present, outlines: try db.outlines(of: id, in: publisher.catalog, .bare))
    try editor.apply(pairs)
    try publisher.save(editor.renames, of: id)
    return editor.renames
  }
}
