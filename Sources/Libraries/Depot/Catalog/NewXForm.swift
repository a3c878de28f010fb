import SatchelCore
import SatchelCrypto

/// An XForm with its media, read and checked, and ready to be published.
package struct NewXForm: Sendable {
  package let source: FormSource
  /// The bytes of its files, by their hashes.
  package let contents: [Digest: Bytes]
  /// The text of the form that would be published for it, without `version` and `xform`.
  package let definition: JSONValue

  /// Of its media as the person saved them, by name. An earlier release published lists in that form.
  package var savedHashes: [String: Digest] = [:]

  package init(source: FormSource, contents: [Digest: Bytes], definition: JSONValue) {
    self.source = source
    self.contents = contents
    self.definition = definition
  }

  /// The form that needs this XForm, under one of Satchel's whole numbers.
  package func form(numbered version: Int) throws -> Form {
    let opening = JSONValue.record(["id": definition["id"], "version": version])
    let text = opening.adding(definition).adding(.record(["xform": source])).line
    let form = try Form(text: text, hash: Digest(of: text))
    try form.reviewName()
    return form
  }
}
