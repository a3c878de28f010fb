import SatchelCore
import SatchelCrypto

/// A person who works on the screens from a browser on the local network.
package struct Colleague: Sendable, JSONConvertible {
  /// Each may do all that those before it may.
  package enum Role: String, CaseIterable, Sendable, JSONConvertible {
    case viewer, reviewer, manager
  }

  /// A link or a cookie, of which only the hash is kept.
  struct Ticket: Sendable, JSONConvertible {
    let hash: Digest
    let made: Timestamp

    init(for secret: String, made: Timestamp) {
      hash = Digest(of: Bytes(secret))
      self.made = made
    }

    init(json: JSONValue) throws {
      hash = try json.get("hash")
      made = try json.get("made")
    }

    var json: JSONValue { .record(["hash": hash, "made": made]) }
  }

  package let name: String
  package internal(set) var role: Role
  package internal(set) var isRevoked = false
  /// Those that have not been used. Like the browsers, the oldest comes first.
  var links: [Ticket] = []
  var browsers: [Ticket] = []

  init(name: String, role: Role) {
    self.name = name
    self.role = role
  }

  package init(json: JSONValue) throws {
    try self.init(name: json.get("name"), role: json.get("role"))
    isRevoked = try json.get("revoked")
    links = try json.get("links")
    browsers = try json.get("browsers")
  }

  package var json: JSONValue {
    .record([
      "name": name, "role": role, "revoked": isRevoked, "links": links, "browsers": browsers,
    ])
  }

  package var browserCount: Int { browsers.count }
  package var lastJoined: Timestamp? { browsers.last?.made }
}
