/// Works one row out from all its events (L3 to L5). It is pure, so a depot and an archive that have
/// the same ledger have the same list.
package struct EntityHistory: Sendable {
  private typealias Key = EntityChange.Key

  /// A change that is not in the row, or not all of it.
  package struct Dispute: Sendable {
    package enum Cause: Equatable, Sendable {
      /// Another change, which its author had not seen, came first.
      case rival(property: String, value: String, shown: EntityChange.Key)
      case baseGone
      case baseLate
    }

    package let event: EntityEvent
    package let cause: Cause

    /// One whose base is late settles itself when that comes.
    package var isConflict: Bool { cause != .baseLate }

    package var property: String? {
      if case .rival(let property, _, _) = cause { property } else { nil }
    }

    /// It changes when the rival value does, so a decision on an older value is refused.
    package var id: String {
      guard case .rival(let property, _, let shown) = cause else { return event.key }
      return "\(event.key) \(property) \(shown)"
    }

    package func settlement(accepting isAccepted: Bool) -> EntityEvent.Settlement {
      var other: EntityChange.Key?
      if case .rival(_, _, let shown) = cause { other = shown }
      return EntityEvent.Settlement(
        property: property, kept: isAccepted ? event.key : other,
        dropped: isAccepted ? other : event.key)
    }
  }

  /// In the ledger's order.
  package private(set) var events: [EntityEvent] = []
  /// Nil until a change that counts has made it.
  package private(set) var row: EntityRow?
  /// The change that made the row, or with no row a void one that would have.
  package private(set) var maker: EntityEvent?

  private let erasedKeys: Set<Key>
  private var voidKeys = Set<Key>()
  private var graph = ChangeGraph()
  private var cells: [String: EntityCell] = [:]
  /// In the order in which they took effect.
  private var applied: [Key] = []
  /// Those that later changes need not wait for: the applied ones, and those that were dismissed.
  private var done = Set<Key>()
  private var held: [EntityEvent] = []
  private var hasAllHeads = true
  private var byKey: [Key: EntityEvent] = [:]
  private var branches: [String: [EntityChange.Link]] = [:]

  /// - Parameter erasedKeys: Those of the changes that erased reports had made.
  package init(_ given: [EntityEvent], erasedKeys: Set<EntityChange.Key> = []) {
    self.erasedKeys = erasedKeys
    name(given.sorted(on: \.place))
    for event in events where !event.isVoid {
      held.append(event)
      if isReady(event) || held.contains(where: { $0.settlement != nil }) { applyAllThatAreReady() }
    }
    maker = maker ?? events.first { $0.isVoid && $0.change.creates }
    let hasConflict = disputes.contains(where: \.isConflict)
    row?.hasConflict = hasConflict
  }

  /// Whether a change that has seen all the row's heads can simply be laid over it.
  package var isPlain: Bool {
    disputes.isEmpty && hasAllHeads && events.allSatisfy { !$0.isVoid && $0.settlement == nil }
  }

  /// In the ledger's order.
  package var disputes: [Dispute] {
    let rivals = cells.sorted(on: \.key).flatMap { property, cell in
      cell.rivals.compactMap { rival in
        byKey[rival.key].map {
          Dispute(
            event: $0, cause: .rival(property: property, value: rival.value, shown: cell.origin))
        }
      }
    }
    let waiting = held.filter { $0.settlement == nil }.map {
      Dispute(event: $0, cause: hasLostBase($0.change.link) ? .baseGone : .baseLate)
    }
    return (rivals + waiting).sorted(on: \.event.place)
  }

  package func event(withKey key: EntityChange.Key) -> EntityEvent? { byKey[key] }

  package func wasDismissed(_ event: EntityEvent) -> Bool {
    done.contains(event.key) && event.settlement == nil && !applied.contains(event.key)
  }

  /// Two reports of one visit can have the same key. The first that counts keeps it.
  private mutating func name(_ ordered: [EntityEvent]) {
    events = ordered
    let counting = events.indices.filter { !ordered[$0].isVoid }
    for index in counting + events.indices.filter({ ordered[$0].isVoid }) {
      if byKey[events[index].key] != nil {
        events[index].change.link.key += "-\(events[index].place)"
      }
      let event = events[index]
      let link = event.change.link
      byKey[link.key] = event
      graph.add(link.base, before: link.key)
      if event.isVoid { voidKeys.insert(link.key) }
      if let branch = link.branch { branches[branch, default: []].append(link) }
    }
  }

  /// The updates that its phone had made before it, as far as they have come.
  private func forerunners(of link: EntityChange.Link) -> [Key] {
    guard link.step > 0, let branch = link.branch else { return [] }
    return branches[branch, default: []].filter { $0.version < link.version }.map(\.key)
  }

  private func hasLostBase(_ link: EntityChange.Link) -> Bool {
    let base = link.base + forerunners(of: link)
    return base.contains(where: isGone)
      || (row == nil && maker != nil && base.allSatisfy(done.contains))
  }

  private func isGone(_ key: Key) -> Bool {
    voidKeys.contains(key) || (erasedKeys.contains(key) && byKey[key] == nil)
  }

  private func isReady(_ event: EntityEvent) -> Bool {
    if let settlement = event.settlement { return isReady(settlement) }
    let link = event.change.link
    let hasTrunk = link.trunk.map { $0 <= applied.count } ?? true
    return (row != nil || event.change.creates) && link.base.allSatisfy(done.contains) && hasTrunk
      && forerunners(of: link).count(where: done.contains) >= link.step
  }

  /// After a restore, a settlement can come before the changes that it names.
  private func isReady(_ settlement: EntityEvent.Settlement) -> Bool {
    guard let key = settlement.kept ?? settlement.dropped else { return true }
    if done.contains(key) || isGone(key) { return true }
    return settlement.property == nil && held.contains { $0.key == key }
      && (row != nil || settlement.kept == nil)
  }

  private mutating func applyAllThatAreReady() {
    while let index = held.firstIndex(where: isReady) {
      let event = held.remove(at: index)
      done.insert(event.key)
      switch event.settlement {
      case nil: apply(event)
      case let settlement? where settlement.property == nil: release(by: settlement)
      case let settlement?: choose(by: settlement, key: event.key)
      }
    }
  }

  /// - Parameter also: Further changes that it is taken to have seen.
  private mutating func apply(_ event: EntityEvent, havingSeen also: [Key] = []) {
    let change = event.change
    let link = change.link
    // An update has seen that its row was made, even where it cannot name that change.
    let making = change.creates ? [] : applied.prefix(1)
    let base = link.base + also + forerunners(of: link) + applied.prefix(link.trunk ?? 0) + making
    graph.add(base, before: link.key)
    if row == nil { maker = event }
    var row = row ?? EntityRow(name: change.name)
    let past = ChangeGraph.Past(of: link.key, in: graph)
    for (property, value) in change.values.members {
      cells[property, default: EntityCell()].write(value.string ?? "", after: past)
      row[property] = cells[property]?.value ?? ""
    }
    row.advance(to: link.key, from: base)
    self.row = row
    hasAllHeads = hasAllHeads && row.heads.count < EntityRow.mostHeads
    applied.append(link.key)
  }

  /// A person has accepted or dismissed a change that was waiting for its base.
  private mutating func release(by settlement: EntityEvent.Settlement) {
    let key = settlement.kept ?? settlement.dropped
    guard let index = held.firstIndex(where: { $0.key == key }) else { return }
    let event = held.remove(at: index)
    done.insert(event.key)
    if settlement.kept != nil { apply(event, havingSeen: applied) }
  }

  /// A person has chosen between two values of one property.
  private mutating func choose(by settlement: EntityEvent.Settlement, key: Key) {
    guard let property = settlement.property, let kept = settlement.kept,
      let dropped = settlement.dropped, done.contains(kept),
      let value = byKey[kept]?.change.values[property]?.string
    else { return }
    graph.add([kept, dropped], before: key)
    let isChanged = cells[property, default: EntityCell()].keep(
      value, of: kept, over: dropped, by: key)
    guard isChanged else { return }
    row?[property] = value
    row?.advance(to: key, from: [kept, dropped])
    applied.append(key)
  }
}
