import SatchelCore

/// A place is a field's keys in a report's answers, with the position of each entry on the way.
extension Field {
  /// A repeat can be named with a position or without.
  func field(atPlace place: [String]) -> Field? {
    place.reduce(Optional(self)) { field, key in
      field?.isRepeat == true && Int(digits: key.utf8) != nil ? field : field?[key]
    }
  }

  /// The place below this field that a name such as `pumps.0.photo` means. A key can hold dots.
  ///
  /// - Returns: The field that it leads to or into, as `gps.lat` leads into a point.
  func place(named name: String) -> (field: Field, keys: [String])? {
    let parts = name.split(separator: ".", omittingEmptySubsequences: false).map(String.init)
    if type == .point, GeoPoint.keys.contains(name) { return (self, [name]) }
    let position = isRepeat && Int(digits: parts[0].utf8) != nil ? [parts[0]] : []
    let rest = parts.dropFirst(position.count)
    guard !rest.isEmpty else { return (self, position) }
    for count in 1...min(rest.count, 20) {
      guard let child = self[rest.prefix(count).joined(separator: ".")] else { continue }
      let keys = position + [child.name]
      if count == rest.count { return (child, keys) }
      if let found = child.place(named: rest.dropFirst(count).joined(separator: ".")) {
        return (found.field, keys + found.keys)
      }
    }
    return nil
  }
}
