/// Puts a report's answers into the words of its form, so that a person sees no key and no JSON.
package struct AnswerWording {
  /// One answer, under its question.
  package struct Line: Hashable {
    /// Its keys and list positions.
    package let place: [String]
    package let label: String
    package let text: String
    /// Whether a person was shown it, unlike a calculation or metadata.
    package let isAsked: Bool
  }

  private let form: Form?
  private let layout: FormLayout?
  private let words: (any FormWords)?

  /// With no form, answers stand under their keys.
  package init(_ form: Form?, language: String? = nil, words: (any FormWords)? = nil) {
    self.form = form
    self.words = words
    layout = form.map { FormLayout($0, language: language) }
  }

  /// All that is in `value`, in the form's order.
  package func lines(of value: JSONValue, at place: [String] = []) -> [Line] {
    if let object = value.object, Self.point(value) == nil {
      let order = field(at: place)?.schema["properties"]?.object ?? JSONObject()
      let members = object.members.sorted(on: { order.position(of: $0.key) ?? .max })
      return members.flatMap { lines(of: $1, at: place + [$0]) }
    }
    if let items = value.array, items.contains(where: { $0.object != nil && Self.point($0) == nil })
    {
      return items.enumerated().flatMap { lines(of: $1, at: place + [String($0)]) }
    }
    let isAsked = isAsked(at: place)
    return [
      Line(
        place: place, label: label(at: place), text: text(of: value, at: place), isAsked: isAsked)
    ]
  }

  /// A question, led by its groups and entries: `Pumps › 2 › Depth`.
  package func label(at place: [String]) -> String {
    let parts = place.indices.compactMap { end -> String? in
      let key = place[end]
      if let position = Int(digits: key.utf8), field(at: Array(place[..<end]))?.entry != nil {
        return String(position + 1)
      }
      // A group with no words of its own only gathers questions.
      let needsName = end == place.count - 1 || words == nil
      return title(at: Array(place[...end])) ?? (needsName ? key.replacing("_", with: " ") : nil)
    }
    return parts.joined(separator: " › ")
  }

  /// The same for a field as faults and photos name it.
  package func label(of name: String) -> String {
    let slot = form?.photos.slots.first { $0.name == name }?.title
    let place = form?.root.field(at: name)?.path ?? name.split(separator: ".").map(String.init)
    return words?.title(at: place) == nil ? slot ?? label(at: place) : label(at: place)
  }

  /// A fault whose reason is led by its question.
  package func sentence(for fault: FieldFault) -> FieldFault {
    FieldFault(
      fault.field,
      fault.field.isEmpty ? fault.reason : tr("\(label(of: fault.field)): \(fault.reason)")
    )
  }

  /// Whether a person is shown it, unlike a calculation or metadata.
  package func isAsked(at place: [String]) -> Bool { words?.isAsked(at: place) ?? true }

  /// An answer as text, whatever is in it. A repeat has a line for each answer in its entries.
  ///
  /// - Parameter hidden: Lines to leave out, such as those that all versions have.
  package func summary(of value: JSONValue, at place: [String], without hidden: Set<Line> = [])
    -> String
  {
    let own = label(at: place) + " › "
    return lines(of: value, at: place).filter {
      $0.place == place || ($0.isAsked && !hidden.contains($0))
    }.map {
      $0.place == place ? $0.text : "\($0.label.trimmingPrefix(own)): \($0.text)"
    }.joined(separator: "\n")
  }

  private func title(at place: [String]) -> String? {
    let title =
      words?.title(at: place) ?? layout?.label(name(of: place))
      ?? field(at: place)?.schema["title"]?.string
    return title?.isEmpty == false ? title : nil
  }

  /// One answer, with its choices in their own words.
  package func text(of value: JSONValue, at place: [String]) -> String {
    if let point = Self.point(value) { return point }
    if let items = value.array {
      return items.map { text(of: $0, at: place) }.joined(
        separator: items.first?.object == nil ? ", " : "; ")
    }
    let plain =
      forTheRecord { value.readable } ?? value.string ?? (value.isNull ? "" : value.description)
    let choices = field(at: place).map { ($0.entry ?? $0).choices } ?? []
    return words?.title(ofChoice: plain, at: place) ?? layout?.label("\(name(of: place)).\(plain)")
      ?? choices.first { $0.value == value }?.title ?? value.readable ?? plain
  }

  /// Nil for an answer that is no position.
  package static func point(_ value: JSONValue) -> String? {
    guard let latitude = value["lat"]?.number, let longitude = value["lon"]?.number,
      value.object?.keys.allSatisfy(["lat", "lon", "altitude", "accuracy"].contains) == true
    else { return nil }
    let parts = [
      "\(latitude)", "\(longitude)", value["altitude"].map { tr("altitude \($0) m") },
      value["accuracy"].map { tr("within \($0) m") },
    ]
    return parts.compactMap { $0 }.joined(separator: ", ")
  }

  private func field(at place: [String]) -> FormField? {
    place.reduce(form?.root) { field, key in field?.child(key) ?? field?.entry }
  }

  /// As `labels` names it, with no positions.
  private func name(of place: [String]) -> String {
    place.filter { Int(digits: $0.utf8) == nil }.joined(separator: ".")
  }
}
