import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelStorage

@testable import SatchelDepot
@testable import SatchelDevice

/// The real device and depot code in a world of unreliable sticks, people and backups. One seed
/// always gives the same history.
final class Simulation {
  struct Violation: Error, CustomStringConvertible { let description: String }

  /// A device, with every operation that it has made and must not lose.
  final class Inspector {
    var device: DeviceEngine
    /// Each with the photos that this device must get to the depot.
    var made: [OperationID: [Digest]] = [:]
    var copy: (folder: Path, made: [OperationID: [Digest]])?

    init(_ device: DeviceEngine) { self.device = device }
  }

  let world: World
  var inspectors: [Inspector]
  let sticks: [Path]
  /// Files that were set aside, and may turn up again.
  var drawer: [Path] = []
  var depotCopy: Path?
  /// Every operation that anybody signed, and what the depot held after the last step.
  var signed: [OperationID: Digest] = [:]
  var held: [OperationID: (hash: Digest, revision: Int?)] = [:]
  /// What the depot once held and then lost through no fault of Satchel's.
  var forgottenOperations = Set<OperationID>()
  var forgottenPhotos = Set<Digest>()
  var log: [String] = []

  var random: Seeded { world.random }
  var depot: DepotEngine { world.depot }

  /// Enrolled stores to copy, since the key derivation of an invite is slow on purpose.
  static func template() throws -> World {
    let world = try World(inMemory: true)
    for number in 0..<4 { try world.assign("A\(number)", to: number < 3 ? "north" : "south") }
    _ = try world.depot.set("retentionDays", to: "10")
    for (index, account) in ["north", "north", "south"].enumerated() {
      _ = try world.enrol(account, as: "device\(index)")
    }
    return world
  }

  init(seed: Int, template: World) throws {
    let world = try World(seed: 1000 + seed, copying: template.depot.folder)
    self.world = world
    inspectors = try (0..<3).map {
      Inspector(try world.open(device: world.snapshot(template.scratch.path / "device\($0)")))
    }
    sticks = [world.stick, try world.newStick()]
  }

  func run(steps: Int) throws {
    for _ in 0..<steps {
      try step()
      try checkInvariants()
    }
    try settle()
  }

  private func step() throws {
    let (index, stick) = (random.below(inspectors.count), sticks[random.below(sticks.count)])
    let inspector = inspectors[index]
    let actions: [(weight: Int, name: String, run: () throws -> Void)] = [
      (10, "add", { try self.add(inspector) }), (12, "edit", { try self.edit(inspector) }),
      (6, "resolve", { try self.resolve(inspector) }),
      (10, "export", { try self.export(inspector, to: stick) }),
      (9, "import", { try self.importBundles(from: stick) }),
      (9, "receive", { try self.receive(inspector, from: stick) }),
      (14, "trip", { try self.trip(inspector, by: stick) }),
      (2, "news", { _ = try self.depot.writeReceipts(to: stick) }),
      (7, "amend", amendAtDepot),
      (3, "decide", { try self.decide(self.random.pick(self.depot.openProposals())) }),
      (
        2, "assign",
        {
          _ = try self.depot.assign(
            "A\(self.random.below(4))", to: ["north", "south", nil][self.random.below(3)])
        }
      ),
      (10, "mishandle", { try self.mishandle(stick) }), (3, "clock", moveClock),
      (1, "rot", rotPhoto),
      (1, "clear", { _ = try inspector.device.removeAllSynced(isConfirmed: true) }),
      (3, "copy or restore device", { try self.copyOrRestore(inspector) }),
      (4, "copy or restore depot", copyOrRestoreDepot),
    ]
    var roll = random.below(actions.reduce(0) { $0 + $1.weight })
    for action in actions {
      roll -= action.weight
      guard roll < 0 else { continue }
      log.append("\(action.name) (device \(index), \(stick.name))")
      return try action.run()
    }
  }

  private func photos() throws -> [NewPhoto] {
    random.chance(40) ? [try world.photo(1 + random.below(90_000))] : []
  }

  private func add(_ inspector: Inspector) throws {
    let assignment =
      random.chance(40)
      ? random.pick(try inspector.device.assignments().filter { $0.report == nil })?.assignment.id
      : nil
    try note(inspector.device.add(assignment: assignment, photos: photos()), inspector)
  }

  private func edit(_ inspector: Inspector) throws {
    guard let id = random.pick(try inspector.device.reports().filter { $0.state != .conflict })?.id
    else { return }
    try inspector.device.amend(id, edits: [.set(field: "flow", text: "\(random.below(1000))")])
    _ = try inspector.device.attach(photos(), to: id)
    if random.chance(85) { _ = try inspector.device.complete(id) }
    try note(id, inspector)
  }

  func resolve(_ inspector: Inspector) throws {
    for report in try inspector.device.reports()
    where [.conflict, .rejected].contains(report.state) {
      let canKeep =
        try report.code == .reportConflict && inspector.device.show(report.id).headPayload != nil
      let choices: [Resolution] =
        canKeep
        ? [.keepLocal, .merge([.set(field: "note", text: "merged")]), .acceptDepot] : [.acceptDepot]
      _ = try inspector.device.show(report.id)
      _ = try inspector.device.resolve(report.id, choices[random.below(choices.count)])
      try note(report.id, inspector)
    }
  }

