import SatchelCore

extension JSONValue {
  /// An app whose numbers are all floating-point writes 1 as `1.0`.
  func count(_ key: String) throws -> Int? {
    guard let number = self[key]?.number, number.isInteger, let value = Int(exactly: number.double),
      value >= 0
    else { return try optional(key) }
    return try Int(json: value.json)
  }

  func name(_ key: String) throws -> String {
    let text: String = try get(key)
    guard Name.lengths.contains(text.unicodeScalars.count) else {
      throw SatchelError.invalid("\(key) must have 1 to \(Name.lengths.upperBound) characters.")
    }
    return text
  }
}
