import SatchelApp
import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelFormat
import SatchelPlatform
import SatchelStorage
import SatchelTables
import Testing

@testable import SatchelArchive

/// An archive, on either kind of engine.
final class HeadOffice {
  enum Engines: CaseIterable {
    case embedded
    /// PostgreSQL and S3. Where there is no S3 server, `ObjectTests` says so and a folder is used.
    case servers
  }

  let scratch: Scratch
  var archive: ArchiveEngine
  let clock = TestClock()
  private let random = Seeded(77)

  init(_ engines: Engines, inMemory: Bool = false) throws {
    scratch = try Scratch(inMemory: inMemory)
    let isReal = engines == .servers
    let settings = try ArchiveSettings(
      name: "Head office",
      database: isReal ? SharedServers.withPostgres { try $0.newDatabase() } : nil,
      objects: isReal && ObjectServer.isWanted ? SharedServers.withObjects { $0.newPlace() } : nil)
    archive = try ArchiveCreator(
      in: scratch.path / "archive", environment: Self.environment(clock, random)
    )
    .create(settings).equipped(with: .all)
  }

  func open(_ folder: Path, on files: any FileSystem = disk) throws -> ArchiveEngine {
    try ArchiveEngine(opening: folder, environment: Self.environment(clock, random, files))
      .equipped(with: .all)
  }

  func trust(_ world: World, as name: String = "Hill") throws {
    _ = try archive.depots.trust(world.depot.signingKey.fingerprint, name: name)
  }

  /// Returns the stick.
  func ship(_ world: World, to stick: Path? = nil, options: ExportOptions = ExportOptions()) throws
    -> Path
  {
    let stick = try stick ?? world.newStick()
    _ = try world.depot.shipper.ship(
      to: stick, for: archive.publicKeys, vouchedBy: archive.publicKeys.signingKey.fingerprint,
      options: options)
    return stick
  }

  @discardableResult
  func take(_ sticks: Path...) throws -> ArchiveImportResult {
    try archive.importer.importShipments(under: sticks)
  }

  /// Ship, import, and bring the receipt back.
  @discardableResult
  func trip(_ world: World, _ options: ImportOptions = ImportOptions()) throws
    -> ArchiveImportResult
  {
    let stick = try ship(world)
    let result = try take(stick)
    #expect(
      try world.depot.importer.importBundles(under: [stick], options: options).archiveReceipts == 1)
    return result
  }

  @discardableResult
  func accept(_ history: Int, mayDrop: Bool = false) throws -> ArchiveDepots.Acceptance {
    try archive.depots.accept(
      history: history, of: "Hill", by: "manager", reason: "Restored", mayDrop: mayDrop)
  }

  func standing(_ name: String = "Hill") throws -> DepotProgress {
    try #require(archive.overview.status().depots.first { $0.depot.name == name })
  }

  /// The rows of a table of JSON lines, by their reports' IDs.
  func rows(
    of form: String = "pump", since cursor: String? = nil, filter: ReportFilter = ReportFilter(),
    only scope: ArchiveExporter.Scope? = nil
  ) throws -> (rows: [JSONValue], result: TableExport) {
    let path = scratch.path / "table.jsonl"
    try disk.remove(path)
    let result = try archive.tables.export(
      of: form, TableRequest(ExportFormat.jsonl, to: path), since: cursor, filter: filter,
      only: scope)
    return (try Self.rows(in: path), result)
  }

  /// Whether its table for a depot is that depot's own, and neither side waits for anything.
  ///
  /// - Parameter mayLack: Whether the archive may point to a photo that the depot's row is without.
  func differences(
    from world: World, named name: String = "Hill", forms: [String] = ["pump"],
    mayLack: (Digest) -> Bool = { _ in false }
  ) throws -> [String] {
    var found: [String] = []
    for form in forms {
      let path = world.unique("table.jsonl")
      _ = try world.depot.tables.export(of: form, as: ExportFormat.jsonl, to: path)
      let own = try Self.rows(in: path).map { $0.adding(.record(["depot": name])) }
      let whole = try rows(of: form, only: (name, nil)).rows
      let archived = try Self.withoutFiles(lostFrom: own, whole, mayLack)
      if own != archived { found.append("the depot has \(own), and the archive \(archived)") }
    }
    let standing = try standing(name)
    if standing.isForked || standing.missingRecords + standing.entriesBehind > 0 {
      found.append("the archive waits: \(standing)")
    }
    let unconfirmed = try world.depot.shipper.archives().first { $0.keys.id == archive.id }?
      .unconfirmed
    if unconfirmed != standing.missingPhotos {
      found.append("\(unconfirmed ?? -1) entries are not confirmed")
    }
    return found
  }

  func expectLevel(
    with world: World, named name: String = "Hill", at source: SourceLocation = #_sourceLocation
  )
    throws
  {
    #expect(try differences(from: world, named: name) == [], sourceLocation: source)
    #expect(try !standing(name).isBehind, sourceLocation: source)
    #expect(try archive.checker.check().faults == [], sourceLocation: source)
  }

  func photos(of world: World) throws -> any PhotoStorage { try archive.files.of(world.depot.id) }

  /// Changes its records behind its back.
  func tamper(_ sql: String, _ argument: (any ArchiveValue)? = nil) throws {
    _ = try archive.store.write {
      try $0.sql.all(sql, arguments: argument.map { [$0] } ?? []) { _ in }
    }
  }

  @discardableResult
  func psql(_ sql: String, at source: SourceLocation = #_sourceLocation) throws -> [String] {
    let url = try #require(archive.settings.database).description
    return try SharedServers.withPostgres { try $0.psql(sql, at: url, source: source) }
  }

  private static func withoutFiles(
    lostFrom own: [JSONValue], _ rows: [JSONValue], _ mayLack: (Digest) -> Bool
  ) throws -> [JSONValue] {
    try rows.map { row in
      let ownPhotos = try own.first { $0["reportId"] == row["reportId"] }?.list("photos") ?? []
      let lost = try ownPhotos.enumerated().filter { _, photo in
        try photo["file"]?.string == nil && mayLack(photo.get("sha256"))
      }
      return lost.reduce(row) { $0.putting(.null, at: ["photos", "\($1.offset)", "file"]) }
    }
  }

  private static func rows(in path: Path) throws -> [JSONValue] {
    try path.bytes.lines().map { try JSONValue(parsing: $0) }
      .sorted { $0["reportId"]?.string ?? "" < $1["reportId"]?.string ?? "" }
  }

  private static func environment(
    _ clock: TestClock, _ random: Seeded, _ files: any FileSystem = disk
  )
    -> Environment
  {
    var environment = Environment()
    environment.files = files
    environment.now = clock.now
    environment.random = random.bytes
    environment.reserveBytes = 0
    return environment
  }
}

extension ArchiveImportResult {
  /// Each file's status, with its code if it has one.
  var outcomes: [String] {
    files.map { "\($0.status.rawValue) \($0.problem?.code.rawValue ?? "")".trimmed }
  }
}

extension ImportOptions {
  /// A person stands by with the recovery sheet, and agrees to what the old keys signed.
  static var refilling: Self {
    var options = Self()
    options.askForRecoveryCode = { World.recoveryCode }
    options.agreesToOldKeys = { _ in true }
    return options
  }
}
