import SatchelCore

/// The form that is published for an XForm. Its schema says only what type each answer has, since
/// it alone decides the verdict, and a phone cannot correct what is rejected.
extension XForm {
  /// All of the form's text but its `version` and its `xform`.
  package func definition() throws -> JSONValue {
    let full = try definition(withChoices: true)
    // Room is left for its list of files.
    return try full.compact.count < Limit.formBytes.maximum / 2
      ? full : definition(withChoices: false)
  }

  private func definition(withChoices: Bool) throws -> JSONValue {
    let evaluator = try Evaluator(
      self, lists: ListFiles([:]), answers: .emptyObject, context: .blank,
      at: FillingContext.blank.now)
    let writer = SchemaWriter(evaluator: evaluator, listsChoices: withChoices)
    let fields = root.descendants.filter { $0.control != nil }
    let files = fields.filter { $0.type == .file }
    let slots = files.filter { !$0.isInRepeat }.map {
      ($0.path.joined(separator: "."), (writer.words($0.control?.label) ?? $0.name).json)
    }
    // One size serves all of a report's photos, so it is the largest that any question wants.
    let edges = files.filter { $0.control?.kind == .upload("image/*") }.map(\.maxPixels)
    let photos = JSONValue.sparse([
      "maxBytes": 250_000_000,
      "maxEdge": edges.contains(nil) ? nil : edges.compactMap { $0 }.max().map { max(16, $0) },
      "slots": slots.isEmpty ? nil : JSONObject(unique: slots),
    ])
    return .sparse([
      "id": id, "title": title.isEmpty ? nil : title, "schema": writer.schema(of: root),
      "location": fields.first { $0.type == .point && !$0.isInRepeat }?.path.joined(separator: "."),
      "photos": photos,
    ])
  }
}

private struct SchemaWriter {
  let evaluator: Evaluator
  /// Whether short lists of choices are named, for readers that cannot run the XForm.
  let listsChoices: Bool

  func schema(of field: Field) -> JSONValue {
    JSONValue.sparse(["title": words(field.control?.label)]).adding(body(of: field))
  }

  /// In the default language, with a gap for each answer that it quotes.
  func words(_ phrase: Phrase?) -> String? {
    let translations = evaluator.form.translations
    let pieces: [Phrase.Piece]? =
      switch phrase {
      case .pieces(let pieces): pieces
      case .translation(let id):
        translations.languages.first.flatMap { translations.pieces(of: id.literal, in: $0) }
      case .pictured, nil: nil
      }
    return pieces.flatMap(XForm.words)?.text.abridged(to: 300)
  }

  private func body(of field: Field) -> JSONValue {
    guard !field.isGroup else {
      let members = field.children.filter(Self.holdsAnswers).map { ($0.name, schema(of: $0)) }
      let group: JSONValue = ["type": "object", "properties": .object(JSONObject(unique: members))]
      return field.isRepeat ? ["type": "array", "items": group] : group
    }
    // What the form works out can be anything, and nobody could put it right.
    if field.calculation != nil || field.control == nil || field.isAlwaysReadOnly {
      return ["readOnly": true]
    }
    let point: JSONValue = [
      "type": "object", "required": ["lat", "lon"],
      "properties": [
        "lat": ["title": "Latitude", "type": "number"],
        "lon": ["title": "Longitude", "type": "number"],
        "altitude": ["title": "Altitude (m)", "type": "number"],
        "accuracy": ["title": "Accuracy (m)", "type": "number"],
      ],
    ]
    let text = JSONValue.sparse(["type": "string", "anyOf": knownChoices(of: field)])
    return switch field.type {
    case .text, .file: text
    case .integer: ["type": "integer"]
    case .decimal: ["type": "number"]
    case .date: ["type": "string", "format": "date"]
    case .time: ["type": "string", "format": "time"]
    case .dateTime: ["type": "string", "format": "date-time"]
    case .point: point
    case .line: ["type": "array", "items": point]
    case .choices: ["type": "array", "items": text]
    }
  }

  /// Notes and the audit log would only be empty columns in a table.
  private static func holdsAnswers(_ field: Field) -> Bool {
    if field.isGroup { return field.isRepeat || field.children.contains(where: holdsAnswers) }
    return field.isStored && !field.isNote && field.metadata != .uid
      && (field.type != .file || field.control != nil)
  }

  /// Any text is allowed, as the first alternative says. The rest give the choices their words.
  private func knownChoices(of field: Field) -> [JSONValue]? {
    let mostChoices = 50
    guard listsChoices, let items = try? items(of: field), (1...mostChoices).contains(items.count)
    else { return nil }
    return [true] + items.map { .sparse(["const": $0.value, "title": words($0.label)]) }
  }

  /// All of its list, whatever its filter.
  private func items(of field: Field) throws -> [ChoiceSource.Item] {
    if case .items(let items) = field.control?.choices { return items }
    guard case .itemset(let set) = field.control?.choices, var path = set.nodes.path,
      case .instance = path.start
    else { return [] }
    path.steps = path.steps.map { XPath.Step(axis: $0.axis) }
    let node = AnswerNode(field, in: nil, holding: nil)
    return try evaluator.nodes(at: path, Evaluator.Focus(on: node)).prefix(100).map {
      try ChoiceSource.Item(
        value: evaluator.value(of: .node($0), for: node),
        label: evaluator.label(of: .node($0), for: node))
    }
  }
}
