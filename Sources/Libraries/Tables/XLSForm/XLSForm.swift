import SatchelCore

/// Converts an XLSForm workbook, as ODK and KoboToolbox use, into an ordinary form.
package struct XLSForm {
  package private(set) var json = JSONValue.null
  /// All that was met and not used, by sheet and row.
  package private(set) var warnings: [Warning] = []
  /// Whether nothing that would change the answers was left out.
  package var isWhole: Bool { survey.findings.unsupported.isEmpty }

  private var survey: SurveyReader
  private let language: String
  /// By row.
  private var relevance: [Int: [ConditionCompiler.Scoped]] = [:]

  package static func isOldWorkbook(_ bytes: Bytes) -> Bool {
    bytes.starts(with: Workbook.oldFormatMark)
  }

  package static func recognises(_ bytes: Bytes) -> Bool { Workbook.recognises(bytes) }

  /// - Parameters:
  ///   - fileName: Gives the form's ID if its settings give none.
  ///   - skippingUnsupported: Leaves out, with warnings, what would otherwise refuse the form.
  package init(_ bytes: Bytes, fileName: String, skippingUnsupported: Bool = false) throws {
    let name = String(fileName.prefix { $0 != "." })
    survey = try SurveyReader(Workbook(bytes))
    language = survey.settings.cells["default_language"]?.languageCode ?? ""
    let root = survey.root
    let settings = survey.settings.cells
    let questions = root.descendants
    let rules = compileRules(of: questions)
    let written = settings["version"] ?? "1"
    // Only a date keeps its order with its dashes taken out.
    let isDate = CalendarDay(String(written.prefix(10))) != nil
    let version = Int(digits: written.utf8.filter { $0 != UInt8(ascii: "-") || !isDate })
    if version == nil {
      survey.findings.error(
        tr("version must be a whole number, such as 2027030401."), sheet: "settings",
        row: survey.settings.row)
    }
    let findings = survey.findings
    guard findings.errors.isEmpty, findings.unsupported.isEmpty || skippingUnsupported else {
      throw SatchelError(
        .formInvalid, tr("The XLSForm cannot be converted as it is, so nothing was added."),
        remedy: findings.errors.isEmpty
          ? .changeRowsOrSkipUnsupported : .advice(tr("Change the rows named above.")),
        faults: findings.errors + findings.unsupported)
    }
    warnings =
      findings.unsupported.map { Warning(.notConverted, tr("\($0) It is left out.")) }
      + findings.remarks.map { Warning(.notConverted, $0.description) }

    func object(_ members: [JSONObject.Member]) -> JSONObject? {
      members.isEmpty ? nil : JSONObject(unique: members)
    }
    let slots = questions.filter { $0.kind == .image }.map {
      ($0.dottedName, (words($0.label) ?? $0.name).json)
    }
    json = .sparse([
      "id": settings["form_id"] ?? name, "version": version, "title": settings["form_title"],
      "schema": schema(of: root).adding(.sparse(["allOf": rules.isEmpty ? nil : rules])),
      "steps": steps,
      "showIf": object(
        questions.filter { $0.kind != .image }.compactMap { question in
          relevance[question.row].map { (question.dottedName, Self.all($0.map(\.schema))) }
        }),
      "labels": object(labels(of: questions)),
      "location": questions.first { $0.kind == .geopoint && $0.repeats.isEmpty }?.dottedName,
      "photos": object(slots).map { JSONValue.record(["slots": $0]) },
    ])
  }

  /// What must hold only while a question is relevant: that it is answered, and its constraint.
  private mutating func compileRules(of questions: [Question]) -> [JSONValue] {
    let byName = Dictionary(grouping: questions, by: \.name)
    var rules: [JSONValue] = []
    for question in questions {
      func compile(_ column: String) -> [ConditionCompiler.Scoped]? {
        guard let text = question.cells[column] else { return nil }
        do {
          return try ConditionCompiler(question: question, questions: byName).compile(
            Expression(parsing: text))
        } catch {
          survey.findings.unsupported(
            tr(
              "\(column) `\(text.abridged(to: 80))` is not supported: \(SatchelError(error).message)."
            ),
            row: question.row)
          return nil
        }
      }
      relevance[question.row] = compile("relevant")
      if question.cells["relevant"] != nil, relevance[question.row] == nil {
        question.hasLostCondition = true
      }
      if question.lineage.contains(where: \.hasLostCondition) { question.isRequired = false }
      if question.kind == .image, !question.conditionTexts.isEmpty || !question.repeats.isEmpty {
        survey.findings.unsupported(
          tr("A photo's condition or repeat is not supported."), row: question.row)
      }
      let conditions = conditions(of: question)
      let scope = question.repeats.count
      if question.isRequired, !conditions.isEmpty {
        rules.append(
          Self.rule(
            ConditionCompiler.requiring(question.pathInScope, Self.notEmpty(question.kind)),
            for: question, when: conditions))
      }
      guard let parts = compile("constraint") else { continue }
      guard question.holdsAnswer, parts.allSatisfy({ $0.scope == scope }) else {
        survey.findings.unsupported(
          tr(
            "A constraint can speak only of answers in its own repeat, and not of a photo or note."),
          row: question.row)
        continue
      }
      let isAnswered = (
        scope, ConditionCompiler.requiring(question.pathInScope, Self.notEmpty(question.kind))
      )
      rules.append(
        Self.rule(
          Self.all(parts.map { Self.aimed($0.schema, at: question.pathInScope) }), for: question,
          when: conditions + [isAnswered]))
    }
    return rules
  }

  private func conditions(of question: Question) -> [ConditionCompiler.Scoped] {
    question.lineage.flatMap { relevance[$0.row] ?? [] }
  }

  /// Leads from the whole answers down to each entry of the question's repeats.
  private static func rule(
    _ demand: JSONValue, for question: Question, when conditions: [ConditionCompiler.Scoped]
  ) -> JSONValue {
    (0...question.repeats.count).reversed().reduce(demand) { inner, scope in
      let path = scope < question.repeats.count ? question.repeats[scope].pathInScope : []
      let body = path.isEmpty ? inner : within(path, .record(["items": inner]))
      let tests = conditions.filter { $0.scope == scope }.map(\.schema)
      return tests.isEmpty ? body : .record(["if": all(tests), "then": body])
    }
  }

  /// The same demand, put so that a fault names the constrained field and not the whole report.
  private static func aimed(_ schema: JSONValue, at path: [String]) -> JSONValue {
    let own = path.reduce(Optional(schema)) { $0?["properties"]?[$1] }
    if let own, ConditionCompiler.requiring(path, own) == schema { return within(path, own) }
    return .record(["if": schema, "else": within(path, .record(["not": true]))])
  }

  private static func within(_ path: [String], _ schema: JSONValue) -> JSONValue {
    path.reversed().reduce(schema) { .record(["properties": JSONObject(unique: [($1, $0)])]) }
  }

  private static func all(_ schemas: [JSONValue]) -> JSONValue {
    schemas.count == 1 ? schemas[0] : .record(["allOf": schemas])
  }

  private static func notEmpty(_ kind: Question.Kind) -> JSONValue {
    .sparse(["minLength": kind == .text ? 1 : nil, "minItems": kind == .selectMultiple ? 1 : nil])
  }

  private func isAlwaysRequired(_ question: Question) -> Bool {
    question.kind == .group
      ? question.children.contains(where: isAlwaysRequired)
      : question.isRequired && conditions(of: question).isEmpty
  }

  private func schema(of question: Question) -> JSONValue {
    let choices = JSONValue.record([
      "oneOf": question.choices.map {
        JSONValue.sparse(["const": $0.name, "title": words($0.label)])
      }
    ])
    func degrees(_ title: String, _ limit: Int) -> JSONValue {
      .record(["title": title, "type": "number", "minimum": -limit, "maximum": limit])
    }
    func group() -> JSONValue {
      let fields = question.children.filter { $0.kind != .image }
      let required = question.children.filter(isAlwaysRequired).map(\.name)
      return .sparse([
        "type": "object", "required": required.isEmpty ? nil : required,
        "properties": JSONObject(unique: fields.map { ($0.name, schema(of: $0)) }),
      ])
    }
    let body: JSONValue =
      switch question.kind {
      case .text, .image: .record(["type": "string"])
      case .integer: .record(["type": "integer"])
      case .decimal: .record(["type": "number"])
      case .date: .record(["type": "string", "format": "date"])
      case .time: .record(["type": "string", "format": "time"])
      case .dateTime: .record(["type": "string", "format": "date-time"])
      case .note: .record(["type": "null", "readOnly": true])
      case .selectOne: JSONValue.record(["type": "string"]).adding(choices)
      case .selectMultiple: .record(["type": "array", "uniqueItems": true, "items": choices])
      case .group: group()
      case .repeating: .record(["type": "array", "items": group()])
      // Not translated: these go into the form, and so into its hash.
      case .geopoint:
        .record([
          "type": "object", "required": ["lat", "lon"],
          "properties": JSONValue.record([
            "lat": degrees("Latitude", 90), "lon": degrees("Longitude", 180),
          ]),
        ])
      }
    return JSONValue.sparse(["title": words(question.label), "description": words(question.hint)])
      .adding(body)
      .adding(isAlwaysRequired(question) ? Self.notEmpty(question.kind) : .emptyObject)
  }

  /// Each group or repeat at the top is a step, and so is each run of questions between them.
  private var steps: [JSONValue] {
    var runs: [(title: String?, fields: [String], isOpen: Bool)] = []
    for question in survey.root.children where question.kind != .image {
      let isOwnStep = question.kind == .group || question.kind == .repeating
      if isOwnStep || runs.last?.isOpen != true {
        runs.append((isOwnStep ? words(question.label) : nil, [], !isOwnStep))
      }
      runs[runs.count - 1].fields.append(question.name)
    }
    return runs.map { .sparse(["title": $0.title, "fields": $0.fields]) }
  }

  private func labels(of questions: [Question]) -> [JSONObject.Member] {
    var table = JSONObject()
    for question in questions {
      let name = question.dottedName
      for (key, words) in [(name, question.label), ("\(name)#hint", question.hint)]
        + question.choices.map({ ("\(name).\($0.name)", $0.label) })
      {
        for (language, text) in words where !language.isEmpty {
          table[language] = (table[language] ?? .emptyObject).adding(
            JSONObject(unique: [(key, text.json)]).json)
        }
      }
    }
    return table.members
  }

  private func words(_ words: Question.Words) -> String? {
    (words.first { $0.language == language } ?? words.first)?.text
  }
}
