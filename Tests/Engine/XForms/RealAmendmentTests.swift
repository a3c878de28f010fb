import SatchelApp
import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelForms
import SatchelPlatform
import Testing

@testable import SatchelXForms
@testable import TestSupport

/// Amendments of JavaRosa's submissions, on forms that organisations have published.
@Suite(.failsOnHang, PublicData.isNeeded) struct RealAmendmentTests {
  private static let names = ((try? disk.list(PublicData.forms)) ?? []).filter {
    disk.exists($0 / "1.xml")
  }.map(\.name)

  @Test(arguments: names) func onlyWhatAPersonChangesIsChanged(name: String) throws {
    let form = try PublicForm(name)
    let random = Seeded(name.utf8.reduce(0) { $0 + Int($1) })
    let numbers = (1...3).filter { disk.exists(form.folder / "\($0).xml") }
    for number in numbers {
      let report = try form.submission(number)
      for offset in [-660, 0, 345, 780] {
        let language = random.pick(form.logic.languages)
        for logic in [form.logic, form.withOtherLists] {
          let rules = form.rules(amending: report, by: logic, offset: offset, language: language)
          let finished = try rules.finish(rules.apply([.patch(.emptyObject)], to: report.content))
          #expect(finished.content.changes(from: report.content) == [], "\(number) at \(offset)")
        }
      }
    }
    try compareOneChange(to: #require(random.pick(numbers)), of: form, random)
  }

  /// JavaRosa fills the form in twice, without the change and with it. What differs between its two
  /// submissions is what the change brings about.
  private func compareOneChange(to number: Int, of form: PublicForm, _ random: Seeded) throws {
    var answers = try form.typedAnswers(number)
    let before = try form.fillInByJavaRosa(answers)
    let rules = form.rules(amending: before, by: form.logic, offset: 345, language: nil)
    var edits: [(index: Int, place: [String], text: String, changes: [AnswerChange])] = []
    let excused = try rules.finish(before.content).faults
    for _ in 0..<12 where !answers.isEmpty {
      let index = random.below(answers.count)
      let place = form.place(answers[index].path)
      guard let text = try form.anotherAnswer(at: place, in: before.content, rules, random),
        let edited = try? rules.apply([.put(.string(text), at: place)], to: before.content),
        case let finished = try rules.finish(edited),
        finished.faults.allSatisfy(excused.contains)
      else { continue }
      edits.append((index, place, text, finished.content.changes(from: before.content)))
    }
    // The one with the most that depends on it proves the most.
    guard let edit = edits.max(by: { $0.changes.count < $1.changes.count }) else { return }
    let original = answers
    answers[edit.index].text = edit.text
    let after = try form.fillInByJavaRosa(answers)
    let expected = after.content.changes(from: before.content)
    // What follows from the clock or from a lot differs between runs of JavaRosa, though not each time.
    var byChance: [[String]] = []
    for _ in 0..<8 {
      let explained = byChance + edit.changes.map(\.path)
      guard expected.contains(where: { form.isRepeatable($0.path) && !explained.contains($0.path) })
      else { break }
      for (typed, first) in [(original, before), (answers, after)] {
        let again = try form.fillInByJavaRosa(typed)
        byChance += again.content.changes(from: first.content).map(\.path)
      }
    }
    func described(_ changes: [AnswerChange]) -> [String] {
      changes.filter { form.isRepeatable($0.path) && !byChance.contains($0.path) }.map { change in
        let text = change.to.map(AnswerType.text) ?? ""
        return "\(change.field) = \(Double(text).map { "\(Float($0))" } ?? text)"
      }.sorted()
    }
    #expect(edit.changes.contains { $0.path == edit.place })
    #expect(
      described(edit.changes) == described(expected),
      "\(edit.place)")
  }
}

private struct PublicForm {
  let folder: Path
  let logic: XFormLogic
  /// The same form after each of its lists has lost all but its headings.
  let withOtherLists: XFormLogic
  private let scratch: Scratch
  private let xform: Path

