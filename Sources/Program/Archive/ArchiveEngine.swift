import SatchelCore
import SatchelFormat
import SatchelHTTP
import SatchelPlatform
import SatchelStorage

/// Opens an archive, and hands each use case what it needs. It has no rules of its own.
///
/// One engine serves one thread. Any number may share an archive, and on PostgreSQL and S3 they may
/// be on different machines.
package final class ArchiveEngine {
  package let settings: ArchiveSettings
  private(set) var store: ArchiveStore
  let files: ArchiveFiles
  private let home: Store
  private let keys: KeyPair
  private var parity: (any ParityCodec)?

  package init(
    opening folder: Path, authorities: Authorities = .system,
    environment: Environment = Environment()
  )
    throws
  {
    home = try Store(opening: folder, as: .archive, environment)
    settings = try ArchiveSettings(inStore: home.folder, environment.files)
    keys = try KeyPair(inStore: home.folder, environment.files)
    let postgres = try settings.database.map { try PostgresDatabase($0, environment) }
    try postgres?.migrate()
    store = ArchiveStore(
      database: postgres ?? EmbeddedDatabase(home: home),
      forms: FormRunner(cache: environment.forms))
    files = ArchiveFiles(settings.objects, home, authorities: authorities)
    try claimDatabase()
  }

  package func equipped(with capabilities: [Capability]) -> ArchiveEngine {
    parity = capabilities.part((any ParityCodec).self)
    store.forms.engine = capabilities.part((any FormEngine).self)
    return self
  }

  package var id: PartyID { keys.signing.publicKey.partyID }
  package var publicKeys: ArchiveKeys { ArchiveKeys(name: settings.name, keys) }
  package var folder: Path { home.folder }
  private var environment: Environment { home.environment }

  package var depots: ArchiveDepots {
    ArchiveDepots(store: store, files: files, environment: environment)
  }

  package var importer: ArchiveImporter {
    let tools = MediaTools(environment, parity: parity, scratchFolder: home.scratch.path)
    return ArchiveImporter(store: store, files: files, keys: keys, tools: tools, locks: home.locks)
  }

  package var erasures: ArchiveErasures {
    ArchiveErasures(store: store, files: files, depots: depots, environment: environment)
  }

  package var lists: ArchiveLists {
    ArchiveLists(store: store, folder: folder, scratch: home.scratch, environment: environment)
  }

  package var overview: ArchiveOverview { ArchiveOverview(store: store, environment: environment) }

  package var checker: ArchiveChecker {
    ArchiveChecker(store: store, files: files, depots: depots, environment: environment)
  }

  package var tables: ArchiveExporter {
    ArchiveExporter(
      id: id, store: store, files: files, depots: depots, folder: folder, scratch: home.scratch,
      environment: environment)
  }

  /// An empty database becomes this archive's, which is also how one that was lost is filled again.
  private func claimDatabase() throws {
    let owner =
      try store.read { try $0.archiveID() }
      ?? store.write { db in
        try db.claim(for: id)
        return try db.archiveID()
      }
    guard owner == id else {
      throw SatchelError(
        .wrongState, "The database belongs to another archive than the keys in \(folder).",
        hint: "Correct the address in archive.json there, or use that archive's folder.")
    }
  }
}
