import SatchelCore

/// Reads an XForm's model: its answers, their rules, its lists and its translations.
final class XFormReader {
  let findings = XFormFindings()
  var document: Field { findings.document }
  let body = Control(.group, field: nil)
  let id: String
  let version: String
  let title: String
  private(set) var translations = Translations()
  private(set) var instances: [String: XForm.Instance] = [:]
  private(set) var openingActions: [Action] = []
  private(set) var submission: XMLElement?
  private(set) var entities: [EntityDeclaration] = []
  private(set) var entitiesVersion: String?
  /// The fields of the binds that have an ID.
  private var bound: [String: Field] = [:]
  private var fieldCount = 0
  /// Many questions share a list.
  var valuesByList: [[String]: JSONObject] = [:]

  init(_ html: XMLElement) throws {
    guard let head = html.first("head"), let model = head.first("model"),
      let main = model.first("instance"), let root = main.elements.first,
      let bodyElement = html.first("body")
    else {
      throw SatchelError.invalid(
        tr("It is not an XForm: it lacks a model, an instance or a body."),
        hint: tr("Give the blank form, or the XLSForm workbook that it was made from."))
    }
    title = head.first("title")?.text.trimmed ?? ""
    id = root["id"]?.trimmed ?? title
    version = root["version"]?.trimmed ?? ""
    try addField(for: root, in: document)
    if let id = main["id"] { instances[id] = .answers }
    try model.all("instance").dropFirst().forEach(addInstance)
    findings.instanceIDs = Set(instances.keys)
    for translation in model.first("itext")?.all("translation") ?? [] { add(translation) }
    model.all("bind").forEach(bind)
    body.children = controls(in: bodyElement, under: rootField)
    for element in model.elements { addAction(element, under: rootField) }
    submission = model.first("submission")
    entities = EntityDeclaration.all(in: rootField, findings)
    entitiesVersion = model["entities-version"]
    document.noteWhatItHolds()
  }

  var rootField: Field { document.children[0] }

  /// A repeat stands more than once: as a template, and as its first entry.
  private func addField(for element: XMLElement, in parent: Field) throws {
    let isKnown = parent[element.name] != nil
    let field = parent[element.name] ?? Field(name: element.name, in: parent)
    field.startsWithEntry = field.startsWithEntry || element["template"] == nil
    guard !isKnown else { return }
    fieldCount += 1 + element.attributes.count
    try Limit.formFields.check(fieldCount)
    field.defaultText = element.elements.isEmpty ? element.text.trimmed : ""
    for (name, value) in element.attributes where field["@" + name] == nil {
      Field(name: "@" + name, in: field).defaultText = value
    }
    for child in element.elements { try addField(for: child, in: field) }
  }

  private func addInstance(_ element: XMLElement) throws {
    guard let id = element["id"] else { return }
    guard let address = element["src"] else {
      instances[id] = .inline(try element.elements.first.map(DataTree.holding) ?? .empty())
      return
    }
    if address == "jr://instance/last-saved" {
      instances[id] = .lastSaved
      return
    }
    guard let name = XFormFindings.fileName(in: address), ListFiles.isList(name) else {
      return findings.fault(tr("The list \(id) is not in a CSV, XML or GeoJSON file."), in: nil)
    }
    findings.fileNames.insert(name)
    instances[id] = .file(name)
  }

  private func add(_ translation: XMLElement) {
    guard let language = translation["lang"], translations.tables[language] == nil else { return }
    var table = Translations.Table()
    for text in translation.all("text") {
      for value in text.all("value") {
        table[value["form"] ?? "", default: [:]][text["id"] ?? ""] = pieces(of: value, for: nil)
        guard value["form"] != nil, value.elements.isEmpty else { continue }
        if let name = XFormFindings.fileName(in: value.text) { findings.fileNames.insert(name) }
      }
    }
    translations.tables[language] = table
    let place = translation["default"] == nil ? translations.languages.count : 0
    translations.languages.insert(language, at: place)
  }

  func pieces(of element: XMLElement, for field: Field?) -> [Phrase.Piece] {
    element.content.flatMap { content -> [Phrase.Piece] in
      switch content {
      case .text(let text): return [.text(text)]
      case .element(let output) where output.name == "output":
        let expression = findings.expression(
          output["value"] ?? output["ref"], as: "label", of: field)
        return expression.map { [.output($0)] } ?? []
      case .element(let other): return pieces(of: other, for: field)
      }
    }
  }

