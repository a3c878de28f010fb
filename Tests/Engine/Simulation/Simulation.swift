import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelPlatform
import SatchelStorage

@testable import SatchelDepot
@testable import SatchelDevice
@testable import TestSupport

/// The real device and depot code in a world of unreliable sticks, people and backups. One seed
/// always gives the same history.
final class Simulation {
  struct Violation: Error, CustomStringConvertible { let description: String }

  /// A device, with every operation that it has made and must not lose.
  final class Inspector {
    var device: DeviceEngine
    /// Each with the photos that this device must get to the depot.
    var made: [OperationID: [Digest]] = [:]
    /// The assignments that it has shown as done, since it or its depot was last restored.
    var done = Set<String>()
    var copy: (folder: Path, made: [OperationID: [Digest]])?

    init(_ device: DeviceEngine) { self.device = device }
  }

  let world: World
  var inspectors: [Inspector]
  /// All devices share them. The first is small.
  let sticks: [Path]
  /// Whether the small stick has files that no export has left room beside.
  var isSmallStickCluttered = false
  /// The assignments that have ever had a report at the depot.
  var everDone = Set<String>()
  /// Files that were set aside, and may turn up again.
  var drawer: [Path] = []
  var depotCopy: (folder: Path, marks: [ReportID: Mark]?)?
  /// The office's last mark on each report. Nil in a world without reviews.
  var marks: [ReportID: Mark]?
  /// The reason of every mark that the office has made, in whichever history.
  var reasons = Set<String>()
  /// The assignments that have ever had a void or an erased report, and so may be open again.
  var everVoid = Set<String>()
  /// Every operation that anybody signed, and what the depot held after the last step.
  var signed: [OperationID: Digest] = [:]
  var written: [OperationID: ReportOperation] = [:]
  var everErased = Set<ReportID>()
  var erasedInstances = Set<Digest>()
  var held: [OperationID: (hash: Digest, revision: Int?)] = [:]
  /// What the depot once held and then lost through no fault of Satchel's.
  var forgottenOperations = Set<OperationID>()
  var forgottenPhotos = Set<Digest>()
  var log: [String] = []
  /// What the phones hold. Nil in a world without phones.
  var onPhones: [Filled]?

  /// Nil in a world without an archive.
  var shipping: Shipping?
  /// Nil in a world without one.
  var thief: Thief?
  /// Nil in a world without an entity list.
  var listing: Listing?
  /// Apart from the engines' randomness, so that a seed's history does not depend on how much of
  /// that they use.
  let random: Seeded
  var depot: DepotEngine { world.depot }

  static func secret(ofRow id: String) -> String { "Owner of \(id) and nobody else" }

  static func details(ofRow id: String, notes: String = "") -> String {
    JSONValue.record(["owner": secret(ofRow: id), "notes": notes]).description
  }

  /// Enrolled stores to copy, since the key derivation of an invite is slow on purpose.
  static func template() throws -> World {
    let world = try World(inMemory: true)
    for form in [formForPhones] + Listing.forms { try world.depot.publish(form) }
    for number in 0..<4 {
      try world.assign(
        "A\(number)", to: number < 3 ? "north" : "south", details: details(ofRow: "A\(number)"))
    }
    _ = try world.depot.settings.set("retentionDays", to: "10")
    // Devices then let go of more, which puts the rest to a harder test.
    _ = try world.depot.settings.set("retainUntilBackedUp", to: "false")
    for (index, account) in ["north", "north", "south"].enumerated() {
      _ = try world.enrol(account, as: "device\(index)")
    }
    return world
  }

  init(seed: Int, template: World) throws {
    let scratch = try Scratch(inMemory: true)
    random = Seeded(seed)
    let small = SmallStick(
      folder: scratch.path / "stick", capacity: 120_000 + random.below(400_000))
    let world = try World(seed: 1000 + seed, copying: template.depot.folder, in: scratch, on: small)
    self.world = world
    inspectors = try (0..<3).map { index in
      let store = template.scratch.path / "device\(index)"
      return Inspector(try world.open(device: store.copy(to: world.unique("device"))))
    }
    sticks = [world.stick, try world.newStick()]
    onPhones = try depot.forms.catalog().versions(of: "tank").isEmpty ? nil : []
    marks = onPhones == nil ? nil : [:]
  }

  func run(steps: Int) throws {
    for _ in 0..<steps {
      try step()
      try listing?.perhapsStep(in: self)
      try thief?.perhapsStep(in: self)
      try shipping?.perhapsStep(in: self)
      try checkInvariants()
    }
    try thief?.recover(in: self)
    try shipping?.recover(in: self)
    try settle()
    try shipping?.settle(in: self)
  }

