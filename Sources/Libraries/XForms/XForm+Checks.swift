import SatchelCore

/// What is checked once, when a form is published.
extension XForm {
  package var hasFields: Bool { root.children.contains { !$0.isAttribute && $0.name != "meta" } }
  /// The columns that the form names in a list.
  package func columns(ofList name: String) -> [String] {
    var seen = Set<String>()
    return (listUses.uses[name] ?? []).map(\.column).filter { seen.insert($0).inserted }
  }

  /// The pictures that its lists name for `search()`.
  package func pictures(in files: [String: Bytes]) throws -> [String] {
    let lists = ListFiles(files)
    let names = try listUses.pictureColumns.flatMap { file, column in
      let tree = try lists.tree(file)
      return tree.children(of: DataTree.root).map {
        tree.text(of: $0, in: tree.column(likeCollect: column))
      }
    }
    return Set(names).subtracting([""]).sorted()
  }

  /// Fails, naming each fault by its file and row, unless the lists have what the form needs.
  ///
  /// - Parameters:
  ///   - files: Its media, by name.
  ///   - rowNumbers: Of each list's items, as the person's file numbers them.
  ///   - mayBeEmpty: Whether a list may have no rows yet.
  package func checkLists(_ files: [String: Bytes], rowNumbers: [String: [Int]], mayBeEmpty: Bool)
    throws
  {
    let lists = ListFiles(files)
    var faults: [FieldFault] = []
    for name in fileNames where ListFiles.isList(name) && lists.has(name) {
      let list = ListCheck(name: name, tree: try lists.tree(name), rowNumbers: rowNumbers[name])
      faults +=
        try files[name].map { try DataTree.shapesThatCollectRefuses(in: $0, named: name) } ?? []
      guard !list.items.isEmpty else {
        if !mayBeEmpty {
          faults.append(FieldFault(name, tr("has no rows"), remedy: .giveMediaOrAllowMissing))
        }
        continue
      }
      faults += list.missingColumns(among: listUses.uses[name] ?? [])
      for control in body.descendants {
        guard case .itemset(let set) = control.choices, let source = listUses.source(of: set),
          source.file == name,
          let value = set.value.childName
        else { continue }
        faults += list.faults(inChoicesOf: control, by: value, filteredBy: source.step.predicates)
      }
    }
    var seen = Set<String>()
    faults = faults.filter { seen.insert($0.description).inserted }
    guard faults.isEmpty else {
      throw SatchelError(
        .formInvalid, tr("The form's lists do not fit it, so nothing was added."),
        hint: tr("Correct the lists named above, or the questions."),
        faults: Array(faults.prefix(200)))
    }
  }
}

private struct ListCheck {
  let name: String
  let tree: DataTree
  let rowNumbers: [Int]?
  let items: [Int]

  init(name: String, tree: DataTree, rowNumbers: [Int]?) {
    self.name = name
    self.tree = tree
    self.rowNumbers = rowNumbers
    items = tree.children(of: DataTree.root)
  }

  func missingColumns(among uses: [ListUses.Use]) -> [FieldFault] {
    let missing = uses.filter {
      ($0.isLoose ? tree.column(likeCollect: $0.column) : tree.column($0.column)) == nil
    }
    var seen = Set<String>()
    return missing.filter { seen.insert($0.column).inserted }.map { use in
      let suggestion = use.column.suggestion(among: tree.columnNames)
      return FieldFault(
        name,
        tr("has no column \(use.column), which the question \(use.question) reads.\(suggestion)"))
    }
  }

  /// A name can stand twice if the question's filter tells the two apart.
  func faults(inChoicesOf control: Control, by valueColumn: String, filteredBy predicates: [XPath])
    -> [FieldFault]
  {
    guard let column = tree.column(valueColumn) else { return [] }
    let filters = predicates.flatMap(ListUses.columns).map(tree.column(_:))
    let question = control.field?.name ?? ""
    var first: [[String]: Int] = [:]
    var faults: [FieldFault] = []
    for (index, item) in items.enumerated() where faults.count < 200 {
      let value = tree.text(of: item, in: column)
      let row = rowNumbers?[index] ?? index + 1
      var place: String { tr("\(name), row \(row), column \(valueColumn)") }
      if value.isEmpty {
        if predicates.isEmpty { faults.append(FieldFault(place, tr("It is empty."))) }
      } else if control.field?.type == .choices, value.contains(" ") {
        faults.append(
          FieldFault(
            place,
            tr(
              "\(value) has a space in it, so the question \(question) would take it for two choices."
            )))
      } else if let earlier = first.updateValue(
        row, forKey: [value] + filters.map { tree.text(of: item, in: $0) })
      {
        faults.append(FieldFault(place, tr("\(value) is also in row \(earlier).")))
      }
    }
    return faults
  }
}
