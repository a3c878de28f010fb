/// Finds an assignment's ID as it is stored, whatever invisible marks either spelling has. An ID is
/// otherwise plain text, so case and digits count.
package struct AssignmentIDs {
  private let stored: [String: [String]]

  package init(_ ids: [String]) { stored = Dictionary(grouping: ids, by: Self.key) }

  package static func key(of id: String) -> String {
    id.visible.split(whereSeparator: \.isWhitespace).joined(separator: " ")
  }

  /// A store can hold IDs that differ only in such marks, so the one that is just so comes first.
  package subscript(typed: String) -> String? {
    let alike = stored[Self.key(of: typed)] ?? []
    return alike.first(where: typed.isIdentical) ?? alike.min { $0.utf8.count < $1.utf8.count }
  }
}
