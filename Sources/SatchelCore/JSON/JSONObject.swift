/// A JSON object, with its keys in the order in which they were written.
public struct JSONObject: Equatable, Sendable {
  package typealias Member = (key: String, value: JSONValue)

  package private(set) var members: [Member]

  /// Makes an empty object.
  public init() { members = [] }

  /// The caller vouches that no key is repeated.
  package init(unique members: [Member]) { self.members = members }

  /// The keys, in order.
  public var keys: [String] { members.map(\.key) }

  /// The value for a key. A new key goes at the end, and nil removes one.
  public subscript(key: String) -> JSONValue? {
    get { position(of: key).map { members[$0].value } }
    set {
      switch (position(of: key), newValue) {
      case (let position?, let value?): members[position].value = value
      case (let position?, nil): members.remove(at: position)
      case (nil, let value?): members.append((key, value))
      case (nil, nil): break
      }
    }
  }

  /// Compares members, whatever their order.
  public static func == (left: Self, right: Self) -> Bool { left.index == right.index }

  /// For many look-ups. The keys are bytes because `String` merges differently composed accents.
  var index: [Bytes: JSONValue] {
    Dictionary(members.map { (Bytes($0.key), $0.value) }) { first, _ in first }
  }

  private func position(of key: String) -> Int? {
    members.firstIndex { $0.key.isIdentical(with: key) }
  }
}
