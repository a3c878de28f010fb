import SatchelCore

/// A filled-in form as a phone writes it, before its form is known.
package struct SubmissionXML: Sendable {
  package let formID: String
  /// Empty if it has none.
  package let version: String
  package let instanceID: String?
  package let deprecatedID: String?
  let root: XMLElement

  package init(parsing xml: Bytes) throws {
    try Limit.submissionBytes.check(xml.count)
    root = try SubmissionText.parse(xml)
    guard let id = root["id"]?.trimmed, root.name != "html" else {
      throw SatchelError.invalid(
        tr("It is not a filled-in form: it names no form."),
        hint: tr("Send it again from the phone."))
    }
    formID = id
    version = root["version"]?.trimmed ?? ""
    let meta = root.first("meta")
    func given(_ text: String?) -> String? { text?.trimmed.isEmpty == false ? text?.trimmed : nil }
    // Briefcase repeats the ID on the root.
    instanceID = given(meta?.first("instanceID")?.text) ?? given(root["instanceID"])
    deprecatedID = given(meta?.first("deprecatedID")?.text)
  }

  /// The text of the element at some keys and positions, just as it stands.
  package func text(at place: [String]) -> String? {
    var found = [root]
    for step in place {
      if let position = Int(digits: step.utf8) {
        found = Array(found.dropFirst(position).prefix(1))
      } else {
        found = found.first?.all(step).filter { $0["template"] == nil } ?? []
      }
    }
    return found.first?.text
  }

  /// Fails if they cannot be read.
  package func answers(by logic: any FormLogic) throws -> SubmittedAnswers {
    guard root["encrypted"] != "yes" else {
      throw SatchelError.invalid(tr("ODK has encrypted its answers for another key."))
    }
    return try logic.answers(in: root)
  }
}

extension XFormLogic {
  package func answers(in submission: XMLElement) -> SubmittedAnswers {
    var reader = AnswerReader(schema: form.root)
    reader.answers.payload =
      reader.read(submission, as: xform.root) ?? .emptyObject
    reader.answers.filledAt = reader.times[.end] ?? reader.times[.start] ?? reader.times[.today]
    reader.answers.entities = xform.entities(in: submission, reader.clock)
    return reader.answers
  }
}

/// Gives the elements of a submission the shapes that their questions' answers have.
private struct AnswerReader {
  let schema: FormField
  var answers = SubmittedAnswers()
  var times: [Field.Metadata: LocalTime] = [:]
  /// Phones write every time with its zone, so none is taken from here.
  let clock = LocalClock(at: FillingContext.blank.now)

  /// The keys and positions that lead to the element at hand.
  private var place: [String] = []

  init(schema: FormField) { self.schema = schema }

  mutating func read(_ element: XMLElement, as field: Field) -> JSONValue? {
    guard field.isGroup else { return answer(element.text, to: field) }
    var members = JSONObject()
    for (name, value) in element.attributes
    where !value.isEmpty && field["@" + name]?.isStored == true {
      members["@" + name] = .string(value)
    }
    var entries: [String: [JSONValue]] = [:]
    var copies: [String: Int] = [:]
    for case .element(let child) in element.content {
      let name = child.name
      // These two say which submission it is, and are no answers.
      if field.name == "meta", ["instanceID", "deprecatedID"].contains(name) { continue }
      guard let question = field[name] else {
        members[name] = members[name] ?? Self.plain(child)
        continue
      }
      place.append(name)
      defer { place.removeLast() }
      if question.isRepeat {
        guard child["template"] == nil else { continue }
        place.append(String(entries[name]?.count ?? 0))
        let entry = read(child, as: question)
        place.removeLast()
        entries[name, default: []].append(entry ?? .emptyObject)
        members[name] = []
      } else if members[name] == nil {
        members[name] = read(child, as: question)
      } else {
        // The form has no place for a further copy, so it is kept beside the first, and flagged.
        copies[name, default: 1] += 1
        members["\(name)[\(copies[name] ?? 0)]"] = Self.plain(child)
      }
    }
    for (name, list) in entries { members[name] = .array(list) }
    return members.members.isEmpty ? nil : .object(members)
  }

  private mutating func answer(
    _ text: String, to field: Field
  ) -> JSONValue? {
    guard !text.isEmpty else { return nil }
    // Spaces are an answer to a phone, which counts them and takes them for one.
    guard !text.trimmed.isEmpty else {
      return field.type == .text && !text.contains(where: \.isNewline)
        ? .string(text) : nil
    }
    if field.name.utf8.count == AssignmentList.question.utf8.count,
      field.name.folded == AssignmentList.question, !field.isInRepeat
    {
      answers.assignment = text.trimmed
    }
    switch field.metadata {
    case .username: answers.username = text
    case .today: times[.today] = LocalTime("\(text)T12:00:00Z")
    case let metadata?:
      times[metadata] = AnswerType.dateTime.shaped(text, clock)?.string.flatMap(LocalTime.init)
    case nil: break
    }
    guard field.type == .file else { return field.type.shaped(text, clock) ?? .string(text) }
    if field.maxPixels != nil { answers.reduced.append(text.trimmed) }
    answers.files.append((text.trimmed, place.joined(separator: ".")))
    return schema.has(place: place) ? .string(text.trimmed) : nil
  }

  /// Of an element that the form does not have.
  private static func plain(_ element: XMLElement) -> JSONValue? {
    var members = JSONObject()
    var counts: [String: Int] = [:]
    for child in element.elements {
      counts[child.name, default: 0] += 1
      let count = counts[child.name] ?? 1
      members[count == 1 ? child.name : "\(child.name)[\(count)]"] = plain(child)
    }
    return members.members.isEmpty
      ? (element.text.trimmed.isEmpty ? nil : .string(element.text)) : .object(members)
  }
}