  /// Remembers the newest operation of a report, if it was just made.
  func note(_ id: ReportID, _ inspector: Inspector) throws {
    guard let operation = try inspector.device.show(id).history.last?.operation,
      signed[operation.id] == nil
    else { return }
    signed[operation.id] = Digest(of: try operation.line())
    // A photo that came in the base's list, without its file, is some other device's to deliver.
    let inherited = try inspector.device.show(id).history.dropLast().flatMap(\.operation.photos)
    inspector.made[operation.id] = try operation.photos.map(\.sha256).filter { hash in
      try inspector.device.hasPhoto(hash) || !inherited.contains { $0.sha256 == hash }
    }
  }

  private func export(_ inspector: Inspector, to stick: Path) throws {
    let options = ExportOptions(
      maxBytes: random.chance(25) ? 30_000 + random.below(150_000) : nil,
      parityPercent: random.chance(50) ? 0 : 5)
    _ = try inspector.device.export(to: stick, options: options)
  }

  private func importBundles(from stick: Path) throws {
    func bundles() throws -> [Digest] {
      try stick.files("satchel").map { Digest(of: try $0.bytes) }
    }
    let before = try bundles()
    _ = try depot.importBundles(under: [stick])
    try require(bundles() == before, "the depot changed or removed a bundle")
  }

  private func receive(_ inspector: Inspector, from stick: Path) throws {
    func drafts() throws -> [JSONValue] {
      try inspector.device.reports(in: .draft).map {
        try inspector.device.show($0.id).content.payload
      }
    }
    let before = try drafts()
    _ = try inspector.device.receive(from: [stick], keepingFiles: random.chance(20))
    try require(drafts() == before, "a receipt changed a draft")
  }

  private func trip(_ inspector: Inspector, by stick: Path) throws {
    try export(inspector, to: stick)
    try importBundles(from: stick)
    try checkInvariants()
    try receive(inspector, from: stick)
  }

  private func amendAtDepot() throws {
    guard let report = random.pick(try depot.reports()) else { return }
    let id = try depot.amend(
      report.id, patch: .record(["note": "office \(random.below(1000))"]), by: "clerk"
    ).operationID
    signed[id] = try depot.store.operation(id)?.hash
  }

  func decide(_ proposal: OpenProposal?) throws {
    guard let operation = proposal?.operation else { return }
    _ = try depot.show(operation.reportID)
    _ = try depot.decide(
      operation.id, random.chance(50) ? .accepted : .dismissed, by: "clerk", reason: "Simulated")
  }

  /// Loses, damages, doubles or holds back a file, or brings an old one back.
  private func mishandle(_ stick: Path) throws {
    if random.chance(30), let old = random.pick(drawer) {
      try old.copy(to: stick / "found" / old.name)
    } else if let file = random.pick(try stick.files()) {
      if random.chance(60) {
        drawer.append(try file.copy(to: world.unique("held.\(file.fileExtension)")))
      }
      let size = try file.bytes.count
      switch random.below(4) {
      case 0: try file.edit { $0.removeLast(random.below(size + 1)) }
      case 1 where size > 0: try file.edit { $0[random.below(size)] ^= 1 << random.below(8) }
      default: try disk.remove(file)
      }
    }
  }

  private func moveClock() {
    let clock = random.chance(50) ? world.depotClock : world.deviceClock
    if random.chance(30) {
      return clock.set(Timestamp(milliseconds: random.chance(50) ? 0 : 4_080_000_000_000))
    }
    for clock in [world.depotClock, world.deviceClock] { clock.advance(days: 12) }
  }

  private func rotPhoto() throws {
    guard let hash = random.pick(try depot.store.heldPhotos()) else { return }
    try depot.photos.path(of: hash).edit { $0[0] ^= 1 }
    forgottenPhotos.insert(hash)
    try require(depot.check().faults.count == 1, "check missed a rotted photo")
  }

  private func copyOrRestore(_ inspector: Inspector) throws {
    guard let copy = inspector.copy else {
      inspector.copy = (try world.snapshot(inspector.device.folder), inspector.made)
      return
    }
    inspector.copy = nil
    let target = inspectors.count < 4 && random.chance(50) ? Inspector(inspector.device) : inspector
    (target.device, target.made) = (try world.open(device: copy.folder), copy.made)
    if target !== inspector { inspectors.append(target) }
  }

  private func copyOrRestoreDepot() throws {
    guard let copy = depotCopy else {
      depotCopy = try world.snapshot(depot.folder)
      return
    }
    let (operations, photos) = (Set(held.keys), Set(try depot.store.heldPhotos()))
    (world.depot, depotCopy) = (try world.open(depot: copy), nil)
    held = try depotOperations()
    forgottenOperations.formUnion(operations.subtracting(held.keys))
    forgottenPhotos.formUnion(photos.subtracting(try depot.store.heldPhotos()))
  }

  func require(_ condition: Bool, _ what: @autoclosure () -> String) throws {
    if !condition { throw Violation(description: what()) }
  }
}
