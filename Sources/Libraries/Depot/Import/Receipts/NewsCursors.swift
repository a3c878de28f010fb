import SatchelCore
import SatchelStorage

/// A place in one kind of news. Many rows can change at one position of the ledger, so each also
/// has a key.
struct NewsCursor: Comparable, Sendable, JSONConvertible {
  static let beginning = Self(position: 0)

  let position: Int
  let key: Bytes

  init(position: Int, key: Bytes = []) {
    self.position = position
    self.key = key
  }

  init(json: JSONValue) throws {
    guard let key = Hex.decode(try json.get("key")) else {
      throw JSONValue.expected(tr("hex digits"))
    }
    self.init(position: try json.get("position"), key: key)
  }

  var json: JSONValue { .record(["position": position, "key": Hex.encode(key)]) }

  static func < (left: Self, right: Self) -> Bool {
    left.position == right.position
      ? left.key.lexicographicallyPrecedes(right.key) : left.position < right.position
  }
}

/// The news that a receipt left out.
struct OwedNews: Sendable, StoredAsJSON {
  /// For each kind that was cut short, the first row that it did not hold.
  var cursors: [NewsKind: NewsCursor] = [:]
  init() {}

  init(json: JSONValue) throws {
    for kind in NewsKind.allCases {
      // A receipt in format 1 may have kept back the rows about XForms, from `shaped` on. None of
      // its device's own heads can be among those, since that could not run one.
      let shaped = kind == .ownHeads ? nil : json["shaped"]
      cursors[kind] = try shaped?.optional(kind.rawValue) ?? json.optional(kind.rawValue)
    }
  }

  var json: JSONValue {
    let members = NewsKind.allCases.compactMap { kind in
      cursors[kind].map { (kind.rawValue, $0.json) }
    }
    return .object(JSONObject(unique: members))
  }
}

/// For each kind of news, the first row that a device may not have.
struct NewsCursors {
  static let beginning = Self(length: 0, owed: OwedNews())

  private var cursors: [NewsKind: NewsCursor] = [:]

  /// Of a device that has applied a receipt with a checkpoint of this length.
  init(length: Int, owed: OwedNews) {
    for kind in NewsKind.allCases {
      cursors[kind] = owed.cursors[kind] ?? NewsCursor(position: length)
    }
  }

  /// Of a device that has only its invite. An invite in format 1 may lack `done`.
  init(inviteLength length: Int) {
    for kind in [NewsKind.formFiles, .forms, .assignments, .removals, .entityLists, .entities] {
      cursors[kind] = NewsCursor(position: length)
    }
  }

  subscript(kind: NewsKind) -> NewsCursor { cursors[kind] ?? .beginning }

  /// The earlier of the two for each kind, for a device that may be at either.
  func earliest(with other: Self) -> Self {
    var earliest = self
    for kind in NewsKind.allCases { earliest.cursors[kind] = min(self[kind], other[kind]) }
    return earliest
  }
}
