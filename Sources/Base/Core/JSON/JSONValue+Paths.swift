extension JSONValue {
  /// The value at a path of keys and list positions.
  package func value(at path: [String]) -> JSONValue? {
    path.reduce(Optional(self)) { value, step in
      guard let items = value?.array else { return value?[step] }
      return Int(digits: step.utf8).flatMap { $0 < items.count ? items[$0] : nil }
    }
  }

  /// With another value at that path. Nil removes it, and any group that is then empty.
  package func putting(_ new: JSONValue?, at path: ArraySlice<String>) -> JSONValue {
    guard let step = path.first else { return new ?? .null }
    let inner =
      path.count == 1 ? new : (value(at: [step]) ?? .emptyObject).putting(new, at: path.dropFirst())
    if var items = array, let index = Int(digits: step.utf8), index <= items.count {
      items.replaceSubrange(
        index..<Swift.min(index + 1, items.count), with: inner.map { [$0] } ?? [])
      return .array(items)
    }
    var object = object ?? JSONObject()
    object[step] = new == nil && (inner == .emptyObject || inner == .array([])) ? nil : inner
    return .object(object)
  }
}

extension JSONValue {
  /// The value at a dotted path. A key that itself holds a dot is found first.
  package subscript(dotted path: String) -> JSONValue? {
    get {
      if let value = self[path] { return value }
      guard let dot = path.firstIndex(of: ".") else { return nil }
      return self[String(path[..<dot])]?[dotted: String(path[dot...].dropFirst())]
    }
    set {
      guard var object else { return }
      if object[path] == nil, let dot = path.firstIndex(of: ".") {
        let head = String(path[..<dot])
        guard object[head] != nil || newValue != nil else { return }
        var inner = object[head] ?? .emptyObject
        // A plain answer stands where a group would go. Keep both.
        guard inner.object != nil else {
          object[path] = newValue
          self = .object(object)
          return
        }
        inner[dotted: String(path[dot...].dropFirst())] = newValue
        object[head] = inner
      } else {
        object[path] = newValue
      }
      self = .object(object)
    }
  }
}

extension JSONValue {
  /// Every answer under its dotted name. A list is one answer.
  package func flattened() -> [(String, JSONValue)] {
    leaves().map { ($0.joined(separator: "."), $1) }
  }

  func leaves(under path: [String] = []) -> [([String], JSONValue)] {
    (object?.members ?? []).flatMap { key, value in
      value.object?.members.isEmpty == false
        ? value.leaves(under: path + [key]) : [(path + [key], value)]
    }
  }
}
