import SatchelCore

/// Reads an XForm's body: its questions, and how they are shown.
extension XFormReader {
  func controls(in parent: XMLElement, under context: Field) -> [Control] {
    parent.elements.compactMap { element in
      switch element.name {
      case "label", "hint": return nil
      case "group", "repeat": return group(element, under: context)
      case _ where element["event"] != nil:
        addAction(element, under: context)
        return nil
      default: return question(element, under: context)
      }
    }
  }

  private func group(_ element: XMLElement, under context: Field) -> Control? {
    let isRepeat = element.name == "repeat"
    let isBound = isRepeat || element["ref"] != nil || element["bind"] != nil
    let field = isBound ? field(of: element, under: context) : nil
    let control = Control(isRepeat ? .repeating : .group, field: field)
    if isRepeat, let field {
      field.isRepeat = true
      field.count = findings.expression(element["count"], as: "repeat_count", of: field)
    }
    describe(control, by: element)
    control.children = controls(in: element, under: field ?? context)
    // A repeat's label is on a group round it, which is for the same node.
    if let inner = control.children.first(where: { $0.kind == .repeating && $0.field === field }) {
      inner.label = inner.label ?? control.label
      inner.hint = inner.hint ?? control.hint
      for other in control.children where other !== inner {
        for unshown in [other] + other.descendants where unshown.field?.control === unshown {
          unshown.field?.control = nil
        }
      }
      return inner
    }
    field?.control = control
    return control
  }

  private func question(_ element: XMLElement, under context: Field) -> Control? {
    guard let kind = Self.kind(of: element) else {
      findings.fault(tr("There is no kind of question \(element.name)."), in: context)
      return nil
    }
    guard let field = field(of: element, under: context) else { return nil }
    let control = Control(kind, field: field)
    field.control = control
    describe(control, by: element)
    switch kind {
    case .selectOne: field.type = field.type == .integer ? .text : field.type
    case .selectMany, .rank: field.type = .choices
    case .upload: field.type = .file
    case .range(let start, let end, let step):
      if !(start.isFinite && end.isFinite && step.isFinite && step != 0) {
        findings.fault(tr("Its range needs a start, an end and a step."), in: field)
      }
    default: break
    }
    if let query = element["query"] {
      control.kind = .selectOne
      control.choices = externalChoices(query, for: field)
    } else if [.selectOne, .selectMany, .rank].contains(kind) {
      control.choices = choices(in: element, for: field)
      control.offeredValues = offeredValues(of: control.choices)
    }
    for child in element.elements { addAction(child, under: field) }
    return control
  }

  private static func kind(of element: XMLElement) -> Control.Kind? {
    func number(_ name: String) -> Double { Double(xpath: element[name] ?? "") }
    return switch element.name {
    case "input", "secret": .input
    case "select1": .selectOne
    case "select": .selectMany
    case "rank": .rank
    case "trigger": .acknowledge
    case "upload": .upload(element["mediatype"] ?? "")
    case "range": .range(start: number("start"), end: number("end"), step: number("step"))
    default: nil
    }
  }

  private func describe(_ control: Control, by element: XMLElement) {
    control.label = element.first("label").flatMap { phrase($0, for: control.field) }
    control.hint = element.first("hint").flatMap { phrase($0, for: control.field) }
    let appearance = element["appearance"]?.lowercased() ?? ""
    control.appearances = Set(appearance.split(whereSeparator: \.isWhitespace).map(String.init))
    if element["rows"] != nil { control.appearances.insert("multiline") }
    if element["intent"] != nil || appearance.hasPrefix("ex:") {
      findings.remark(
        tr("Only a phone starts another app. Here its answers are typed."), in: control.field)
    }
  }

  private func phrase(_ element: XMLElement, for field: Field?) -> Phrase? {
    guard let reference = element["ref"] else { return .pieces(pieces(of: element, for: field)) }
    return translation(named: reference, for: field)
  }

  private func choices(in element: XMLElement, for field: Field) -> ChoiceSource? {
    if let itemset = element.first("itemset") {
      func part(_ text: String?) -> XPath? {
        findings.expression(text, as: tr("list of choices"), of: field)
      }
      guard let nodes = findings.expression(itemset["nodeset"], as: "choice_filter", of: field),
        let value = part(itemset.first("value")?["ref"] ?? "name"),
        let label = part(itemset.first("label")?["ref"] ?? "label")
      else { return nil }
      let id = label.call.flatMap { $0.function == .itext ? $0.arguments[0] : nil }
      return .itemset(
        .init(nodes: nodes, value: value, label: id.map { .translation($0) } ?? .text(label)))
    }
    let items = element.all("item").map { item in
      let value = item.first("value")?.text.trimmed ?? ""
      let label = item.first("label").flatMap { phrase($0, for: field) }
      return ChoiceSource.Item(value: value, label: label ?? Phrase(value))
    }
    let appearance = element["appearance"] ?? ""
    guard let start = appearance.firstRange(of: "search(")?.lowerBound else { return .items(items) }
    let end = appearance.lastIndex(of: ")").flatMap {
      $0 > start ? appearance.index(after: $0) : nil
    }
    let text = String(appearance[start..<(end ?? appearance.endIndex)])
    let call = findings.expression(text, as: "appearance", of: field)?.call
    return call.map { .search($0.arguments, items) }
  }

  private func offeredValues(of choices: ChoiceSource?) -> JSONObject? {
    guard case .itemset(let set) = choices, let (id, item, column) = set.wholeList,
      case .inline(let tree) = instances[id], let item = tree.column(item),
      let column = tree.column(column)
    else { return nil }
    let name = [id, "\(item)", "\(column)"]
    if let known = valuesByList[name] { return known }
    var values = JSONObject()
    for row in tree.children(of: DataTree.root, named: item) {
      values[tree.text(of: row, in: column)] = true
    }
    valuesByList[name] = values
    return values
  }

  /// Its query names a list as if that were an instance: `instance('cities')/root/item[…]`.
  private func externalChoices(_ query: String, for field: Field) -> ChoiceSource? {
    let file = XForm.externalChoicesFile
    // Collect reads the query by itself, and takes a column whose name starts with a digit.
    let marked = query.replacing(/(\[\s*|\sand\s+|\sor\s+)(\d+[A-Za-z_][\w-]*\s*=)/) {
      "\($0.1)\(DataTree.digitMark)\($0.2)"
    }
    guard var path = (try? XPath(parsing: marked))?.path, case .instance(let list) = path.start,
      !path.steps.isEmpty
    else {
      findings.fault(tr("Its choice_filter `\(query.abridged(to: 80))` cannot be run."), in: field)
      return nil
    }
    findings.fileNames.insert(file)
    path.start = .instance(file)
    path.steps[path.steps.count - 1].predicates.append(
      .chain(.child("list_name"), [(.equal, .text(list))]))
    return .itemset(.init(nodes: .path(path), value: .child("name"), label: .columnForLanguage))
  }
}
