/// Finds the logic of a published form.
package struct FormRunner: Sendable {
  package let cache: FormCache
  package var engine: (any FormEngine)?

  package init(cache: FormCache) { self.cache = cache }

  /// - Parameter read: Gives one of the form's files from the store, by its hash.
  package func logic(of entry: PublishedForm, read: (Digest) throws -> Bytes) -> any FormLogic {
    var plain = SchemaLogic(entry.form)
    guard let source = entry.source else { return plain }
    do {
      guard let engine else {
        throw SatchelError(
          .schemaUnsupported,
          tr("This app cannot run the form \(entry.form.name), which is an XForm."),
          hint: tr("Use Satchel itself, or an app that has the capability xforms."))
      }
      return try cache.logic(ofFormWithHash: entry.form.hash) {
        try engine.logic(of: entry.form, from: source, read: read)
      }
    } catch {
      // A form with an XForm beside it has all its rules in its schema too.
      if entry.form.needsEngine {
        plain.obstacle = SatchelError(error)
      } else if engine != nil {
        plain.lapse = SatchelError(error)
      }
      return plain
    }
  }
}
