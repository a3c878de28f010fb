import SatchelCore
import SatchelStorage

/// What each `__version` of a row has stood for on this device. A form knows only that number, and the
/// depot needs the changes behind it (L3).
struct ServedVersions: Sendable, StoredAsJSON {
  struct Version: Sendable, JSONConvertible {
    let number: Int
    /// The reports with higher numbers than this were begun once it was there.
    let lastReport: Int
    let heads: [EntityChange.Key]

    init(number: Int, lastReport: Int, heads: [EntityChange.Key]) {
      self.number = number
      self.lastReport = lastReport
      self.heads = heads
    }

    init(json: JSONValue) throws {
      try self.init(
        number: json.get("number"), lastReport: json.get("after"), heads: json.get("heads"))
    }

    var json: JSONValue { .record(["number": number, "after": lastReport, "heads": heads]) }
  }

  private static let mostKept = 50

  /// Oldest first.
  private var versions: [Version] = []

  init() {}

  init(json: JSONValue) throws { versions = try [Version](json: json) }

  var json: JSONValue { versions.json }

  mutating func append(_ version: Version) { versions = versions.suffix(Self.mostKept) + [version] }

  /// A draft may have copied the row's values as it was begun, so what came later counts as unseen.
  func link(forReport number: Int) -> EntityChange.Link {
    let seen = versions.last { $0.lastReport < number } ?? versions.first
    var link = EntityChange.Link(base: seen?.heads ?? [])
    link.version = seen?.number ?? 0
    return link
  }

  /// Completes the link that a phone has given by its own numbers.
  func completing(_ given: EntityChange.Link) -> EntityChange.Link {
    var link = given
    let trunk = link.version - link.step
    if let served = versions.last(where: { $0.number == trunk }) {
      link.base = served.heads
    } else if trunk > 1 {
      link.trunk = trunk
    }
    return link
  }
}
