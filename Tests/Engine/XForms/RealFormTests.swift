import SatchelApp
import SatchelCore
import SatchelDepot
import SatchelForms
import SatchelPlatform
import Testing

@testable import SatchelXForms
@testable import TestSupport

/// Forms that organisations have published, against what JavaRosa made of them.
@Suite(.failsOnHang, PublicData.isNeeded) struct RealFormTests {
  private static let names = ((try? disk.list(PublicData.forms)) ?? []).filter(disk.isFolder).map(
    \.name)

  @Test func allAreThere() { #expect(Self.names.count == 22) }

  @Test(arguments: names) func itPublishesWholeAndRunsAsInJavaRosa(name: String) throws {
    let folder = PublicData.forms / name
    let workbook = try #require(folder.files().first { $0.fileExtension.hasPrefix("xls") })
    var file = FormFile(try workbook.bytes, named: workbook.name)
    if disk.isFolder(folder / "media") { file.media = try FormMedia(in: folder / "media", disk) }
    file.allowsMissingMedia = true
    let world = try World()
    let prepared = try file.prepare(world.depotEnvironment)
    let added = try prepared.publish(in: world.depot.forms)
    #expect(try world.depot.forms.catalog()[added.form.hash]?.source != nil)
    #expect(try !prepared.publish(in: world.depot.forms).isNew)
    let logic = try #require(prepared.logic() as? XFormLogic)
    for number in 1...3 where disk.exists(folder / "\(number).xml") {
      let submission = try Submission(folder, number, logic)
      #expect(try logic.flags(in: submission.content, submission.context) == [], "\(number)")
      try submission.replay()
    }
  }
}

private struct Submission {
  let content: ReportContent
  let context: FillingContext
  private let logic: XFormLogic
  private let steps: [JSONValue]
  private let number: Int

  init(_ folder: Path, _ number: Int, _ logic: XFormLogic) throws {
    self.logic = logic
    self.number = number
    steps = try (folder / "\(number).answers.jsonl").bytes.lines().map {
      try JSONValue(parsing: $0)
    }
    let root = try XMLElement(parsing: (folder / "\(number).xml").bytes)
    content = ReportContent(payload: Self.json(root, logic.xform.root) ?? .emptyObject, photos: [])
    context = FillingContext(report: "report", now: try #require(steps.last).get("clock"))
  }

  private static func json(_ element: XMLElement, _ field: Field) -> JSONValue? {
    guard field.isGroup else { return element.text.isEmpty ? nil : .string(element.text) }
    let members = field.children.compactMap { child -> JSONObject.Member? in
      let values = element.all(child.name).map { json($0, child) }
      let value =
        child.isRepeat && !values.isEmpty
        ? .array(values.map { $0 ?? .emptyObject }) : values.first ?? nil
      return value.map { (child.name, $0) }
    }
    return members.isEmpty ? nil : .object(JSONObject(unique: members))
  }

  /// `/data/pumps[2]/depth[1]` is `pumps`, `1`, `depth`.
  private func place(_ reference: String) -> [String] {
    reference.split(separator: "/").dropFirst().reduce([]) { place, step in
      let parts = step.split { "[]".contains($0) }.map(String.init)
      let isRepeat = logic.xform.root.field(atPlace: place + [parts[0]])?.isRepeat == true
      return place + [parts[0]] + (isRepeat ? [String((Int(parts[1]) ?? 1) - 1)] : [])
    }
  }

  /// Gives the same answers in the same order, and each refused value on the way.
  func replay() throws {
    let rules = ReportRules(logic, in: context)
    var draft = ReportContent(payload: try rules.start(from: [:]), photos: [])
    for step in steps {
      draft = try withSameChance(draft)
      if let entry = (step["addRepeat"] ?? step["enterRepeat"])?.string.map(place),
        draft.payload.value(at: entry) == nil
      {
        let entries = draft.payload.value(at: entry.dropLast())?.array ?? []
        draft = try rules.apply(
          [.put(.array(entries + [.emptyObject]), at: entry.dropLast())], to: draft)
      }
      guard let place = step["ref"]?.string.map(place), let value = step["value"]?.string else {
        continue
      }
      let name = place.joined(separator: ".")
      for refused in try step.optional("refused") ?? [String]() {
        let faults = try rules.finish(rules.apply([.put(.string(refused), at: place)], to: draft))
          .faults
        #expect(faults.map(\.field).contains(name), "\(number): \(name) = \(refused)")
      }
      // JavaRosa's last validation puts a calculation's result back over what was typed.
      let isCalculated = logic.xform.root.field(atPlace: place)?.calculation != nil
      if isCalculated, content.payload.value(at: place)?.string != value { continue }
      draft = try rules.apply([.put(.string(value), at: place)], to: draft)
    }
    let finished = try rules.finish(withSameChance(draft))
    #expect(finished.faults == [], "\(number)")
    // JavaRosa does not calculate again once it has noted the end, so this is from before that.
    let (ours, theirs) = try (
      repeatable(logic.filling(withSameChance(draft), in: context).final), repeatable(content)
    )
    let differences = Set(ours.keys).union(theirs.keys).sorted().filter { ours[$0] != theirs[$0] }
    #expect(
      differences.map { "\($0): \(ours[$0] ?? "none") for \(theirs[$0] ?? "none")" } == [],
      "\(number)")
  }

  /// What JavaRosa drew by lot, or took from its clock, is handed over.
  private func withSameChance(_ draft: ReportContent) throws -> ReportContent {
    var payload = draft.payload
    let filling = try logic.filling(draft, in: context)
    defer { withExtendedLifetime(filling) {} }
    filling.root.walk { node in
      let isDrawn =
        node.field.keepsResult && node.field.calculation?.calls(.random, .uuid, .now) == true
      guard isDrawn || node.field.metadata == .start,
        let theirs = content.payload.value(at: node.place)
      else { return }
      payload = payload.putting(theirs, at: node.place[...])
    }
    return ReportContent(payload: payload, photos: [])
  }

  /// Each stored value that a second run must give again, by its name.
  private func repeatable(_ content: ReportContent) throws -> [String: String] {
    var values: [String: String] = [:]
    let given = try Evaluator(
      logic.xform, lists: ListFiles([:]), answers: content.payload, context: context,
      at: context.now, for: .auditing)
    defer { withExtendedLifetime(given) {} }
    given.root.walk { node in
      let field = node.field
      guard !field.isGroup, !field.isAttribute, field.metadata == nil, field.type != .file,
        field.calculation?.calls(.random, .uuid, .now) != true,
        field.calculation?.path == nil || !field.isUnrepeatable,
        field.control != nil || field.calculation != nil,
        let answer = given.storedAnswer(of: node)
      else { return }
      let text = AnswerType.text(of: answer)
      values[node.name] = Double(text).map { "\(Float($0))" } ?? text
    }
    return values
  }
}
