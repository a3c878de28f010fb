import SatchelCore

extension FormCatalog {
  func title(of id: String) -> String { versions(of: id).last?.form.title ?? id }

  /// Each form once, for a menu.
  var options: [(value: String, title: String)] {
    Set(entries.map(\.form.id)).map { ($0, title(of: $0)) }.sorted {
      ($0.title, $0.value) < ($1.title, $1.value)
    }
  }
}
