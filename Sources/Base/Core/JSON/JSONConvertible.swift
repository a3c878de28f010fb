package protocol JSONRepresentable {
  var json: JSONValue { get }
}

package protocol JSONConvertible: JSONRepresentable {
  init(json: JSONValue) throws
}

extension JSONValue: JSONConvertible {
  package typealias Fields = KeyValuePairs<String, (any JSONRepresentable)?>

  package init(json: JSONValue) { self = json }
  package var json: JSONValue { self }

  /// An object in which a missing value is `null`.
  package static func record(_ fields: Fields) -> Self {
    .object(JSONObject(unique: fields.map { ($0.key, $0.value?.json ?? .null) }))
  }

  /// An object that leaves missing values out.
  package static func sparse(_ fields: Fields) -> Self {
    var members: [JSONObject.Member] = []
    members.reserveCapacity(fields.count)
    for (key, value) in fields {
      if let value { members.append((key, value.json)) }
    }
    return .object(JSONObject(unique: members))
  }

  /// This object followed by the members of another, which win where a key is in both.
  package func adding(_ other: JSONValue) -> Self {
    var object = object ?? JSONObject()
    for (key, value) in other.object?.members ?? [] { object[key] = value }
    return .object(object)
  }

  /// A member that must be there. Errors name the key.
  package func get<Value: JSONConvertible>(_ key: String) throws -> Value {
    guard let value: Value = try optional(key) else {
      throw SatchelError.invalid(tr("\(key) is missing."))
    }
    return value
  }

  /// A member that may be missing or `null`.
  package func optional<Value: JSONConvertible>(_ key: String) throws -> Value? {
    guard let object else { throw Self.expected(tr("an object")) }
    guard let value = object[key], !value.isNull else { return nil }
    return try locatingErrors(in: key) { try Value(json: value) }
  }

  /// Refuses a key that is not in `known`, which is usually a slip of the finger.
  package func refuseKeys(otherThan known: [String]) throws {
    guard let object else { throw Self.expected(tr("an object")) }
    if let key = object.keys.first(where: { !known.contains($0) }) {
      throw SatchelError.invalid(
        tr("\"\(key)\" is not known here.\(key.suggestion(among: known))"),
        hint: tr("Use only: \(known.joined(separator: ", "))."))
    }
  }

  /// For a record whose `v` this release knows only as 1.
  package func refuseIfNewer(_ subject: String, than newest: Int = 1) throws {
    guard let version = self["v"]?.number, version > JSONNumber(newest) else { return }
    throw SatchelError.tooNew(subject)
  }

  package static func expected(_ what: String) -> SatchelError { .invalid(tr("expected \(what).")) }
}

extension JSONObject: JSONConvertible {
  package init(json: JSONValue) throws {
    guard let object = json.object else { throw JSONValue.expected(tr("an object")) }
    self = object
  }

  package var json: JSONValue { .object(self) }
}

extension String: JSONConvertible {
  package init(json: JSONValue) throws {
    guard let text = json.string else { throw JSONValue.expected(tr("text")) }
    self = text
  }

  package var json: JSONValue { .string(self) }
}

extension Int: JSONConvertible {
  /// Every whole number in Satchel's formats is a count. The bound leaves room to add a few.
  package init(json: JSONValue) throws {
    guard let value = json.number?.int, (0...1 << 60).contains(value) else {
      throw JSONValue.expected(tr("a whole number, zero or more"))
    }
    self = value
  }

  package var json: JSONValue { .number(JSONNumber(self)) }
}

extension Bool: JSONConvertible {
  package init(json: JSONValue) throws {
    guard let value = json.bool else { throw JSONValue.expected(tr("true or false")) }
    self = value
  }

  package var json: JSONValue { .bool(self) }
}

extension Array: JSONRepresentable where Element: JSONRepresentable {
  // A key path would be looked up at run time for each array.
  package var json: JSONValue { .array(map { $0.json }) }
}

extension Array: JSONConvertible where Element: JSONConvertible {
  package init(json: JSONValue) throws {
    guard let items = json.array else { throw JSONValue.expected(tr("a list")) }
    self = try items.map(Element.init(json:))
  }
}

/// A value that JSON holds as its text.
package protocol JSONText: JSONConvertible, CustomStringConvertible {
  /// What an error says was expected.
  static var spelling: String { get }
  init?(_ text: String)
}

extension JSONText {
  package init(json: JSONValue) throws {
    guard let value = json.string.flatMap({ Self($0) }) else {
      throw JSONValue.expected(Self.spelling)
    }
    self = value
  }

  package var json: JSONValue { .string(description) }
}

extension JSONRepresentable where Self: RawRepresentable<String> {
  package var json: JSONValue { .string(rawValue) }
}

extension JSONConvertible where Self: RawRepresentable<String> {
  package init(json: JSONValue) throws {
    guard let value = json.string.flatMap(Self.init(rawValue:)) else {
      throw SatchelError.invalid(tr("\(json.description.abridged(to: 60)) is not allowed here."))
    }
    self = value
  }
}
