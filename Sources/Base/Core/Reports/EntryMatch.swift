/// Which entries of a list are the same ones, after the whole list was given anew.
struct EntryMatch {
  /// For each new entry, its earlier position. Nil for one that was added.
  private(set) var origins: [Int?]
  /// The earlier entries that may have gone, or may have become any of several.
  private(set) var doubtful = Set<Int>()

  private let old: [Set<Leaf>]
  private let new: [Set<Leaf>]
  private var unmatched: Set<Int>

  private struct Leaf: Hashable {
    let path: [String]
    let value: JSONValue
  }

  /// - Parameter fileNames: Those of the report's files, by which an entry is known for certain.
  init(from oldEntries: [JSONValue], to newEntries: [JSONValue], fileNames: Set<JSONValue>) {
    func leaves(_ entry: JSONValue) -> Set<Leaf> { Set(entry.answers().map(Leaf.init)) }
    old = oldEntries.map(leaves)
    new = newEntries.map(leaves)
    origins = newEntries.map { _ in nil }
    unmatched = Set(old.indices)

    if old.count <= new.count {
      let isKept = old.indices.map { old[$0] == new[$0] }
      // Nothing has moved if entries were only added at the end, or if just one has changed.
      if isKept.count(where: { !$0 }) <= (old.count == new.count ? 1 : 0) {
        for position in old.indices { origins[position] = position }
        return
      }
    }
    matchUnique { old, new in old.intersection(new).contains { fileNames.contains($0.value) } }
    matchEqual()
    matchUnique { old, new in !new.isEmpty && new.isSubset(of: old) }
    matchUnique { old, new in !old.isEmpty && old.isSubset(of: new) }
    matchInPlace()
    if origins.contains(nil) { doubtful.formUnion(unmatched) }
  }

  private var waiting: [Int] { origins.indices.filter { origins[$0] == nil } }

  private mutating func match(_ position: Int, with origin: Int) {
    origins[position] = origin
    unmatched.remove(origin)
  }

  /// Pairs those that fit each other and nothing else.
  private mutating func matchUnique(where fits: (Set<Leaf>, Set<Leaf>) -> Bool) {
    let fitting = waiting.map { position in
      (position, unmatched.filter { fits(old[$0], new[position]) })
    }
    let claims = Dictionary(grouping: fitting.flatMap(\.1)) { $0 }
    for (position, candidates) in fitting where candidates.count == 1 {
      guard let origin = candidates.first, claims[origin]?.count == 1 else { continue }
      match(position, with: origin)
    }
  }

  /// Twins keep their order. If some of them have gone, nothing tells which.
  private mutating func matchEqual() {
    let positions = Dictionary(grouping: waiting) { new[$0] }
    for (entry, twins) in Dictionary(grouping: unmatched.sorted(), by: { old[$0] }) {
      guard let found = positions[entry] else { continue }
      for (position, origin) in zip(found, twins) { match(position, with: origin) }
      if found.count < twins.count { doubtful.formUnion(twins) }
    }
  }

  /// Entries that were corrected where they stand, unless one is more like another.
  private mutating func matchInPlace() {
    let waiting = waiting
    guard Set(waiting) == unmatched else { return }
    let isEachClosestToItself = waiting.allSatisfy { position in
      let own = new[position].intersection(old[position]).count
      return unmatched.allSatisfy { new[position].intersection(old[$0]).count <= own }
    }
    guard isEachClosestToItself else { return }
    for position in waiting { match(position, with: position) }
  }
}
