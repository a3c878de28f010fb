/// JSON that keeps the digits of its numbers and the order of its keys.
///
/// Equality is JSON Schema's: `1.0` equals `1`, key order is ignored, and strings are compared by
/// code points.
public enum JSONValue: Sendable {
  /// JSON's `null`.
  case null
  /// `true` or `false`.
  case bool(Bool)
  /// A number, as it was written.
  case number(JSONNumber)
  /// Text.
  case string(String)
  /// A list.
  case array([JSONValue])
  /// Values by their keys.
  case object(JSONObject)

  package static let emptyObject = Self.object(JSONObject())

  /// The value, if it is `true` or `false`.
  public var bool: Bool? { if case .bool(let value) = self { value } else { nil } }
  /// The value, if it is a number.
  public var number: JSONNumber? { if case .number(let value) = self { value } else { nil } }
  /// The value, if it is text.
  public var string: String? { if case .string(let value) = self { value } else { nil } }
  /// The items, if it is a list.
  public var array: [JSONValue]? { if case .array(let value) = self { value } else { nil } }
  /// The members, if it is an object.
  public var object: JSONObject? { if case .object(let value) = self { value } else { nil } }
  package var isNull: Bool { if case .null = self { true } else { false } }

  /// An object's member, or nil if there is none or this is no object.
  public subscript(key: String) -> JSONValue? {
    if case .object(let object) = self { object[key] } else { nil }
  }

  /// How deeply arrays and objects nest.
  package var depth: Int {
    switch self {
    case .array(let items): 1 + items.reduce(0) { max($0, $1.depth) }
    case .object(let object): 1 + object.members.reduce(0) { max($0, $1.value.depth) }
    default: 0
    }
  }

  /// This value after a JSON Merge Patch (RFC 7396).
  package func merging(_ patch: JSONValue) -> JSONValue {
    guard let changes = patch.object else { return patch }
    let old = object ?? JSONObject()

    let kept = old.members.compactMap { key, value -> JSONObject.Member? in
      guard let change = changes[key] else { return (key, value) }
      return change.isNull ? nil : (key, value.merging(change))
    }
    let added = changes.members.filter { old[$0.key] == nil && !$0.value.isNull }
    return .object(JSONObject(unique: kept + added.map { ($0.key, Self.null.merging($0.value)) }))
  }
}

extension JSONValue: Hashable {
  /// Compares as JSON Schema does.
  public static func == (left: Self, right: Self) -> Bool {
    switch (left, right) {
    case (.null, .null): true
    case (.bool(let left), .bool(let right)): left == right
    case (.number(let left), .number(let right)): left == right
    case (.string(let left), .string(let right)): left.isIdentical(with: right)
    case (.array(let left), .array(let right)): left == right
    case (.object(let left), .object(let right)): left == right
    default: false
    }
  }

  /// Hashes what equality compares.
  public func hash(into hasher: inout Hasher) {
    switch self {
    case .null: hasher.combine(0)
    case .bool(let value): hasher.combine(value)
    case .number(let value): hasher.combine(value)
    case .string(let value): hasher.combine(Bytes(value))
    case .array(let value): hasher.combine(value)
    case .object(let value): hasher.combine(value.unorderedHash)
    }
  }
}
