import SatchelCore

extension Filling {
  /// What its answers do to entity lists.
  func entities() -> EntityGatherer {
    var gatherer = EntityGatherer()
    forEachEntity { declaration, node in
      func text(of node: AnswerNode?) -> String {
        node.flatMap(evaluator.answer).map(AnswerType.text) ?? ""
      }
      func part(_ name: String) -> AnswerNode? {
        node.field[name].flatMap { node.child(at: $0.index) }.flatMap {
          evaluator.isRelevant($0) ? $0 : nil
        }
      }
      let asked = declaration.properties.compactMap { name, field in
        node.node(of: field).flatMap { evaluator.isRelevant($0) ? (name, text(of: $0)) : nil }
      }
      gatherer.add(
        EntityGatherer.Entry(
          declaration: declaration, field: node.name, label: text(of: part("label")), values: asked
        ) { name in
          part("@" + name).flatMap { $0.field.isStored || $0.field.calculation == nil ? $0 : nil }
            .map { text(of: $0).trimmed } ?? ""
        })
    }
    return gatherer
  }

  /// A form names its new row as it is opened. Answers that never went through that, as from an
  /// app with no keys, get a name that follows from their report.
  ///
  /// A report that was signed without names, as by a release that kept no lists, stays so when it is
  /// corrected. The office may have loaded its row from a table, which it would otherwise double.
  func nameNewEntities() {
    forEachEntity { declaration, node in
      guard let field = node.field["@id"], field.isSetByAction, field.calculation == nil,
        let id = node.child(at: field.index), id.given == nil, !wasSignedWithoutNames(declaration)
      else { return }
      id.given = .string(
        Digest(of: Bytes("\(evaluator.context.reportID) \(id.name)")).bytes.asRandomUUID)
      evaluator.forgetResults()
    }
  }

  /// An ODK server takes no update that does not say which version it builds on.
  func noteBaseVersions(of changes: [EntityChange]) {
    let versions = Dictionary(
      changes.map { ([$0.list, $0.name], $0.link.version) }, uniquingKeysWith: max)
    forEachEntity { declaration, node in
      let name = node.node(at: ["@id"])?.given?.string ?? ""
      guard let version = versions[[declaration.list, name]] else { return }
      node.node(at: ["@baseVersion"])?.given = .string(String(max(1, version)))
    }
  }

  private func wasSignedWithoutNames(_ declaration: EntityDeclaration) -> Bool {
    let signed = evaluator.signed?.versions.flatMap { declaration.nodes(below: $0.root) } ?? []
    let given = signed.filter { $0.node(at: ["label"])?.given != nil }
    return !given.isEmpty && given.allSatisfy { $0.node(at: ["@id"])?.given == nil }
  }

  private func forEachEntity(_ body: (EntityDeclaration, AnswerNode) -> Void) {
    for declaration in form.entities {
      for node in declaration.nodes(below: root) where evaluator.isRelevant(node) {
        body(declaration, node)
      }
    }
  }
}

extension EntityDeclaration {
  fileprivate func nodes(below root: AnswerNode) -> [AnswerNode] {
    field.lineage.dropFirst(2).reduce([root]) { nodes, step in nodes.flatMap { $0.nodes(of: step) }
    }
  }
}
