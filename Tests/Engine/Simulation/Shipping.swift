import SatchelCore
import SatchelFormat
import SatchelPlatform
import SatchelStorage
import Testing

@testable import SatchelArchive
@testable import SatchelDepot
@testable import TestSupport

/// A head office in the simulation, with sticks and luck of its own.
final class Shipping {
  private let office: HeadOffice
  private let sticks: [Path]
  private let random: Seeded
  /// Files that were set aside, and may turn up again.
  private var drawer: [Path] = []
  private var copy: Path?
  /// Whether the archive has lost something through no fault of Satchel's.
  private var hasForgotten = false

  init(seed: Int, from world: World) throws {
    random = Seeded(seed &+ 1 << 40)
    office = try HeadOffice(.embedded, inMemory: true)
    sticks = try ["a", "b"].map(office.scratch.folder)
    try office.trust(world)
  }

  func perhapsStep(in simulation: Simulation) throws {
    guard random.chance(30) else { return }
    let stick = sticks[random.below(2)]
    let world = simulation.world
    let ship = {
      let cap = self.random.chance(40) ? 40_000 + self.random.below(150_000) : nil
      _ = try self.office.ship(
        world, to: stick,
        options: ExportOptions(maxBytes: cap, parityPercent: self.random.chance(50) ? 0 : 5))
    }
    let take = { _ = try self.office.take(stick) }
    let receive = {
      _ = try world.depot.importer.importBundles(
        under: [stick], options: self.random.chance(70) ? .refilling : ImportOptions())
    }
    let actions: [(String, [() throws -> Void])] = [
      ("ship", [ship]), ("archive import", [take]), ("archive's receipt", [receive]),
      ("ship and import", [ship, take]), ("archive trip", [ship, take, receive]),
      ("damaged shipment", [ship, { try self.mishandle(stick) }, take, receive]),
      ("mishandle shipment", [{ try self.mishandle(stick) }]),
      ("accept a history", [{ try self.acceptAny() }]),
      ("copy or restore archive", [{ try self.copyOrRestore(world) }]),
    ]
    let (name, steps) = actions[random.below(actions.count)]
    simulation.log.append("\(name) (\(stick.name))")
    for step in steps { try step() }
    try checkInvariants(simulation)
  }

  /// After a restore on either side, the two first have to find out what the other has.
  func recover(in simulation: Simulation) throws {
    guard hasForgotten || Self.wasRestored(simulation) else { return }
    try bringKeysLevel(simulation)
    for _ in 0..<2 { try office.trip(simulation.world) }
    let length = try simulation.depot.store.read { try $0.ledgerLength() }
    try simulation.world.assign("last")
    try office.trip(simulation.world)
    let own = try simulation.depot.store.read { try $0.frontier(at: length + 1).checkpoint }
    let histories = try office.standing().histories
    let theirs = try histories.first { summary in
      try office.archive.store.read { try $0.ledger(of: summary.history, has: own) }
    }
    let number = try #require(theirs).number
    // An old stick may have brought a lost history only after this one.
    _ = try office.archive.depots.allowRefill(ofHistory: number, of: "Hill")
    for _ in 0..<2 { try office.trip(simulation.world, .refilling) }
    // A refill can be the first to tell of a change of keys that a restore has lost.
    for _ in 0..<3 where try simulation.depot.store.read({ try !$0.lostKeyChanges().isEmpty }) {
      try simulation.thief?.recover(in: simulation)
      for _ in 0..<2 { try office.trip(simulation.world, .refilling) }
    }
    try simulation.checkInvariants()
    try checkNothingIsLost(simulation)
    // Some may still wait for a decision.
    try office.accept(number, mayDrop: true)
    // This brings back the notices of erasures that the depot has forgotten.
    try office.trip(simulation.world)
    try simulation.thief?.decideOnErasures(in: simulation)
    try simulation.checkInvariants()
  }

  /// The depot has every operation of every history that no person has dismissed.
  private func checkNothingIsLost(_ simulation: Simulation) throws {
    let held = try Set(simulation.depotOperations().values.map(\.hash))
    try office.archive.store.read { db in
      for history in try db.histories(of: db.depots()[0]) where !history.isDismissed {
        try db.forEachPage(of: history) { page in
          let named = page.flatMap(\.records).filter {
            $0.kind == .operation && !held.contains($0.hash)
          }
          let kept = try db.kept(named, atDepot: history.depot)
          for record in named where kept[record.hash] != nil {
            try simulation.require(
              record.report.map(simulation.depot.erasures.includes) == true,
              "only the archive has \(record)")
          }
        }
      }
    }
  }

