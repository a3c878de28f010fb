import SatchelCore

/// The columns that a form names in each of its lists.
struct ListUses: Sendable {
  struct Use: Sendable {
    let column: String
    /// Whether Collect finds it by its own spelling of a heading, as for `pulldata()` and `search()`.
    let isLoose: Bool
    /// The name of the question.
    let question: String
  }

  /// By the name of the file.
  private(set) var uses: [String: [Use]] = [:]
  /// For each list, the column in which `search()` finds the names of its choices' pictures.
  private(set) var pictureColumns: [(file: String, column: String)] = []
  /// Whether Collect imports every CSV in the form's folder.
  private(set) var makesCollectImport = false
  private let instances: [String: XForm.Instance]

  init(_ reader: XFormReader) {
    instances = reader.instances
    for (expression, question) in reader.findings.expressions {
      expression.forEachPart { note($0, in: question) }
    }
    for control in reader.body.descendants {
      let question = control.field?.path.joined(separator: ".") ?? ""
      switch control.choices {
      case .itemset(let set): note(set, in: question)
      case .search(let arguments, let items):
        note(search: arguments, items, in: question, reader.translations)
      default: break
      }
    }
  }

  /// The file that a question's choices come from, with the step that picks its items.
  func source(of set: ChoiceSource.Itemset) -> (file: String, step: XPath.Step)? {
    let nodes = set.nodes.call?.function == .randomize ? set.nodes.operands[0] : set.nodes
    guard let path = nodes.path, let file = file(of: path), let last = path.steps.last else {
      return nil
    }
    return (file, last)
  }

  /// The columns that a predicate compares, apart from those of other lists that it looks into.
  static func columns(in predicate: XPath) -> [String] {
    predicate.childName.map { [$0] } ?? predicate.operands.flatMap(columns)
  }

  private func file(of path: XPath.Path) -> String? {
    guard case .instance(let id) = path.start, case .file(let name) = instances[id] else {
      return nil
    }
    return name
  }

  private mutating func add(
    _ columns: [String], of file: String, isLoose: Bool, in question: String
  ) {
    uses[file, default: []] += columns.filter { !$0.isEmpty }.map {
      Use(column: $0, isLoose: isLoose, question: question)
    }
  }

  private mutating func note(_ part: XPath, in question: String) {
    if let call = part.call, call.function == .pulldata {
      makesCollectImport = true
      guard let name = call.arguments[0].literal else { return }
      let file =
        if case .file(let file) = instances[name] { file } else { XFormFindings.tableFile(name) }
      add(call.arguments[1...2].compactMap(\.literal), of: file, isLoose: true, in: question)
    }
    // A list's path is its root, its items, and then one of their columns.
    guard let path = part.path, let file = file(of: path), path.steps.count >= 2 else { return }
    var columns = path.steps[1].predicates.flatMap(Self.columns)
    if case .child(let name)? = path.steps.dropFirst(2).first?.axis { columns.append(name) }
    add(columns, of: file, isLoose: false, in: question)
  }

  private mutating func note(_ set: ChoiceSource.Itemset, in question: String) {
    guard let file = source(of: set)?.file else { return }
    var parts = [set.value]
    if case .text(let label) = set.label { parts.append(label) }
    add(parts.compactMap(\.childName), of: file, isLoose: false, in: question)
  }

  private mutating func note(
    search arguments: [XPath], _ items: [ChoiceSource.Item], in question: String,
    _ translations: Translations
  ) {
    makesCollectImport = true
    guard let file = arguments[0].literal.map(XFormFindings.tableFile) else { return }
    let searched = [2, 4].filter(arguments.indices.contains).compactMap { arguments[$0].literal }
    add(searched.flatMap(\.searchedColumns), of: file, isLoose: true, in: question)
    for item in items where Double(item.value) == nil {
      let labels = translations.plainTexts(of: item.label, form: "").filter { $0 != "-" }
      let pictures = translations.plainTexts(of: item.label, form: "image").compactMap(
        XFormFindings.fileName)
      add(
        [item.value] + labels.flatMap(\.searchedColumns) + pictures, of: file, isLoose: true,
        in: question)
      pictureColumns += pictures.map { (file, $0) }
    }
  }
}

extension String {
  /// The columns that `search()` takes it to name: between commas, or else between spaces.
  var searchedColumns: [String] {
    (contains(",") ? split(separator: ",").map(\.trimmed) : words).filter { !$0.isEmpty }
  }
}

extension Translations {
  /// A phrase in each language in which it quotes no answer.
  fileprivate func plainTexts(of phrase: Phrase, form: String) -> [String] {
    let versions: [[Phrase.Piece]] =
      switch phrase {
      case .pieces(let pieces): form.isEmpty ? [pieces] : []
      case .translation(let id): languages.compactMap { pieces(of: id.literal, form: form, in: $0) }
      case .pictured: []
      }
    return versions.compactMap {
      if $0.count == 1, case .text(let text) = $0[0] { text.trimmed } else { nil }
    }
  }
}
