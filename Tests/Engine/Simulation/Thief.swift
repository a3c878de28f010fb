import SatchelCore
import SatchelCrypto
import SatchelPlatform

@testable import SatchelDepot
@testable import SatchelDevice
@testable import TestSupport

/// Somebody with a copy of the depot from some moment. The office replaces its keys before he acts.
final class Thief {
  private static let name = "thief"

  private let random: Seeded
  private var copy: DepotEngine?
  private var isKnown = false
  private var operations = Set<OperationID>()
  /// What he has told devices to erase.
  private(set) var erased = Set<ReportID>()

  init(seed: Int) { random = Seeded(seed &+ 1 << 41) }

  func perhapsStep(in simulation: Simulation) throws {
    guard let copy else {
      guard random.chance(20) else { return }
      simulation.log.append("copy for a thief")
      self.copy = try simulation.world.open(
        depot: simulation.world.snapshot(simulation.depot.folder))
      return
    }
    isKnown = isKnown || random.chance(20)
    guard isKnown else { return }
    try shutOut(in: simulation)
    guard random.chance(40) else { return }
    simulation.log.append("thief")
    try forge(with: copy, in: simulation)
    try visit(
      simulation.inspectors[random.below(simulation.inspectors.count)], as: copy, simulation)
    try excuse(copy, in: simulation)
  }

  /// Also after a restore, which may have brought the stolen keys back.
  private func shutOut(in simulation: Simulation) throws {
    let isOutdated = try simulation.depot.store.read { try !$0.lostKeyChanges().isEmpty }
    if isOutdated || simulation.depot.signingKey == copy?.signingKey {
      simulation.log.append("replace keys")
      _ = try simulation.depot.replaceKeys(by: World.recoveryCode)
    }
    _ = simulation.depot.alsoOpening(with: World.recoveryCode)
    // The change has cancelled the invites of those that had not yet been heard from.
    for device in try simulation.depot.waitingRoom.devices() {
      _ = try simulation.depot.approvals.approve(device.fingerprint, account: device.account)
    }
  }

  private func forge(with copy: DepotEngine, in simulation: Simulation) throws {
    guard let report = random.pick(try copy.reports.all()) else { return }
    if random.chance(25) {
      let result = try copy.erasures.erase(
        report.id, by: Self.name, reason: "Spite", isConfirmed: true)
      return erased.formUnion(result.reports)
    }
    let patch = JSONValue.record(["note": "forged \(random.below(1 << 30))"])
    let id = try copy.amend(report.id, patch: patch, by: Self.name).operationID
    let kept = try copy.store.read { try $0.operation(id) }
    operations.insert(id)
    simulation.signed[id] = kept?.hash
    simulation.written[id] = try kept?.operation()
  }

  private func visit(
    _ inspector: Simulation.Inspector, as copy: DepotEngine, _ simulation: Simulation
  ) throws {
    let device = inspector.device
    let hasHeard = try device.depotPin.keys().signingKey != copy.signingKey
    let stick = try simulation.world.newStick()
    _ = try device.exporter.export(to: stick)
    let taken = try copy.importer.importBundles(under: [stick])
    _ = try copy.receipts.write(to: stick)
    let told = try device.receiver.receive(from: [stick])
    inspector.done = []
    guard hasHeard else { return }
    try simulation.require(
      taken.files.allSatisfy { $0.problem?.code == .notForThisDepot }, "the thief read a new bundle"
    )
    try simulation.require(told.receiptCount == 0, "a device believed the thief after the change")
  }

  /// Until a device hears of the change he is its depot, and it may let go of what he confirms.
  private func excuse(_ copy: DepotEngine, in simulation: Simulation) throws {
    try copy.store.read { db in
      simulation.forgottenOperations.formUnion(
        try db.reader.all("SELECT id FROM operations") { try $0.get("id") })
      simulation.forgottenPhotos.formUnion(try db.heldPhotos())
      try db.forEachErasure { erased.insert($0.reportID) }
    }
    let assignments = simulation.written.values.compactMap(\.assignmentID)
    simulation.everDone.formUnion(assignments)
    simulation.everVoid.formUnion(assignments)
  }

  func checkInvariants(_ simulation: Simulation) throws {
    try simulation.depot.store.read { db in
      for kept in try operations.compactMap(db.operation(_:)) {
        try simulation.require(
          !kept.verdict.isAccepted || kept.decision != nil, "the thief changed a report by himself")
      }
      try db.forEachErasure {
        try simulation.require($0.notice().by != Self.name, "the thief erased a report by himself")
      }
    }
  }

  /// Trips with the recovery sheet at hand, until every device has the depot's keys. A person then
  /// tells the thief's erasures from the office's own.
  func recover(in simulation: Simulation) throws {
    guard isKnown else { return }
    for inspector in simulation.inspectors + simulation.inspectors + simulation.inspectors {
      try shutOut(in: simulation)
      try simulation.trip(inspector, by: simulation.world.newStick())
    }
    try decideOnErasures(in: simulation)
    for device in simulation.inspectors.map(\.device) {
      try simulation.require(
        device.depotPin.keys().signingKey == simulation.depot.signingKey,
        "a device did not follow")
    }
  }

  func decideOnErasures(in simulation: Simulation) throws {
    while let notice = try simulation.depot.doubtedErasures.all().first {
      _ = try simulation.depot.doubtedErasures.decide(
        notice, notice.by == Self.name ? .dismissed : .accepted, by: "clerk", reason: "Simulated")
    }
  }
}
