import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelPlatform
import SatchelStorage

/// Does a device's work, and blocks while it does. `Device` is its face for apps.
///
/// One instance serves one thread. Any number of instances and processes may share a store.
package final class DeviceEngine {
  package let enrolment: Enrolment
  /// Writes and uses repair data. Without it, damage is only salvaged.
  package private(set) var parity: (any ParityCodec)?
  package private(set) var shrinker: (any PhotoShrinker)?
  let store: DeviceStore
  let keys: DeviceKeys

  /// - Parameter keyStorage: Asked for only if the store is locked.
  package convenience init(
    opening folder: Path, environment: Environment = Environment(),
    keyStorage: () throws -> (any KeyStorage)? = { nil }
  ) throws {
    let base = try Store(opening: folder, as: .device, environment)
    try self.init(
      base, keys: DeviceKeys.load(fromStore: folder, using: keyStorage, environment.files))
  }

  convenience init(_ folder: Path, keys: DeviceKeys, _ environment: Environment) throws {
    try self.init(Store(opening: folder, as: .device, environment), keys: keys)
  }

  private init(_ base: Store, keys: DeviceKeys) throws {
    store = DeviceStore(base, dataKey: keys.dataKey)
    self.keys = keys
    enrolment = try store.enrolment()
  }

  package func equipped(with capabilities: [Capability]) -> DeviceEngine {
    parity = capabilities.part((any ParityCodec).self)
    shrinker = capabilities.part((any PhotoShrinker).self)
    return self
  }

  package var id: PartyID { signingKey.partyID }
  package var account: String { enrolment.account }
  package var signingKey: PublicKey { keys.pair.signing.publicKey }
  package var isLocked: Bool { keys.dataKey != nil }
  package var folder: Path { store.base.folder }
  package var environment: Environment { store.base.environment }

  var photos: PhotoStore { PhotoStore(ofStoreIn: folder, dataKey: keys.dataKey, environment) }
  var tools: MediaTools {
    MediaTools(environment, parity: parity, scratchFolder: store.base.scratchFolder)
  }

  package typealias Opener = @Sendable (Environment) throws -> DeviceEngine

  /// Opens the same store again, for another thread, with no need of its passphrase.
  package var opener: Opener { { [folder, keys] in try DeviceEngine(folder, keys: keys, $0) } }

  package func diskWarnings() throws -> [Warning] { try store.base.diskWarnings() }

  package func standing() throws -> Standing { try store.standing() }

  package func forms() throws -> FormCatalog { try store.catalog() }

  package func reportID(matching typed: String) throws -> ReportID {
    try store.reportID(matching: typed)
  }

  func stored(_ id: ReportID) throws -> StoredReport {
    guard let report = try store.report(id) else {
      throw SatchelError(
        .notFound, "There is no report \(id).", hint: "`satchel device reports` lists them.")
    }
    return report
  }
}
