/// Which changes to a row had been seen by the authors of which others.
struct ChangeGraph: Sendable {
  typealias Key = EntityChange.Key

  /// All that one change's author had seen.
  final class Past {
    let key: Key
    private let graph: ChangeGraph
    private var seen = Set<Key>()
    /// The search goes only as far back as it must, since most changes build on the last.
    private var unvisited: [Key]

    init(of key: Key, in graph: ChangeGraph) {
      self.key = key
      self.graph = graph
      unvisited = [key]
    }

    func hasAny(of keys: [Key]) -> Bool {
      while !keys.contains(where: seen.contains) {
        guard let next = unvisited.popLast() else { return false }
        for earlier in graph.bases[next] ?? [] where seen.insert(earlier).inserted {
          unvisited.append(earlier)
        }
      }
      return true
    }

    /// Whether the author of that change had seen this one.
    func precedes(_ other: Key) -> Bool { Past(of: other, in: graph).hasAny(of: [key]) }
  }

  private var bases: [Key: [Key]] = [:]

  mutating func add(_ base: [Key], before key: Key) { bases[key, default: []] += base }
}
