import Foundation
import SatchelApp
import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelDevice
import SatchelPlatform
import Testing

@testable import SatchelFormat

/// A depot, a stick and one device, with clocks and randomness that a test controls.
final class World {
  static let form = """
    {"id": "pump", "version": 1, "photos": {"slots": {"plate": "Name plate"}}, "prefill": {"serial": "Serial number"},
     "schema": {"type": "object", "required": ["condition"], "properties": {
       "condition": {"title": "Condition", "enum": ["good", "worn", "failed"]}, "serial": {"type": "string"},
       "flow": {"type": "number", "minimum": 0}, "note": {"type": "string"}}}}
    """

  static let recoveryCode = RecoveryCode(random: Seeded(3).bytes)

  let scratch: Scratch
  let depotClock = TestClock()
  let deviceClock = TestClock()
  let random: Seeded
  let stick: Path
  var depot: DepotEngine
  /// What the depot and devices of a copied world work on.
  private var files: any FileSystem = disk
  private var count = 0
  private var first: DeviceEngine?

  init(seed: Int = 1, form: String = World.form, inMemory: Bool = false) throws {
    scratch = try Scratch(inMemory: inMemory)
    random = Seeded(seed)
    stick = try scratch.folder("stick")
    depot = try DepotCreator(
      in: scratch.path / "depot", environment: Self.environment(depotClock, random)
    ).create(name: "Test depot").equipped(with: .all)
    _ = try depot.forms.add(Bytes(form))
    try depot.sheets.adopt(Self.recoveryCode)
    _ = try depot.sheets.proven(by: Self.recoveryCode)
    // Tests must pass on a nearly full disk too.
    _ = try depot.settings.set("storageFloorBytes", to: "0")
  }

  init(seed: Int, copying depotFolder: Path, in scratch: Scratch, on files: any FileSystem) throws {
    self.scratch = scratch
    random = Seeded(seed)
    self.files = files
    stick = try scratch.folder("stick")
    depot = try DepotEngine(
      opening: depotFolder.copy(to: scratch.path / "depot"),
      environment: Self.environment(depotClock, random, files)
    ).equipped(with: .all)
  }

  var depotEnvironment: Environment { Self.environment(depotClock, random, files) }
  var deviceEnvironment: Environment { Self.environment(deviceClock, random, files) }

  /// Enrolled on first use, so that a test can prepare the depot before the invite.
  var device: DeviceEngine {
    get throws {
      if let first { return first }
      let device = try enrol("north", as: "device")
      first = device
      return device
    }
  }

  func unique(_ name: String) -> Path {
    count += 1
    return scratch.path / "\(count)-\(name)"
  }

  func newStick() throws -> Path { try scratch.folder(unique("stick").name) }

  func invite(_ account: String, role: Role? = nil) throws -> IssuedInvite {
    try depot.invites.write(Invitee(account: account, role: role), to: unique("a.invite"))
  }

  func enrol(
    _ account: String, role: Role? = nil, as name: String? = nil,
    keyStorage: (any KeyStorage)? = nil
  ) throws -> DeviceEngine {
    try enrol(invite(account, role: role), as: name, keyStorage: keyStorage)
  }

  func enrol(_ invite: IssuedInvite, as name: String? = nil, keyStorage: (any KeyStorage)? = nil)
    throws -> DeviceEngine
  {
    let folder = name.map { scratch.path / $0 } ?? unique("device")
    return try DeviceCreator(in: folder, environment: deviceEnvironment).enrol(
      invite: invite.path, code: invite.code, keyStorage: keyStorage
    ).equipped(with: .all)
  }

  func open(device folder: Path, _ change: (inout Environment) -> Void = { _ in }) throws
    -> DeviceEngine
  {
    var environment = deviceEnvironment
    change(&environment)
    return try DeviceEngine(opening: folder, environment: environment).equipped(with: .all)
  }

  func open(depot folder: Path, _ change: (inout Environment) -> Void = { _ in }) throws
    -> DepotEngine
  {
    var environment = depotEnvironment
    change(&environment)
    return try DepotEngine(opening: folder, environment: environment).equipped(with: .all)
  }

  /// A copy of a store as it is now, for putting it back later.
  func snapshot(_ store: Path) throws -> Path {
    // By another process, since closing a database's file here would drop SQLite's locks on it.
    let copy = unique("copy")
    try #require(scratch.run(["cp", "-a", "\(store)", "\(copy)"]).status == 0)
    return copy
  }

  func assign(_ id: String, to account: String = "north", details: String = "{}") throws {
    _ = try depot.assignments.save(
      Rows([
        Assignment(
          id: id, account: account, formID: "pump", details: JSONObject(json: json(details)))
      ]))
  }

  /// A file of random bytes.
  func photo(_ size: Int = 1000, named name: String? = nil) throws -> NewPhoto {
    NewPhoto(
      try scratch.file(
        name.map { "\(unique("folder").name)/\($0)" } ?? unique("photo.bin").name,
        random.bytes(size)))
  }

  /// Export, import and receive.
  @discardableResult
  func trip(_ device: DeviceEngine? = nil) throws -> ImportResult {
    let device = try device ?? self.device
    let stick = try newStick()
    _ = try device.exporter.export(to: stick)
    let result = try depot.importer.importBundles(under: [stick])
    #expect(try device.receiver.receive(from: [stick]).receiptCount == 1)
    return result
  }

