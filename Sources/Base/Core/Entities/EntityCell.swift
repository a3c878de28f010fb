/// One property of one row, with the values that wait to take its place (L4).
struct EntityCell: Sendable {
  typealias Key = EntityChange.Key

  struct Rival: Sendable {
    let key: Key
    let value: String
    /// The changes that had given the value which it found in its way.
    fileprivate let lostTo: [Key]
  }

  private struct Shown: Sendable {
    let value: String
    /// The change that it comes from.
    let origin: Key
    /// Whoever has seen one of these has seen this value.
    var witnesses: [Key]
  }

  /// Each value that it has had, oldest first.
  private var shown: [Shown] = []
  private(set) var rivals: [Rival] = []
  /// The changes whose values a person has turned down.
  private var dropped = Set<Key>()

  var value: String { shown.last?.value ?? "" }
  var origin: Key { shown.last?.origin ?? "" }

  mutating func write(_ new: String, after past: ChangeGraph.Past) {
    let key = past.key
    guard !dropped.contains(key) else { return }
    let isSame = new.isIdentical(with: value)
    guard let present = shown.last, !past.hasAny(of: present.witnesses) else {
      if !isSame { show(Shown(value: new, origin: key, witnesses: [key])) }
      return
    }
    // It comes late, and the value here was given in the knowledge of it.
    guard !past.precedes(present.origin) else { return }

    // Its author was still looking at a value of their own, which it replaces.
    let countBefore = rivals.count
    rivals.removeAll { past.hasAny(of: [$0.key]) && !past.hasAny(of: $0.lostTo) }
    guard !isSame else { return shown[shown.count - 1].witnesses.append(key) }

    // A form gives every property that it has, whether or not the person has changed it.
    let seen = shown.last { past.hasAny(of: $0.witnesses) }?.value ?? ""
    guard rivals.count < countBefore || !new.isIdentical(with: seen) else { return }
    rivals.append(Rival(key: key, value: new, lostTo: present.witnesses))
  }

  /// Returns whether the value has changed.
  mutating func keep(_ kept: String, of winner: Key, over loser: Key, by settlement: Key) -> Bool {
    dropped.insert(loser)
    rivals.removeAll { $0.key == loser }
    guard origin == loser else { return false }
    show(Shown(value: kept, origin: winner, witnesses: [settlement]))
    return true
  }

  private mutating func show(_ new: Shown) {
    shown.append(new)
    rivals.removeAll { $0.value.isIdentical(with: new.value) }
  }
}
