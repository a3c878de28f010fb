import SatchelCore
import SatchelPlatform

/// The choices that `search()` finds, by the rules of the database in which Collect looks for them.
extension Evaluator {
  /// `search(file, kind, columns, text, filter's column, filter's text)`
  ///
  /// - Parameter withRepeats: Whether to keep the rows whose value an earlier one has.
  func rows(
    found arguments: [XPath], columns: ChoiceSource.Item, for node: AnswerNode,
    withRepeats: Bool = false
  ) throws -> [Choice] {
    let given = try arguments.map { try text(evaluate($0, Focus(on: node))) }
    let tree = try list(XFormFindings.tableFile(given[0]))
    func rows(where column: String, is text: String) -> [Int] {
      tree.column(likeCollect: column).map {
        tree.items(
          of: DataTree.root, where: $0, has: DataTree.Match.ignoringCase.key(for: text),
          .ignoringCase)
      } ?? []
    }
    var found =
      given.count == 6 ? rows(where: given[4], is: given[5]) : tree.children(of: DataTree.root)
    try spend(found.count)
    if given.count > 1, !given[2].trimmed.isEmpty {
      let searched = given[2].searchedColumns.map(tree.column(likeCollect:))
      let pattern = Self.likePattern(for: given[3], kind: given[1])
      found = found.filter { row in
        searched.contains { Self.isLike(tree.text(of: row, in: $0), pattern) }
      }
    }
    if let order = tree.column(likeCollect: "sortby") {
      let ranked = found.map { (row: $0, rank: Double(tree.text(of: $0, in: order)) ?? .infinity) }
      found = ranked.sorted(on: \.rank).map(\.row)
    }
    let valueColumn = tree.column(likeCollect: columns.value)
    var seen = Set<String>()
    return found.filter { withRepeats || seen.insert(tree.text(of: $0, in: valueColumn)).inserted }
      .map {
        .row(tree, $0, columns: columns)
      }
  }

  /// The item's words name the columns for the label, and its picture the column for the picture.
  func label(ofRow row: Int, in tree: DataTree, by item: ChoiceSource.Item, for node: AnswerNode)
    throws -> Phrase
  {
    func cell(_ column: String) -> String {
      tree.text(of: row, in: tree.column(likeCollect: column))
    }
    let columns = try (words(item.label, Focus(on: node)) ?? "").searchedColumns.filter {
      $0 != item.value
    }
    let parts = columns.prefix(1).map(cell) + columns.dropFirst().map { "(\($0): \(cell($0)))" }
    let label = parts.joined(separator: " ")
    let picture = try shownWords(item.label, form: "image", Focus(on: node)).flatMap(
      XFormFindings.fileName
    ).map(cell)
    return .pictured(label.trimmed.isEmpty ? cell(item.value) : label, picture: picture ?? "")
  }

  private static func likePattern(for sought: String, kind: String) -> [Unicode.Scalar] {
    let pattern =
      switch kind.folded {
      case "matches": sought
      case "startswith": sought + "%"
      case "endswith": "%" + sought
      default: "%" + sought + "%"
      }
    return Array(DataTree.Match.ignoringCase.key(for: pattern).unicodeScalars)
  }

  /// As SQL's `LIKE`: `%` stands for any text, and `_` for one character.
  private static func isLike(_ text: String, _ pattern: [Unicode.Scalar]) -> Bool {
    let text = Array(DataTree.Match.ignoringCase.key(for: text).unicodeScalars)
    var (place, step) = (0, 0)
    // Where to go on from if what follows the last `%` does not fit here.
    var retry: (place: Int, step: Int)?
    while place < text.count {
      if step < pattern.count, pattern[step] == "%" {
        step += 1
        retry = (place + 1, step)
      } else if step < pattern.count, pattern[step] == "_" || pattern[step] == text[place] {
        (place, step) = (place + 1, step + 1)
      } else if let next = retry {
        (place, step) = next
        retry = (place + 1, step)
      } else {
        return false
      }
    }
    return pattern[step...].allSatisfy { $0 == "%" }
  }
}
