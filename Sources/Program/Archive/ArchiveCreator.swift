import SatchelCore
import SatchelHTTP
import SatchelPlatform
import SatchelStorage

/// Makes an archive's store. It first shows that the servers work, and never takes over another
/// archive's database.
package struct ArchiveCreator {
  private let folder: Path
  private let authorities: Authorities
  private let environment: Environment

  package init(
    in folder: Path, authorities: Authorities = .system, environment: Environment = Environment()
  ) {
    self.folder = folder
    self.authorities = authorities
    self.environment = environment
  }

  package func create(_ settings: ArchiveSettings) throws -> ArchiveEngine {
    let keys = KeyPair(random: environment.random)
    try Store.create(in: folder, as: .archive, environment) { unfinished in
      try keys.save(inStore: unfinished, environment)
      try settings.save(inStore: unfinished, environment)
    } fill: { home in
      try settings.database.map(prepareDatabase)
      try settings.objects.map {
        S3Bucket($0, authorities: authorities, scratch: home.scratch, environment)
      }?.prepare()
    }
    // Opening claims the database. That comes last, so that no failure leaves it tied to lost keys.
    return try ArchiveEngine(opening: folder, authorities: authorities, environment: environment)
  }

  private func prepareDatabase(at address: PostgresAddress) throws {
    let database = try PostgresDatabase(address, environment)
    try database.migrate()
    let store = ArchiveStore(database: database, forms: FormRunner(cache: environment.forms))
    guard try store.read({ try $0.archiveID() }) == nil else {
      throw SatchelError(
        .alreadyExists, "That database already holds an archive. Nothing was changed.",
        hint:
          "To work on it from this machine too, copy that archive's folder here. For a new archive, name another database."
      )
    }
  }
}
