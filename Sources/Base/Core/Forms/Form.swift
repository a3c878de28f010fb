import Synchronization

/// One published version of a form. Its schema alone decides which answers are valid.
package final class Form: Sendable {
  /// How an operation names a form version.
  package typealias Reference = (id: String, version: Int, hash: Digest)

  package struct Step: Sendable {
    package let title: String
    package let fields: [String]
  }

  package let id: String
  package let version: Int
  package let title: String
  /// The form as it was published. Store and carry these bytes.
  package let text: Bytes
  package let hash: Digest
  package let json: JSONValue
  package let schema: Schema
  package let steps: [Step]
  package let photos: PhotoPolicy
  package let migrations: [FormMigration]
  /// The field that holds the report's place.
  package let location: String?
  /// The schema's top level, for looking fields up.
  package let root: FormField
  /// The XForm that holds its rules. Nil if its schema has them all.
  package let source: FormSource?
  private let knownOutline = Mutex<OutlineItem?>(nil)

  /// Its `showIf`, by field.
  let conditions: [String: Schema]

  /// Reads a published form. Keys that a later release may have added are passed over.
  package init(text: Bytes, hash: Digest) throws {
    try Limit.formBytes.check(text.count)
    let json = try JSONValue(parsing: text)
    self.text = text
    self.hash = hash
    self.json = json
    id = try json.get("id")
    version = try json.get("version")
    title = try json.optional("title") ?? id
    let schemaJSON: JSONValue = try json.get("schema")
    schema = try locatingErrors(in: "schema") { try Schema(schemaJSON) }
    root = FormField(path: [], schema: schemaJSON)
    steps = try locatingErrors(in: "steps") {
      try (json.optional("steps") ?? [JSONValue]()).map {
        Step(title: try $0.optional("title") ?? "", fields: try $0.get("fields"))
      }
    }
    photos = try locatingErrors(in: "photos") { try PhotoPolicy(json["photos"] ?? .emptyObject) }
    migrations = try locatingErrors(in: "migrations") {
      try (json.optional("migrations") ?? [JSONValue]()).map(FormMigration.init)
    }
    location = try json.optional("location")
    source = try json.optional("xform")
    let conditions = (json["showIf"]?.object?.members ?? []).compactMap { name, json in
      (try? Schema(json)).map { (name, $0) }
    }
    self.conditions = Dictionary(conditions) { first, _ in first }
  }

  package var name: String { tr("\(id) version \(version)") }
  /// Its questions as its schema tells of them, for a reader that runs no XForms.
  package var outline: OutlineItem {
    knownOutline.withLock { known in
      let outline = known ?? FormOutline(self).root
      known = outline
      return outline
    }
  }

  /// Whether only a device that runs XForms can fill it in.
  package var needsEngine: Bool { source != nil }

  package var reference: Reference { (id, version, hash) }

  /// What is wrong with a report's answers and photo list (D2, V8).
  package func faults(in payload: JSONValue, photos list: [Photo]) -> [FieldFault] {
    var faults = schema.faults(in: payload)
    if !photos.allows(list) {
      faults.append(FieldFault("photos", tr("must total at most \(photos.maxBytes.asByteSize)")))
    }
    for field in list.compactMap(\.field) where !takesPhotos(for: field) && faults.count < 200 {
      faults.append(
        FieldFault("photos", tr("the form has no slot or field \(field.abridged(to: 100))")))
    }
    return faults
  }

  /// Photos from another version of the form. One whose slot is gone stays, with no slot.
  package func adopting(_ photos: [Photo]) -> [Photo] {
    photos.map { photo in
      var photo = photo
      if let field = photo.field, !takesPhotos(for: field) { photo.field = nil }
      return photo
    }
  }

  /// Fails unless a new photo can have this slot or field, and this caption.
  package func checkLabels(field: String?, caption: String?) throws {
    if let field, !takesPhotos(for: field) {
      let known = photos.slots.map(\.name) + root.leaves.map(\.name)
      throw SatchelError.invalid(
        tr(
          "The form \(id) has no slot or field \(field.abridged(to: 100)).\(field.suggestion(among: known))"
        ),
        hint: tr("Leave the field out, or use one of: \(known.joined(separator: ", "))."))
    }
    let captionBytes = caption?.utf8.count ?? 0
    guard captionBytes <= 2000 else {
      throw SatchelError.invalid(tr("A caption can have up to 2,000 bytes."))
    }
  }

  package func takesPhotos(for field: String) -> Bool {
    photos.slots.contains { $0.name == field } || root.field(at: field) != nil
      || (needsEngine && root.describes(inEntries: field))
  }
}
