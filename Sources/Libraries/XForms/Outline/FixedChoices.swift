import SatchelCore

/// Finds all the choices that a question can offer, whatever the answers are.
struct FixedChoices {
  /// A longer list is asked for each label that is needed. Several choices may each need a column.
  private static let mostOfOne = 2000
  private static let mostOfSeveral = Limit.tableColumns.maximum
  private static let unknown = ChoiceList([], isPartial: true)

  private let evaluator: Evaluator
  /// Many questions share a list.
  private var lists: [[String?]: ChoiceList] = [:]

  init(_ evaluator: Evaluator) { self.evaluator = evaluator }

  /// Nil if it has no choices.
  mutating func list(for field: Field) -> ChoiceList? {
    guard let source = field.control?.choices else { return nil }
    let name = Self.name(of: source, for: field)
    if let known = name.flatMap({ lists[$0] }) { return known }
    let list = (try? list(of: source, for: field)) ?? Self.unknown
    if let name { lists[name] = list }
    return list
  }

  private func list(of source: ChoiceSource, for field: Field) throws -> ChoiceList {
    let node = AnswerNode(field, in: nil, holding: nil)
    let most = field.type == .choices ? Self.mostOfSeveral : Self.mostOfOne
    guard let choices = try choices(of: source, for: node), choices.count <= most else {
      return Self.unknown
    }
    var hasGaps = false
    let worded = try choices.map { choice in
      let words = try evaluator.form.fixedWords(
        evaluator.label(of: choice, for: node), in: evaluator.language)
      hasGaps = hasGaps || words?.hasGaps == true
      return (
        try evaluator.value(of: choice, for: node), words?.hasGaps == true ? nil : words?.text
      )
    }
    return ChoiceList(worded, isPartial: hasGaps)
  }

  /// Nil if only a report can tell.
  private func choices(of source: ChoiceSource, for node: AnswerNode) throws -> [Evaluator.Choice]?
  {
    switch source {
    case .items(let items): return items.map(Evaluator.Choice.item)
    case .itemset(let set):
      guard let path = Self.unfiltered(set), !evaluator.form.readsAssignments(.path(path)),
        case .instance(let id) = path.start, !evaluator.form.isOfAnswers(instance: id)
      else { return nil }
      return try evaluator.nodes(at: path, Evaluator.Focus(on: node)).map(Evaluator.Choice.node)
    case .search(let arguments, let items):
      guard let table = arguments[0].literal,
        XFormFindings.tableFile(table) != AssignmentList.fileName
      else { return nil }
      return try items.flatMap { item in
        Double(item.value) == nil
          ? try evaluator.rows(found: [arguments[0]], columns: item, for: node, withRepeats: true)
          : [.item(item)]
      }
    }
  }

  /// Without shuffling, and without the filters that read anything but the list.
  private static func unfiltered(_ set: ChoiceSource.Itemset) -> XPath.Path? {
    let list = set.nodes.call?.function == .randomize ? set.nodes.operands[0] : set.nodes
    guard var path = list.path else { return nil }
    for index in path.steps.indices {
      path.steps[index].predicates.removeAll { filter in
        filter.hasPart { $0.call != nil || ($0.path != nil && $0.childName == nil) }
      }
    }
    return path
  }

  /// The same for questions with the same choices. Nil where that is not plain to see.
  private static func name(of source: ChoiceSource, for field: Field) -> [String?]? {
    guard case .itemset(let set) = source, let (id, item, value) = set.wholeList, item == "item"
    else { return nil }
    let several = field.type == .choices ? "several" : nil
    return switch set.label {
    case .text(let label): label.childName.map { [id, value, several, $0, nil] }
    case .translation(let label): label.childName.map { [id, value, several, nil, $0] }
    case .columnForLanguage: nil
    }
  }
}