  /// The field that an element's `bind`, `ref` or `nodeset` names.
  func field(of element: XMLElement, under context: Field) -> Field? {
    let reference = element["ref"] ?? element["nodeset"]
    let path = reference.flatMap { try? XPath(parsing: $0).path }
    if let field = element["bind"].flatMap({ bound[$0] })
      ?? path.flatMap({ context.field(at: $0) }), field !== document
    {
      return field
    }
    let name = (reference ?? element["bind"] ?? tr("nothing")).abridged(to: 100)
    let reason = tr("A \(element.name) is for \(name), which is not among the answers.")
    // JavaRosa passes over the bind of a question that has been deleted.
    if element.name == "bind" {
      findings.remark(reason, in: nil)
    } else {
      findings.fault(reason, in: nil)
    }
    return nil
  }

  private func bind(_ element: XMLElement) {
    guard let field = field(of: element, under: rootField) else { return }
    if let id = element["id"] { bound[id] = field }
    func rule(_ attribute: String, as role: String? = nil) -> XPath? {
      findings.expression(element[attribute], as: role ?? attribute, of: field)
    }
    func message(_ attribute: String) -> Phrase? {
      guard let text = element[attribute] else { return nil }
      return text.hasPrefix("jr:itext(") ? translation(named: text, for: field) : Phrase(text)
    }
    field.type = element["type"].map(AnswerType.init) ?? field.type
    field.isShape = element["type"].map { $0.withoutPrefix == "geoshape" } ?? field.isShape
    field.relevant = rule("relevant") ?? field.relevant
    field.required = rule("required") ?? field.required
    field.readOnly = rule("readonly", as: "read_only") ?? field.readOnly
    field.constraint = rule("constraint") ?? field.constraint
    field.calculation = rule("calculate", as: "calculation") ?? field.calculation
    field.constraintMessage = message("constraintMsg")
    field.requiredMessage = message("requiredMsg")
    field.maxPixels = element["max-pixels"].flatMap { Int(digits: $0.utf8) }
    field.entityProperty = element["saveto"]?.trimmed ?? field.entityProperty
    field.metadata = element["preload"].map {
      Field.Metadata(rawValue: $0 == "uid" ? $0 : element["preloadParams"] ?? "") ?? .other
    }
    if field.name == "audit", field.type == .file {
      findings.remark(tr("An audit log is kept only on a phone."), in: field)
    }
  }

  /// From a reference such as `jr:itext('/data/age:label')`.
  func translation(named reference: String, for field: Field?) -> Phrase? {
    guard let expression = findings.expression(reference, as: "label", of: field) else {
      return nil
    }
    guard let call = expression.call, call.function == .itext else {
      return .pieces([.output(expression)])
    }
    return .translation(call.arguments[0])
  }

  /// Passes over an element that is no action.
  ///
  /// - Parameter owner: The question or repeat that the element stands in, or else the root.
  func addAction(_ element: XMLElement, under owner: Field) {
    guard let events = element["event"]?.words else { return }
    if element.name == "recordaudio" {
      return findings.remark(tr("Sound is recorded in the background only on a phone."), in: nil)
    }
    guard ["setvalue", "setgeopoint"].contains(element.name) else {
      return findings.fault(tr("There is no action \(element.name)."), in: owner)
    }
    guard let target = field(of: element, under: owner) else { return }
    let value = findings.expression(element["value"], as: XFormFindings.actionRole, of: target)
    let kind: Action.Kind =
      element.name == "setvalue" ? .set(value ?? .text(element.text.trimmed)) : .locate
    let action = Action(kind: kind, target: target)
    target.isSetByAction = true
    for event in events {
      switch event {
      case "odk-instance-first-load", "odk-instance-load", "xforms-ready":
        openingActions.append(action)
      case "xforms-value-changed": owner.actions.append(action)
      case "odk-new-repeat", "jr-insert":
        let repeats = (owner.isRepeat ? owner : target).lineage.filter(\.isRepeat)
        repeats.last?.actions.append(action)
      default: findings.fault(tr("An action cannot run on the event \(event)."), in: target)
      }
    }
  }
}