  /// Backs up to another disk than the world's own, and returns that disk.
  @discardableResult
  func backUpElsewhere() throws -> Scratch {
    let other = try Scratch(inMemory: true)
    try #require(try !depot.disk.alsoHolds(other.path))
    _ = try depot.backups.backUp(to: other.path)
    return other
  }

  /// A confirmed report that both sides have then changed, with the device told of the conflict.
  func conflict(photos: [NewPhoto] = []) throws -> ReportID {
    let id = try device.add(#"{"condition": "good", "flow": 1, "note": "first"}"#)
    try trip()
    _ = try depot.amend(id, patch: json(#"{"flow": 2, "note": "office"}"#), by: "clerk")
    try device.change(id, #"{"flow": 3, "condition": "worn"}"#, photos: photos)
    try trip()
    return id
  }

  /// Both sides agree on the report, and nothing about it waits for anyone.
  func expectLevel(
    _ id: ReportID, on device: DeviceEngine? = nil, at source: SourceLocation = #_sourceLocation
  ) throws {
    let mine = try (device ?? self.device).reports.show(id)
    let theirs = try depot.reports.show(id)
    #expect(mine.summary.state == .synced, sourceLocation: source)
    #expect(mine.summary.revision == theirs.report.revision, sourceLocation: source)
    #expect(
      mine.headPayload
        == theirs.history.first {
          $0.verdict?.revision == theirs.report.revision && $0.verdict?.revision != nil
        }?.operation.payload, sourceLocation: source)
    #expect(theirs.report.missingPhotoCount == 0, sourceLocation: source)
    #expect(theirs.proposals.isEmpty, sourceLocation: source)
  }

  private static func environment(
    _ clock: TestClock, _ random: Seeded, _ files: any FileSystem = disk
  ) -> Environment {
    var environment = Environment()
    environment.files = files
    environment.receiptsAtOnce = 1
    environment.sticksAtOnce = 1
    environment.now = clock.now
    environment.zoneOffset = { _ in 180 }
    environment.random = random.bytes
    // Tests copy stores by the thousand.
    environment.reserveBytes = 0
    return environment
  }
}

extension DepotCreator {
  /// With the code that every world has.
  func restore(from path: Path) throws -> (
    depot: DepotEngine, check: CheckResult, backedUp: Timestamp
  ) {
    try restore(from: path, code: World.recoveryCode)
  }
}

extension Path {
  /// The files in one folder of the encrypted backup here.
  func backedUp(_ folder: String) throws -> [Path] {
    try (disk.list(self / "encrypted")[0] / folder).files()
  }
}

extension DeviceEngine {
  @discardableResult
  func add(
    _ answers: String = #"{"condition": "good"}"#, assignment: String? = nil,
    photos: [NewPhoto] = []
  ) throws -> ReportID {
    try adder.add([
      NewReport(
        assignment.map(ReportSubject.assignment) ?? .form("pump"), edits: [.patch(json(answers))],
        photos: photos)
    ]).added[0].reportID
  }

  @discardableResult
  func change(_ id: ReportID, _ patch: String, photos: [NewPhoto] = []) throws -> OperationID {
    try drafts.amend(id, edits: [.patch(json(patch))])
    _ = try attachments.attach(photos, to: id)
    return try drafts.complete(id).operationID
  }

  func summary(_ id: ReportID) throws -> ReportSummary {
    try #require(reports.all().first { $0.id == id })
  }
  func states() throws -> [ReportState] { try reports.all().map(\.state) }
}

extension DepotEngine {
  @discardableResult
  func mark(_ ids: ReportID..., as state: ReviewState, reason: String? = "Seen") throws
    -> Reviews.Result
  {
    try reviews.mark(ids.map { ($0, nil) }, as: state, by: "clerk", reason: reason)
  }
  @discardableResult
  func erase(_ id: ReportID) throws -> Erasures.Result {
    try erasures.erase(id, by: "clerk", reason: "Asked to", isConfirmed: true)
  }

  func review(_ id: ReportID) throws -> ReviewState { try reports.detail(of: id).report.review }
  func amend(_ id: ReportID, patch: JSONValue, by person: String) throws -> Amendment {
    try amendments.amend(id, .edits([.patch(patch)]), by: person)
  }
  func verdicts(_ id: ReportID) throws -> [Verdict?] { try reports.show(id).history.map(\.verdict) }
  func payload(_ id: ReportID) throws -> JSONValue? { try reports.show(id).answers?.payload }
  func flags(_ device: DeviceEngine) throws -> [String] {
    try #require(devices.all().first { $0.id == device.id }).flags.map(\.code)
  }
}

extension ImportTally {
  /// Accepted, conflicts, rejected, duplicates.
  var counts: [Int] { [accepted, conflicts, rejected, duplicates] }
}

extension TableExporter {
  func export(
    of form: String, as format: some TableWriter, to path: Path, photosTo photoFolder: Path? = nil,
    since cursor: String? = nil, filter: ReportFilter = ReportFilter(),
    options: TableOptions = TableOptions()
  ) throws -> TableExport {
    let request = TableRequest(format, to: path, photosTo: photoFolder, options: options)
    return try export(of: form, request, since: cursor, filter: filter)
  }
}