  init(_ name: String) throws {
    folder = PublicData.forms / name
    scratch = try Scratch()
    let workbook = try #require(folder.files().first { $0.fileExtension.hasPrefix("xls") })
    var file = FormFile(try workbook.bytes, named: workbook.name)
    if disk.isFolder(folder / "media") { file.media = try FormMedia(in: folder / "media", disk) }
    file.allowsMissingMedia = true
    let world = try World()
    let added = try file.prepare(world.depotEnvironment).publish(in: world.depot.forms)
    let entry = try world.depot.forms.catalog().entry(withHash: added.form.hash)
    let source = try #require(entry.source)
    logic = try #require(world.depot.forms.logic(of: entry) as? XFormLogic)
    xform = try scratch.file("form.xml", world.depot.forms.file(source.xform))
    var lists: [String: Bytes] = [:]
    try disk.makeFolders(scratch.path / "media")
    for list in source.media where list.name.hasSuffix(".csv") || list.name.hasSuffix(".xml") {
      let bytes = try world.depot.forms.file(list)
      try (scratch.path / "media" / list.name).put(bytes)
      lists[list.name] =
        list.name.hasSuffix(".csv") ? Bytes(bytes.prefix { $0 != .lineFeed }) : bytes
    }
    withOtherLists = XFormLogic(logic.xform, of: logic.form, lists: lists)
  }

  func submission(_ number: Int) throws -> ReportOperation {
    try operation(from: (folder / "\(number).xml").bytes)
  }

  func typedAnswers(_ number: Int) throws -> [(path: String, text: String)] {
    try (folder / "\(number).answers.jsonl").bytes.lines().compactMap { line in
      let step = try JSONValue(parsing: line)
      return step["ref"]?.string.flatMap { path in step["value"]?.string.map { (path, $0) } }
    }
  }

  func fillInByJavaRosa(_ answers: [(path: String, text: String)]) throws -> ReportOperation {
    try scratch.file("answers.tsv", Bytes(answers.map { "\($0)\t\($1)\n" }.joined()))
    let output = try scratch.shell(
      "PYTHON=\(python) \(PublicData.javaRosa) \(xform) --set answers.tsv 2>/dev/null | sed -n '/^<?xml/,$p'"
    )
    return try operation(from: Bytes(output))
  }

  func rules(amending report: ReportOperation, by logic: XFormLogic, offset: Int, language: String?)
    -> ReportRules
  {
    let muchLater = Timestamp(
      milliseconds: report.author.time.millisecondsSince1970 + 400 * 86_400_000)
    var context = FillingContext(
      report: report.reportID, now: LocalTime(muchLater, offsetMinutes: offset))
    context.screen = language.map { ScreenState(language: $0) }
    context.edit([report], on: logic.form, filledAt: report.timeOfFilling)
    return ReportRules(logic, in: context)
  }

  /// `/data/pumps[2]/depth[1]` is `pumps`, `1`, `depth`.
  func place(_ reference: String) -> [String] {
    reference.split(separator: "/").dropFirst().reduce([]) { place, step in
      let parts = step.split { "[]".contains($0) }.map(String.init)
      let isRepeat = logic.xform.root.field(atPlace: place + [parts[0]])?.isRepeat == true
      return place + [parts[0]] + (isRepeat ? [String((Int(parts[1]) ?? 1) - 1)] : [])
    }
  }

  /// Nil unless it is a number or a single choice that could be another.
  func anotherAnswer(
    at place: [String], in content: ReportContent, _ rules: ReportRules, _ random: Seeded
  ) throws -> String? {
    let filling = try logic.filling(content, in: rules.context)
    guard let node = filling.root.node(at: place[...]), let given = node.given,
      node.field.calculation == nil
    else { return nil }
    if node.field.type == .integer { return Int(AnswerType.text(of: given)).map { String($0 + 1) } }
    guard node.field.type == .text, case .itemset? = node.field.control?.choices else { return nil }
    let values = try filling.evaluator.choices(of: node).prefix(20).map {
      try filling.evaluator.value(of: $0, for: node)
    }
    let others = values.filter { $0.json != given }
    return random.pick(others)
  }

  /// Whether two runs of JavaRosa give it the same value.
  func isRepeatable(_ place: [String]) -> Bool {
    guard let field = logic.xform.root.field(atPlace: place) else { return true }
    return field.metadata == nil && !field.isUnrepeatable && !field.isSetByAction
      && field.type != .file
  }

  private func operation(from xml: Bytes) throws -> ReportOperation {
    let answers = try SubmissionXML(parsing: xml).answers(by: logic)
    let environment = Environment()
    let party = PartyID(keyless: "phone", of: "north")
    let author = ReportOperation.Author(
      depotID: party, deviceID: party, account: "north", by: "A phone", sequence: 1,
      time: environment.now(), appVersion: "2.0.0")
    let file = Photo(
      sha256: Digest(of: xml), size: xml.count, mediaType: Photo.submissionType,
      name: "submission.xml")
    var operation = ReportOperation(
      id: environment.newID(), author: author, reportID: environment.newID(),
      form: logic.form.reference,
      payload: answers.payload, photos: [file], salt: nil)
    operation.filledAt = answers.filledAt
    return operation
  }
}