  private func step() throws {
    let index = random.below(inspectors.count)
    let stick = sticks[random.below(sticks.count)]
    let inspector = inspectors[index]
    let actions: [(weight: Int, name: String, run: () throws -> Void)] = [
      (10, "add", { try self.add(inspector) }), (12, "edit", { try self.edit(inspector) }),
      (6, "resolve", { try self.resolve(inspector) }),
      (10, "export", { try self.export(inspector, to: stick) }),
      (9, "import", { try self.importBundles(from: stick) }),
      (9, "receive", { try self.receive(inspector, from: stick) }),
      (14, "trip", { try self.trip(inspector, by: stick) }),
      (2, "news", { try self.writeNews(to: stick) }), (3, "plan", planBulkyWork),
      (2, "wipe", { try self.wipe(stick) }),
      (7, "amend", amendAtDepot),
      (3, "decide", { try self.decide(self.random.pick(self.depot.decisions.waiting().list)) }),
      (2, "assign", reassign),
      (inspectors.count > 2 ? 1 : 0, "lose laptop", { self.inspectors.remove(at: index) }),
      (10, "mishandle", { try self.mishandle(stick) }), (3, "clock", moveClock),
      (1, "rot", rotPhoto),
      (1, "clear", { try self.clear(inspector) }),
      (3, "copy or restore device", { try self.copyOrRestore(inspector) }),
      (4, "copy or restore depot", copyOrRestoreDepot),
      (onPhones == nil ? 0 : 14, "phone", { try self.deliverFromPhone(to: inspector) }),
      (marks == nil ? 0 : 12, "mark", markReport), (marks == nil ? 0 : 3, "look", checkIndex),
      (marks == nil ? 0 : 4, "erase", eraseReport),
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
      ? random.pick(try inspector.device.assignments.all().filter(\.isOpen))?.assignment.id
      : nil
    try note(inspector.device.add(assignment: assignment, photos: photos()), inspector)
  }

  private func edit(_ inspector: Inspector) throws {
    guard
      let id = random.pick(try inspector.device.reports.all().filter { $0.state != .conflict })?.id
    else { return }
    try inspector.device.drafts.amend(
      id, edits: [.set(field: "flow", text: "\(random.below(1000))")])
    if try inspector.device.summary(id).formID == "pump" {
      _ = try inspector.device.attachments.attach(photos(), to: id)
    }
    if random.chance(85) { _ = try inspector.device.drafts.complete(id) }
    try note(id, inspector)
  }

  func resolve(_ inspector: Inspector) throws {
    for report in try inspector.device.reports.all()
    where [.conflict, .rejected].contains(report.state) {
      let canKeep =
        try report.code == .reportConflict
        && inspector.device.reports.show(report.id).headPayload != nil
      let choices: [Resolution] =
        canKeep
        ? [.keepLocal, .merge([.set(field: "note", text: "merged")]), .acceptDepot] : [.acceptDepot]
      _ = try inspector.device.reports.show(report.id)
      _ = try inspector.device.conflicts.resolve(report.id, choices[random.below(choices.count)])
      try note(report.id, inspector)
    }
  }

  /// Remembers the operations of a report that this device has just made.
  func note(_ id: ReportID, _ inspector: Inspector) throws {
    let history = try inspector.device.reports.show(id).history.map(\.operation)
    for (index, operation) in history.enumerated() where signed[operation.id] == nil {
      signed[operation.id] = Digest(of: try operation.line())
      written[operation.id] = operation
      // A photo that came in the base's list, without its file, is some other device's to deliver.
      let inherited = history.prefix(index).flatMap(\.photos)
      inspector.made[operation.id] = try operation.photos.map(\.sha256).filter { hash in
        try inspector.device.reports.hasPhoto(hash) || !inherited.contains { $0.sha256 == hash }
      }
    }
  }

  private func export(_ inspector: Inspector, to stick: Path) throws {
    let options = ExportOptions(
      maxBytes: random.chance(25) ? 30_000 + random.below(150_000) : nil,
      parityPercent: random.chance(50) ? 0 : 5)
    func size() throws -> Int { try stick.files().reduce(0) { try $0 + $1.bytes.count } }
    let before = try size()
    do { _ = try inspector.device.exporter.export(to: stick, options: options) } catch let error
      as SatchelError where error.code == .diskFull && stick == sticks[0] && isSmallStickCluttered
    {}
    try require(size() - before <= options.maxBytes ?? .max, "an export passed its cap")
  }

  private func writeNews(to stick: Path) throws {
    _ = try depot.receipts.write(to: stick)
    if stick == sticks[0] { isSmallStickCluttered = true }
  }

  private func wipe(_ stick: Path) throws {
    for path in try disk.list(stick) { try disk.removeTree(path) }
    if stick == sticks[0] { isSmallStickCluttered = false }
  }

  private func reassign() throws {
    let id = "A\(random.below(4))"
    guard try depot.store.read({ try !$0.isErased(row: id) }) else { return }
    _ = try depot.assignments.assign(id, to: ["north", "south", nil][random.below(3)])
  }

  /// More news than the small stick has room for.
  private func planBulkyWork() throws {
    let notes = String(repeating: "x", count: 30_000)
    for _ in 0..<1 + random.below(4) {
      let id = "B\(random.below(6))"
      try world.assign(
        id, to: random.chance(70) ? "north" : "south",
        details: Self.details(ofRow: id, notes: notes))
    }
  }

  private func importBundles(from stick: Path) throws {
    func bundles() throws -> [Digest] {
      try stick.files("satchel").map { Digest(of: try $0.bytes) }
    }
    let before = try bundles()
    let warnings = try depot.importer.importBundles(under: [stick]).warnings
    try require(
      !warnings.contains { $0.code == .receiptNotWritten }
        || (stick == sticks[0] && isSmallStickCluttered), "no room was left for a receipt")
    try require(bundles() == before, "the depot changed or removed a bundle")
  }

  private func receive(_ inspector: Inspector, from stick: Path) throws {
    func drafts() throws -> [JSONValue] {
      try inspector.device.reports.all(in: .draft).map {
        try inspector.device.reports.show($0.id).content.payload
      }
    }
    let before = try drafts()
    let result = try inspector.device.receiver.receive(
      from: [stick], keepingFiles: random.chance(20))
    if result.isFullRefresh { inspector.done = [] }
    try require(
      drafts() == before || result.warnings.contains { $0.code == .reportErased },
      "a receipt changed a draft")
  }

  func trip(_ inspector: Inspector, by stick: Path) throws {
    try export(inspector, to: stick)
    try importBundles(from: stick)
    try checkInvariants()
    try receive(inspector, from: stick)
  }

  private func amendAtDepot() throws {
    guard let report = random.pick(try depot.reports.all()) else { return }
    let id = try depot.amend(
      report.id, patch: .record(["note": "office \(random.below(1000))"]), by: "clerk"
    ).operationID
    let kept = try depot.store.read { try $0.operation(id) }
    signed[id] = kept?.hash
    written[id] = try kept?.operation()
  }

  func decide(_ proposal: OpenProposal?) throws {
    // An earlier decision may have closed it.
    guard let operation = proposal?.operation,
      try depot.store.read({ try $0.operation(operation.id) })?.waitsForDecision == true
    else { return }
    _ = try depot.reports.show(operation.reportID)
    let isValid = try depot.forms.catalog().form(withHash: operation.formHash).faults(
      in: operation.payload, photos: []
    ).isEmpty
    _ = try depot.decisions.decide(
      operation.id, random.chance(50) && isValid ? .accepted : .dismissed, by: "clerk",
      reason: "Simulated")
  }

  /// Loses, damages, doubles or holds back a file, or brings an old one back.
  private func mishandle(_ stick: Path) throws {
    if random.chance(30), let old = random.pick(drawer) {
      try old.copy(to: stick / "found" / old.name)
      if stick == sticks[0] { isSmallStickCluttered = true }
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
    guard let hash = random.pick(try depot.store.read({ try $0.heldPhotos() })) else { return }
    try PhotoFolder(ofStoreIn: depot.folder, depot.environment).path(of: hash).edit { $0[0] ^= 1 }
    forgottenPhotos.insert(hash)
    try require(depot.checker.check().faults.count == 1, "check missed a corrupted photo")
  }

  private func copyOrRestore(_ inspector: Inspector) throws {
    guard let copy = inspector.copy else {
      inspector.copy = (try world.snapshot(inspector.device.folder), inspector.made)
      return
    }
    inspector.copy = nil
    let target = inspectors.count < 4 && random.chance(50) ? Inspector(inspector.device) : inspector
    target.device = try world.open(device: copy.folder)
    target.made = copy.made
    target.done = []
    if target !== inspector { inspectors.append(target) }
  }

  private func copyOrRestoreDepot() throws {
    guard let copy = depotCopy else {
      depotCopy = (try world.snapshot(depot.folder), marks)
      return
    }
    let operations = Set(held.keys)
    let photos = Set(try depot.store.read({ try $0.heldPhotos() }))
    world.depot = try world.open(depot: copy.folder)
    marks = copy.marks
    depotCopy = nil
    // It cannot tell a receipt that it has forgotten from another depot's, and so must leave it.
    for receipt in try sticks[0].files("receipt")
    where try depot.store.read({ try $0.addressee(ofReceiptFile: receipt.name) }) == nil {
      isSmallStickCluttered = true

    }
    held = try depotOperations()
    forgottenOperations.formUnion(operations.subtracting(held.keys))
    forgottenPhotos.formUnion(photos.subtracting(try depot.store.read({ try $0.heldPhotos() })))
  }

  func require(_ condition: Bool, _ what: @autoclosure () -> String) throws {
    if !condition { throw Violation(description: what()) }
  }
}

extension ReceiveResult {
  var isFullRefresh: Bool {
    warnings.contains { [.depotRestored, .keysReplaced].contains($0.code) }
  }
}
