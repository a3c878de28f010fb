/// The choices of a question, as far as they are the same for every report.
package final class ChoiceList: Sendable {
  /// In the form's order.
  package let values: [String]
  /// Whether running the form can find words that are not here: the list is long, or depends on answers.
  package let isPartial: Bool
  private let labels: [String: String]

  /// A value that stands twice with different words, as in a filtered list, gets none.
  package init(_ choices: [(value: String, label: String?)], isPartial: Bool = false) {
    var values: [String] = []
    var found: [String: String?] = [:]
    var isAmbiguous = false
    for (value, label) in choices {
      guard let earlier = found.updateValue(label, forKey: value) else {
        values.append(value)
        continue
      }
      guard earlier != label else { continue }
      found.updateValue(nil, forKey: value)
      isAmbiguous = true
    }
    self.values = values
    self.isPartial = isPartial || isAmbiguous
    labels = found.compactMapValues { $0 }
  }

  package func label(of value: String) -> String? { labels[value] }
}

extension JSONValue {
  /// Text as it is, and any other value as its JSON.
  package var plainText: String { string ?? number?.literal ?? description }
}
