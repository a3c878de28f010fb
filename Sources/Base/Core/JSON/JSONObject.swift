/// A JSON object, with its keys in the order in which they were written.
public struct JSONObject: Equatable, Sendable {
  package typealias Member = (key: String, value: JSONValue)

  /// A key by its code points, since `String` merges differently composed accents.
  private struct ExactKey: Hashable {
    let text: String

    static func == (left: Self, right: Self) -> Bool { left.text.isIdentical(with: right.text) }

    func hash(into hasher: inout Hasher) {
      var text = text
      text.withUTF8 { hasher.combine(bytes: UnsafeRawBufferPointer($0)) }
    }
  }

  /// Up to this many members, a search is quicker than an index.
  private static let mostToSearch = 32

  package private(set) var members: [Member]
  /// Of a larger object, so that looking up each of its keys does not take quadratic time.
  private var positions: [ExactKey: Int]?

  /// Makes an empty object.
  public init() { members = [] }

  /// The caller vouches that no key is repeated.
  package init(unique members: [Member]) {
    self.members = members
    reindex()
  }

  /// The keys, in order.
  public var keys: [String] { members.map(\.key) }

  /// The value for a key. A new key goes at the end, and nil removes one.
  public subscript(key: String) -> JSONValue? {
    get { position(of: key).map { members[$0].value } }
    set {
      switch (position(of: key), newValue) {
      case (let position?, let value?): members[position].value = value
      case (let position?, nil):
        members.remove(at: position)
        reindex()
      case (nil, let value?): append(key, value)
      case (nil, nil): break
      }
    }
  }

  /// Compares members, whatever their order.
  public static func == (left: Self, right: Self) -> Bool {
    left.members.count == right.members.count
      && left.members.allSatisfy { right[$0.key] == $0.value }
  }

  /// The caller vouches that the key is new.
  mutating func append(_ key: String, _ value: JSONValue) {
    members.append((key, value))
    guard members.count > Self.mostToSearch else { return }
    if positions == nil { reindex() } else { positions?[ExactKey(text: key)] = members.count - 1 }
  }

  /// With the same keys, which need no indexing again.
  func mapValues(_ transform: (_ key: String, _ value: JSONValue) -> JSONValue) -> Self {
    var object = self
    object.members = members.map { ($0, transform($0, $1)) }
    return object
  }

  mutating func reserveCapacity(_ count: Int) { members.reserveCapacity(count) }

  /// The same for equal objects, whatever the order of their members.
  var unorderedHash: Int {
    members.reduce(0) { sum, member in
      var hasher = Hasher()
      hasher.combine(ExactKey(text: member.key))
      hasher.combine(member.value)
      return sum &+ hasher.finalize()
    }
  }

  package func position(of key: String) -> Int? {
    if let positions { return positions[ExactKey(text: key)] }
    return members.indices.first { members[$0].key.isIdentical(with: key) }
  }

  private mutating func reindex() {
    guard members.count > Self.mostToSearch else {
      positions = nil
      return
    }
    positions = Dictionary(members.enumerated().lazy.map { (ExactKey(text: $1.key), $0) }) {
      first, _ in
      first
    }
  }
}