  /// A restore can lose a change of keys that only the archive had heard of.
  private func bringKeysLevel(_ simulation: Simulation) throws {
    let result = try office.take(office.ship(simulation.world))
    if result.outcomes.contains("refused UNKNOWN_DEPOT") { try office.trust(simulation.world) }
  }

  /// One clean trip brings both level.
  func settle(in simulation: Simulation) throws {
    simulation.log.append("last shipment")
    let result = try office.trip(simulation.world)
    try simulation.require(
      result.outcomes.allSatisfy { $0 == "imported" }, "a clean shipment gave \(result.outcomes)")
    // The archive may have a photo that the depot has lost, or has only from another account.
    let differences = try office.differences(from: simulation.world, forms: ["pump", "tank"]) {
      simulation.forgottenPhotos.contains($0)
    }
    try simulation.require(differences.isEmpty, "\(differences)")
    let faults = try office.archive.checker.check().faults
    try simulation.require(faults.isEmpty, "the archive fails its check: \(faults)")
    try checkErasures(simulation)
    try simulation.checkErasedRows(in: office.archive.folder)
    try simulation.listing?.checkLevel(with: office, simulation)
  }

  private static func wasRestored(_ simulation: Simulation) -> Bool {
    simulation.log.count { $0.hasPrefix("copy or restore depot") } > 1
  }

  private func checkInvariants(_ simulation: Simulation) throws {
    let standing = try office.standing()
    try simulation.require(
      !standing.isForked || Self.wasRestored(simulation),
      "a depot with one history was called forked")
    guard !hasForgotten,
      let state = try simulation.depot.store.read({ try $0.archives() }).first?.state
    else { return }
    let confirmed = try simulation.depot.store.read {
      try $0.frontier(at: state.confirmed).checkpoint
    }
    let isHeld = try office.archive.store.read { db in
      try standing.histories.contains { try db.ledger(of: $0.history, has: confirmed) }
    }
    try simulation.require(isHeld, "the depot counts on a ledger that the archive does not hold")
  }

  private func checkErasures(_ simulation: Simulation) throws {
    let erased = try simulation.written.values.filter {
      try simulation.depot.erasures.includes($0.reportID)
    }
    guard !erased.isEmpty else { return }
    let files = try office.scratch.files(
      in: office.archive.folder, holding: erased.compactMap(\.salt))
    try simulation.require(files.isEmpty, "an erased operation is still in \(files)")
    let kept = simulation.written.values.filter { operation in
      !erased.contains { $0.id == operation.id }
    }
    let stillNamed = Set(kept.flatMap(\.photos).map(\.sha256))
    for hash in erased.flatMap(\.photos).map(\.sha256) where !stillNamed.contains(hash) {
      try simulation.require(
        !office.photos(of: simulation.world).contains(hash),
        "the erased photo \(hash.short) is still in the archive")
    }
  }

  private func mishandle(_ stick: Path) throws {
    if random.chance(35), let old = random.pick(drawer) {
      try old.copy(to: stick / "found" / old.name)
    } else if let file = random.pick(try stick.files()) {
      if random.chance(60) {
        drawer.append(
          try file.copy(to: office.scratch.path / "held-\(drawer.count).\(file.fileExtension)"))
      }
      let size = try file.bytes.count
      switch random.below(3) {
      case 0: try file.edit { $0.removeLast(random.below(size + 1)) }
      case 1 where size > 0: try file.edit { $0[random.below(size)] ^= 1 }
      default: try disk.remove(file)
      }
    }
  }

  private func acceptAny() throws {
    let standing = try office.standing()
    if standing.isForked {
      try office.accept(1 + random.below(standing.histories.count), mayDrop: true)
    }
  }

  private func copyOrRestore(_ world: World) throws {
    guard let folder = copy else {
      copy = try world.snapshot(office.archive.folder)
      return
    }
    office.archive = try office.open(folder)
    copy = nil
    hasForgotten = true
  }
}
