/// JSON that keeps the digits of its numbers and the order of its keys.
///
/// Equality is JSON Schema's: `1.0` equals `1`, key order is ignored, and strings are compared by
/// code points.
package enum JSONValue: Sendable {
  case null
  case bool(Bool)
  case number(JSONNumber)
  case string(String)
  case array([JSONValue])
  case object(JSONObject)

  package static let emptyObject = Self.object(JSONObject())

  package var bool: Bool? { if case .bool(let value) = self { value } else { nil } }
  package var number: JSONNumber? { if case .number(let value) = self { value } else { nil } }
  package var string: String? { if case .string(let value) = self { value } else { nil } }
  package var array: [JSONValue]? { if case .array(let value) = self { value } else { nil } }
  package var object: JSONObject? { if case .object(let value) = self { value } else { nil } }
  package var isNull: Bool { if case .null = self { true } else { false } }

  package subscript(key: String) -> JSONValue? { object?[key] }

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
    let (oldValues, newValues) = (old.index, changes.index)
    let kept = old.members.compactMap { key, value -> JSONObject.Member? in
      guard let change = newValues[Bytes(key)] else { return (key, value) }
      return change.isNull ? nil : (key, value.merging(change))
    }
    let added = changes.members.filter { oldValues[Bytes($0.key)] == nil && !$0.value.isNull }
    return .object(JSONObject(unique: kept + added.map { ($0.key, Self.null.merging($0.value)) }))
  }
}

extension JSONValue: Hashable {
  package static func == (left: Self, right: Self) -> Bool {
    switch (left, right) {
    case (.null, .null): true
    case (.bool(let left), .bool(let right)): left == right
    case (.number(let left), .number(let right)): left == right
    case (.string(let left), .string(let right)): left.isIdentical(with: right)
    case (.array(let left), .array(let right)): left == right
    case (.object(let left), .object(let right)): left.index == right.index
    default: false
    }
  }

  package func hash(into hasher: inout Hasher) {
    switch self {
    case .null: hasher.combine(0)
    case .bool(let value): hasher.combine(value)
    case .number(let value): hasher.combine(value)
    case .string(let value): hasher.combine(Bytes(value))
    case .array(let value): hasher.combine(value)
    case .object(let value): hasher.combine(value.index)
    }
  }
}
