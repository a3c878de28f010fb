import SatchelCore

/// What is checked once, when a form is published.
extension XForm {
  package var hasQuestions: Bool { body.descendants.contains { $0.field?.isGroup == false } }

  /// Fails, naming the file, if a list cannot be read or lacks a column that a question shows.
  ///
  /// - Parameter files: Its media, by name.
  package func checkLists(_ files: [String: Bytes]) throws {
    let lists = ListFiles(files)
    for name in fileNames where ListFiles.isList(name) { _ = try lists.tree(name) }
    for control in body.descendants {
      guard case .itemset(let set) = control.choices,
        case .instance(let id)? = set.nodes.path?.start,
        case .file(let name) = instances[id], case let tree = try lists.tree(name),
        !tree.children(of: DataTree.root).isEmpty, let column = set.value.childName,
        tree.column(column) == nil
      else { continue }
      throw SatchelError.invalid(
        tr(
          "\(name) has no column \(column), which the question \(control.field?.name ?? "") takes its choices from."
        ),
        hint:
          tr(
            "Put the headings in its first row, spelt just so, or name another column as value in the question's parameters."
          )
      )
    }
  }

}
