import SatchelCore

/// One report on an XForm, for as long as one request works on it. All that lasts is in its content.
package final class Filling {
  let evaluator: Evaluator
  /// The form's fields as the depot judges them.
  let schema: FormField
  /// The report as it was before anything was worked out.
  let given: ReportContent
  /// The repeats whose counts ask for too many entries.
  private(set) var overfull: [String] = []

  init(_ evaluator: Evaluator, schema: FormField, given: ReportContent) {
    self.evaluator = evaluator
    self.schema = schema
    self.given = given
    guard !photos.isEmpty else { return }
    let names = Dictionary(photos.map { ($0.field, $0.name) }) { _, newest in newest }
    evaluator.root.walk(toward: .files) { node in
      if node.field.type == .file, let name = names[node.name] { node.given = .string(name) }
    }
  }

  var photos: [Photo] { given.photos }
  var form: XForm { evaluator.form }
  var root: AnswerNode { evaluator.root }
  var clock: LocalClock { evaluator.clock }

  // Starting

  /// Gives a new report its defaults and its metadata.
  func open(withFirstEntries: Bool) throws {
    try root.walk(toward: [.presets, .repeats]) { node in
      giveDefault(to: node)
      for field in node.field.children
      where withFirstEntries && field.isRepeat && field.startsWithEntry && field.count == nil {
        node.append(try evaluator.newEntry(of: field, in: node))
      }
    }
    for action in form.openingActions { run(action, near: root) }
  }

  /// Gives a new entry its defaults, where it has no answers.
  func open(entry: AnswerNode) {
    var answered = Set<ObjectIdentifier>()
    entry.walk { node in
      if node.given == nil {
        giveDefault(to: node)
      } else {
        answered.insert(ObjectIdentifier(node))
      }
    }
    for action in entry.field.actions { run(action, near: entry, sparing: answered) }
  }

  private func giveDefault(to node: AnswerNode) {
    let field = node.field
    let value: Value =
      switch field.metadata {
      case .start, .today: .date(clock.now)
      case let metadata?: .text(evaluator.property(metadata) ?? "")
      case nil: .text(field.defaultText)
      }
    // A default picture is the form's own file, and no answer.
    guard field.type != .file else { return }
    node.given = field.type.answer(for: value, clock)
  }

  /// Returns the node that it has changed, if any.
  @discardableResult
  func run(_ action: Action, near node: AnswerNode, sparing spared: Set<ObjectIdentifier> = [])
    -> AnswerNode?
  {
    guard case .set(let expression) = action.kind, let target = node.node(of: action.target),
      !spared.contains(ObjectIdentifier(target))
    else { return nil }
    evaluator.forgetResults()
    let focus = Evaluator.Focus(on: target, isStored: true)
    guard
      let value = evaluator.attempt(
        for: target, { try evaluator.single(evaluator.evaluate(expression, focus)) })
    else { return nil }
    let type = action.target.type
    let before = target.given
    target.given = type.answer(for: type.holding(value, clock), clock)
    evaluator.forgetResults()
    return target.given == before ? nil : target
  }

  // Repeats with a count

  /// Gives each repeat as many entries as its count asks for, from the top down.
  func applyCounts() throws {
    overfull = []
    try root.walk(toward: .repeats) { parent in
      guard parent.field.holds.contains(.repeats) else { return }
      for field in parent.field.children where field.isRepeat && field.count != nil {
        try applyCount(of: field, in: parent)
      }
    }
  }

  private func applyCount(of field: Field, in parent: AnswerNode) throws {
    guard evaluator.isRelevant(parent) else { return }

    let run = evaluator.attempt(for: parent) { () -> (Int, EarlierAnswers.Reads) in
      let (result, reads) = try evaluator.traced { try evaluator.count(of: field, in: parent) }
      return (try result.get(), reads)
    }
    guard let (asked, reads) = run, field.count.map(evaluator.isUnknowable) != true else { return }
    let entries = parent.nodes(of: field)
    var count = asked
    // An amendment leaves the signed entries alone until an answer that the count reads has changed.
    if count != entries.count, let signed = evaluator.signed,
      signed.nodes(whose: .count, of: field, read: reads).contains(where: {
        $0.count(of: field) == entries.count
      })
    {
      return
    }
    guard count <= Limit.repeatEntries.maximum else {
      return overfull.append((parent.place + [field.name]).joined(separator: "."))
    }
    // Such a count is always one ahead, so it waits until the last entry has been begun.
    if field.countsItself {
      count = min(count, entries.count + (entries.last?.hasOwnAnswers == false ? 0 : 1))
    }
    guard count != entries.count else { return }
    // A phone keeps the entries that a count has shrunk past.
    for entry in entries.dropFirst(count) { entry.isSurplus = !evaluator.isAuditing }
    while parent.count(of: field) < count {
      let entry = try evaluator.newEntry(of: field, in: parent)
      parent.append(entry)
      if !evaluator.isAuditing { open(entry: entry) }
    }
    evaluator.forgetResults()
  }

  // What is stored

  /// A draft keeps answers that are not relevant, since the person may yet change their mind.
  var draft: ReportContent {
    ReportContent(
      payload: json(of: root, isFinal: false) ?? .emptyObject, photos: photos)
  }

  /// What is signed.
  var final: ReportContent {
    var irrelevant = Set<String?>()
    root.walk(toward: .files) {
      if $0.field.type == .file, !evaluator.isRelevant($0) { irrelevant.insert($0.name) }
    }
    return ReportContent(
      payload: json(of: root, isFinal: true) ?? .emptyObject,
      photos: photos.filter { !irrelevant.contains($0.field) })
  }

  func noteEnding() {
    // An amendment is no part of the visit.
    guard evaluator.context.filledAt == nil else { return }
    root.walk(toward: .presets) { node in
      guard node.field.metadata == .end, node.given == nil else { return }
      node.given = node.field.type.answer(for: .date(clock.now), clock)
    }
    evaluator.forgetResults()
  }

  private func json(of node: AnswerNode, isFinal: Bool) -> JSONValue? {
    let field = node.field
    guard !isFinal || evaluator.isRelevant(node) else { return nil }
    guard field.isGroup, node.given == nil else { return answer(of: node) }
    guard !node.isUntouched || evaluator.isRelevant(node) else { return nil }
    let members = field.children.compactMap { child -> JSONObject.Member? in
      guard child.isStored else { return nil }
      let value =
        child.isRepeat
        ? json(ofEntries: node.nodes(of: child), isFinal: isFinal)
        : node.child(at: child.index).flatMap { json(of: $0, isFinal: isFinal) }
      return value.map { (child.name, $0) }
    }
    let all = JSONValue.object(JSONObject(unique: members))
    guard !node.strays.isEmpty else { return members.isEmpty ? nil : all }
    return all.adding(.object(JSONObject(unique: node.strays)))
  }

  /// An entry that is left out in the middle stays as an empty one, so that the rest keep their places.
  private func json(ofEntries entries: [AnswerNode], isFinal: Bool)
    -> JSONValue?
  {
    let last = entries.lastIndex {
      isFinal ? evaluator.isRelevant($0) : !$0.isSurplus || $0.mayHaveOwnAnswers
    }
    return last.map {
      .array(entries[...$0].map { json(of: $0, isFinal: isFinal) ?? .emptyObject })
    }
  }

  private func answer(of node: AnswerNode) -> JSONValue? {
    let field = node.field
    // A form from the built-in converter has only slots for its photos.
    if field.type == .file, node.given != nil, !schema.has(place: node.place) { return nil }
    guard field.calculation != nil else { return evaluator.storedAnswer(of: node) }
    // What is kept for good must not be taken from half of a word.
    let isOnHold =
      !evaluator.isRelevant(node)
      || (field.keepsResult && evaluator.context.screen?.isTyping == true)
    guard isOnHold else { return evaluator.answer(of: node) }
    return field.keepsResult || evaluator.isOpenToTyping(node) ? node.given : nil
  }
}
