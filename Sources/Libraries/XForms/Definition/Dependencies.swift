import SatchelCore

/// Which answers a form's rules read, as far as can be told without running them.
struct Dependencies {
  private struct Reading {
    let field: Field
    /// Whether a predicate or `indexed-repeat()` may aim it at another entry.
    let isIndirect: Bool
  }

  /// A field's value, or whether it is relevant.
  private struct Fact: Hashable {
    let field: Field
    let isRelevance: Bool

    static func == (left: Self, right: Self) -> Bool {
      left.field === right.field && left.isRelevance == right.isRelevance
    }

    func hash(into hasher: inout Hasher) { hasher.combine(ObjectIdentifier(field)) }
  }

  private let fields: [Field]

  init(of document: Field) { fields = document.descendants }

  /// Marks the fields that need care when they are run, and finds rules that go round in a circle.
  func review(_ findings: XFormFindings) {
    for field in fields {
      for rule in [field.relevant, field.required, field.constraint, field.calculation] {
        _ = Self.readings(in: rule, of: field) { name in
          findings.remark(
            tr("A rule names \(name), which the form does not have, so it counts as empty."),
            in: field)
        }
      }
      if let calculation = field.calculation { Self.mark(field, calculatedBy: calculation) }
      if field.count != nil { field.countsItself = countReadsOwnEntries(field) }
    }
    if let field = fieldInCircle() {
      findings.fault(
        tr("Its calculation or relevant depends on itself, directly or through other questions."),
        in: field)
    }
  }

  /// Those that JavaRosa takes for a circle. Only a constraint may read its own question.
  var fieldsThatNameThemselves: [Field] {
    fields.filter { field in
      [field.relevant, field.required, field.readOnly, field.calculation].contains { rule in
        Self.readings(in: rule, of: field).contains { $0.field === field && !$0.isIndirect }
      }
    }
  }

  /// Whether chance goes into its value, by way of other fields or not.
  func isRandom(_ start: Field, actions: [Action]) -> Bool {
    var waiting = [start]
    var seen = Set<ObjectIdentifier>()
    while let field = waiting.popLast() {
      guard seen.insert(ObjectIdentifier(field)).inserted else { continue }
      var rules = [field.calculation].compactMap { $0 }
      for action in actions where action.target === field {
        if case .set(let value) = action.kind { rules.append(value) }
      }
      // A calculation takes the place of what the app has put there.
      if field.metadata == .uid, field.calculation == nil || field.readsItself { return true }
      if rules.contains(where: { $0.calls(.uuid, .random) }) { return true }
      waiting += rules.flatMap { Self.readings(in: $0, of: field) }.map(\.field)
    }
    return false
  }

  private static func mark(_ field: Field, calculatedBy calculation: XPath) {
    let read = readings(in: calculation, of: field).map(\.field)
    let isChance = calculation.calls(.random, .uuid, .randomize)
    field.keepsResult = calculation.call?.function == .once || (isChance && read.isEmpty)
    field.readsItself = read.contains { $0 === field }
    // A phone does not calculate again after it has set the time of ending.
    field.isUnrepeatable =
      isChance || calculation.calls(.once, .now, .property)
      || read.contains { $0.metadata == .end || $0.metadata == .uid } || field.readsItself
  }

  private func countReadsOwnEntries(_ repeating: Field) -> Bool {
    var waiting = Self.readings(in: repeating.count, of: repeating).map(\.field)
    var seen = Set<ObjectIdentifier>()
    while let field = waiting.popLast() {
      guard seen.insert(ObjectIdentifier(field)).inserted else { continue }
      if field.lineage.contains(where: { $0 === repeating }) { return true }
      waiting += Self.readings(in: field.calculation, of: field).map(\.field)
    }
    return false
  }

  /// Takes away each fact that needs no other, until none is left or only a circle is.
  private func fieldInCircle() -> Field? {
    let facts = fields.flatMap { field in [true, false].map { Fact(field: field, isRelevance: $0) }
    }
    var needs = Dictionary(uniqueKeysWithValues: facts.map { ($0, Self.needs(of: $0)) })
    var users: [Fact: [Fact]] = [:]
    for (fact, needed) in needs {
      for other in needed { users[other, default: []].append(fact) }
    }
    var free = facts.filter { needs[$0]?.isEmpty == true }
    while let fact = free.popLast() {
      for user in users[fact] ?? [] {
        needs[user]?.remove(fact)
        if needs[user]?.isEmpty == true { free.append(user) }
      }
    }
    // What is left may only hang from a circle, so follow it until a fact comes again.
    var fact = facts.first { needs[$0]?.isEmpty == false }
    var seen = Set<Fact>()
    while let next = fact, seen.insert(next).inserted {
      fact = needs[next]?.min { $0.field.path.lexicographicallyPrecedes($1.field.path) }
    }
    return fact?.field
  }

  private static func needs(of fact: Fact) -> Set<Fact> {
    let field = fact.field
    let read = readings(in: fact.isRelevance ? field.relevant : field.calculation, of: field)
    // A rule that reads its own node gets what is stored there.
    let others = read.filter { !$0.isIndirect && $0.field !== field && $0.field.parent != nil }
    var needs = Set(others.map { Fact(field: $0.field, isRelevance: true) })
    needs.formUnion(others.map { Fact(field: $0.field, isRelevance: false) })
    if fact.isRelevance, let parent = field.parent, parent.parent != nil {
      needs.insert(Fact(field: parent, isRelevance: true))
    }
    return needs
  }

  /// - Parameter unknown: Is told each name that leads nowhere.
  private static func readings(
    in rule: XPath?, of owner: Field, unknown: (String) -> Void = { _ in }
  ) -> [Reading] {
    var found: [Reading] = []
    func visit(_ expression: XPath, context: Field?, isIndirect: Bool) {
      let isIndexed = isIndirect || expression.call?.function == .indexedRepeat
      // The second argument of `jr:choice-name()` names a question, and reads no answer.
      let count = expression.call?.function == .choiceName ? 1 : Int.max
      for operand in expression.operands.prefix(count) {
        visit(operand, context: context, isIndirect: isIndexed)
      }
      guard let path = expression.path else { return }
      var field = (context ?? owner).start(of: path, current: owner)
      if case .context = path.start { field = context }
      for step in path.steps {
        if let field, case .child(let name) = step.axis, field[name] == nil { unknown(name) }
        field = field?.field(after: step)
        for predicate in step.predicates {
          visit(predicate, context: field, isIndirect: isIndirect || field != nil)
        }
      }
      let isFiltered = path.steps.contains { !$0.predicates.isEmpty }
      if let field { found.append(Reading(field: field, isIndirect: isIndirect || isFiltered)) }
    }
    if let rule { visit(rule, context: owner, isIndirect: false) }
    return found
  }
}
