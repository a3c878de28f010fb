import SatchelArchive
import SatchelCore
import SatchelDepot
import SatchelFormat
import SatchelPlatform
import SatchelStorage

/// Setting an archive up, and the trip from a depot to it.
enum ArchiveCommands {
  static let all = [ship, forget, create, keys, trust, importShipments]

  private static let archiveKeys = Option(
    "--to FILE", "The archive's public keys (default: those given before, if there is one archive)")
  private static let fingerprint = Option(
    "--fingerprint FINGERPRINT", "The archive's, as the head office told you. Needed the first time"
  )
  private static let archiveName = Option("--name NAME", "What the head office is called").required
  private static let depotName = Option("--name NAME", "What tables call this depot").required
  private static let database = Option(
    "--database URL", "postgresql://USER@HOST/DATABASE (default: SQLite, in the store)")
  private static let objects = Option(
    "--objects URL",
    "s3://BUCKET/PREFIX?endpoint=URL for the photos (default: a folder, in the store)")
  private static let out = Option("--out FILE", "Write them there, for each depot's `ship --to`")

  private static let ship = Command(
    "depot ship DIR", "Write to a stick all that the head office has not confirmed",
    options: [archiveKeys, fingerprint, .maxBytes, .parity]
  ) { call in
    let options = try call.exportOptions()
    let shipper = try call.depot().shipper
    let known = try shipper.archives()
    let given = try call[archiveKeys].map { try call.withFile($0, ArchiveKeys.init(saved:)) }
    guard let keys = given ?? (known.count == 1 ? known[0].keys : nil) else {
      throw call.command.misuse(
        "--to FILE is missing. `satchel archive keys` at the head office writes it.")
    }
    let result = try shipper.ship(
      to: call.paths[0], for: keys, vouchedBy: call[fingerprint], options: options)
    let json = JSONValue.record([
      "files": result.files, "remaining": result.remaining, "entries": result.entries,
      "photos": result.photos, "bytes": result.bytes, "alreadyThere": result.alreadyThere,
      "archiveId": keys.id, "fingerprint": keys.signingKey.fingerprint,
    ])
    return Outcome(json, warnings: result.warnings, status: result.remaining > 0 ? 3 : 0) {
      screen in
      screen.summary(result.sentence)
      screen.summary(
        "Only \(keys.name) can read it. Its fingerprint is \(keys.signingKey.fingerprint).")
      screen.unplugAdvice(after: result.warnings)
    }
  }

  private static let forget = Command(
    "depot forget-archive NAME|FINGERPRINT", "Stop shipping to an archive, and counting on it"
  ) { call in
    let keys = try call.depot().shipper.forget(call.arguments[0])
    return Outcome(
      .record(["archiveId": keys.id, "name": keys.name, "fingerprint": keys.signingKey.fingerprint]
      ),
      summary: "Forgot \(keys.name). It can still read what was shipped to it.")
  }

  private static let create = Command(
    "archive init", "Make an archive, which takes the shipments of many depots",
    options: [archiveName, database, objects]
  ) { call in
    let settings = try ArchiveSettings(
      name: call.require(archiveName), database: call[database], objects: call[objects])
    let archive = try ArchiveCreator(
      in: call.storeFolder(), authorities: .ofThisProcess, environment: call.environment
    ).create(settings)
    return Outcome(identity(of: archive), warnings: try archive.overview.status().warnings) {
      screen in
      screen.summary("Made the archive \"\(settings.name)\" in \(archive.folder).")
      screen.summary("Its secret keys are in that folder. Keep a copy of it, locked away.")
      if settings.database != nil, settings.objects == nil {
        screen.summary("Its photos will be in that folder too, so import on this machine only.")
      }
      screen.summary(
        "Next, give each depot the file from `satchel archive keys --out FILE`, tell it your fingerprint by another way, and `satchel archive trust` its own."
      )
    }
  }

  private static let keys = Command(
    "archive keys", "Show the archive's public keys", options: [out]
  ) { call in
    let archive = try call.archive()
    let keys = archive.publicKeys
    let path = call.path(out)
    if let path {
      let isOldCopy = (try? ArchiveKeys(saved: call.environment.files.read(path))) != nil
      try call.environment.writeWhole(keys.json.pretty, to: path, replacing: isOldCopy)
    }
    return Outcome(identity(of: archive).adding(.record(["path": path]))) { screen in
      screen.facts(["Archive": keys.name, "Fingerprint": keys.signingKey.fingerprint])
      guard let path else { return }
      screen.summary(
        "Wrote \(path). It holds no secret. Tell each depot the fingerprint by another way.")
    }
  }

  private static let trust = Command(
    "archive trust FINGERPRINT", "Take shipments from the depot that has this fingerprint",
    options: [depotName]
  ) { call in
    let depot = try call.archive().depots.trust(call.arguments[0], name: call.require(depotName))
    return Outcome(depot.json, summary: "The archive now takes shipments from \(depot.name).")
  }

  private static let importShipments = Command(
    "archive import PATH…", "Import the shipments on sticks, and write receipts beside them",
    options: [DepotWorkCommands.receipts]
  ) { call in
    let result = try call.archive().importer.importShipments(
      under: call.paths, receiptsTo: call.path(DepotWorkCommands.receipts))
    let status: Int32 = result.files.contains { $0.problem != nil } ? 3 : 0
    return Outcome(result.json, warnings: result.warnings, status: status) { screen in
      guard !result.files.isEmpty else {
        return screen.summary(
          "No shipments found in \(call.arguments.joined(separator: ", ")). Nothing to import.")
      }
      show(result.files, screen)
      let tally = result.tally
      screen.summary(
        "\(tally.operations.counted("new operation")), \(tally.photos.counted("new file")). \(result.receipts.count.counted("receipt")) written."
      )
      if !result.refills.isEmpty {
        screen.summary(
          "\(result.refills.count.counted("refill")) written, with what a restored depot has lost. It needs its recovery code to import them."
        )
      }
      guard !result.receipts.isEmpty else { return }
      screen.unplugAdvice(after: result.warnings, stickCount: Set(result.files.map(\.medium)).count)
    }
  }

  private static func show(_ files: [ArchivedFile], _ screen: Screen) {
    for file in files {
      if file.status == .repaired { screen.repaired(file.path) }
      guard let problem = file.problem else { continue }
      let label = problem.code == .ledgerForked ? "kept apart" : file.status.rawValue
      screen.problem("\(label): \(file.path)", problem)
    }
    let groups = Dictionary(grouping: files) { [$0.medium.description, $0.depotName ?? "?"] }
    let rows = groups.sorted { $0.key.lexicographicallyPrecedes($1.key) }.map { key, files in
      let tally = files.reduce(ArchiveTally()) { $0 + $1.tally }
      let problems = files.count { $0.problem != nil }
      return key
        + [tally.entries, tally.operations, tally.photos, tally.erasures, tally.repeats].map(
          \.grouped)
        + [problems == 0 ? "" : problems.counted("file")]
    }
    screen.table(
      [
        "FROM", "DEPOT", "ENTRIES", "OPERATIONS", "FILES", "ERASURES", "REPEATS", "NEEDS A PERSON",
      ], rows)
  }

  private static func identity(of archive: ArchiveEngine) -> JSONValue {
    .record([
      "archiveId": archive.id, "name": archive.settings.name,
      "fingerprint": archive.publicKeys.signingKey.fingerprint, "store": archive.folder,
    ])
  }
}
