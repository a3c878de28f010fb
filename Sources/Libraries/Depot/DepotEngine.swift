import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelPlatform
import SatchelStorage

/// Opens a depot, and hands each use case what it needs. It has no rules of its own.
///
/// The use cases block while they work. One engine serves one thread, and any number of engines and
/// processes may share a store. `Depot` is its face for apps.
package final class DepotEngine {
  private(set) var identity: DepotIdentity
  private(set) var store: DepotStore
  let photos: any PhotoStorage
  private let home: Store
  /// Writes and uses repair data. Without it, damage is only salvaged.
  private var parity: (any ParityCodec)?

  package convenience init(opening folder: Path, environment: Environment = Environment()) throws {
    try self.init(Store(opening: folder, as: .depot, environment))
  }

  init(_ home: Store) throws {
    self.home = home
    store = DepotStore(home.database, forms: FormRunner(cache: home.environment.forms))
    photos = PhotoFolder(ofStoreIn: home.folder, home.environment)
    identity = try Self.identity(in: home, store)
    store.signingKey = identity.signingKey
    if try store.read({ try $0.owesEntities() }) {
      try store.write { try EntityKeeper(db: $0).catchUp() }
    }
  }

  private static func identity(in home: Store, _ store: DepotStore) throws -> DepotIdentity {
    let (id, name, key) = try store.read {
      try ($0.depotID(), $0.depotName(), $0.replacementKey())
    }
    let keys = try KeyFiles(folder: home.folder, environment: home.environment).load(for: key)
    let found = keys.signing.publicKey
    let isOwnKey = if let key { found == key } else { found.partyID == id }
    guard isOwnKey else {
      throw SatchelError.storeDamaged(tr("its signing key is not the one that it was made with."))
    }
    return DepotIdentity(id: id, name: name, keys: keys)
  }

  package func equipped(with capabilities: [Capability]) -> DepotEngine {
    parity = capabilities.part((any ParityCodec).self)
    store.forms.engine = capabilities.part((any FormEngine).self)
    return self
  }

  /// How long to wait for another process's lock before giving up. Nil is for ever.
  package func setLockTimeout(_ timeout: Duration?) { locks.timeout = timeout }

  package var id: PartyID { identity.id }
  package var name: String { identity.name }
  package var signingKey: PublicKey { identity.signingKey }
  package var recipient: AgeRecipient { identity.keys.identity.recipient }
  /// Opens bundles with `age -d -i`.
  package var identityFile: Path { KeyPair.identityFile(inStore: folder) }
  package var folder: Path { home.folder }
  package var scratch: ScratchFolder { home.scratch }
  package var disk: StoreDisk { home.disk }
  package var environment: Environment { home.environment }

  private var locks: StoreLocks { home.locks }
  private var tools: MediaTools {
    MediaTools(environment, parity: parity, scratchFolder: scratch.path)
  }
  var waitingFolder: WaitingFolder { WaitingFolder(inStore: folder, environment) }

  // Keys

  /// False once another engine has replaced the keys. This one is then of no more use.
  package var isCurrent: Bool { (try? store.read { _ in true }) ?? false }

  /// Returns what a person must still do.
  package func replaceKeys(by code: RecoveryCode?) throws -> [Warning] {
    let replacer = KeyReplacer(
      store: store, identity: identity, files: KeyFiles(folder: folder, environment: environment),
      locks: locks, environment: environment)
    let warnings = try replacer.replace(by: code)
    // Whoever has a copy of the store has the certificate's key too.
    try environment.files.remove(LANFolder(inStore: folder, environment).certificate)
    store.signingKey = nil
    identity = try Self.identity(in: home, store)
    store.signingKey = identity.signingKey
    return warnings
  }

  /// Lets it open what devices have written for keys that a restore has lost.
  package func alsoOpening(with code: RecoveryCode?) -> DepotEngine {
    identity.sheetIdentity = code?.identity
    return self
  }

  package var sheets: RecoverySheets {
    RecoverySheets(store: store, identity: identity, locks: locks, environment: environment)
  }
  package var questions: RestoreQuestions { RestoreQuestions(store: store) }

  // Accounts

  package var accounts: Accounts { Accounts(store: store, environment: environment) }
  package var devices: Devices { Devices(store: store, environment: environment) }
  package var invites: Invites {
    Invites(store: store, identity: identity, scratch: scratch, environment: environment)
  }
  package var tokens: Tokens { Tokens(store: store, environment: environment) }
  package var waitingRoom: WaitingRoom {
    WaitingRoom(store: store, folder: waitingFolder, locks: locks, environment: environment)
  }
  package var approvals: Approvals {
    Approvals(
      store: store, waitingRoom: waitingRoom, importer: importer, locks: locks,
      environment: environment)
  }

  // Catalog

  package var forms: Forms { Forms(store: store, environment: environment) }
  package var assignments: Assignments {
    Assignments(store: store, identity: identity, environment: environment)
  }
  package var entities: Entities {
    Entities(store: store, identity: identity, environment: environment)
  }
  package var settings: DepotSettings { DepotSettings(store: store, environment: environment) }

  // Import

  package var recoveryFiles: Inbox { identity.inbox(of: .recovery, tools) }
  package var importer: Importer {
    Importer(
      store: store, identity: identity, photos: photos, tools: tools, waitingRoom: waitingRoom,
      receipts: receipts, scrubber: scrubber, locks: locks, environment: environment)
  }
  package var receipts: Receipts {
    let builder = ReceiptBuilder(
      store: store, identity: identity, scratch: scratch, environment: environment)
    return Receipts(store: store, builder: builder, tools: tools, locks: locks)
  }

  // Review

  package var reports: Reports { Reports(store: store, photos: photos) }
  package var decisions: Decisions {
    Decisions(store: store, identity: identity, photos: photos, environment: environment)
  }
  package var amendments: Amendments {
    Amendments(store: store, identity: identity, photos: photos, environment: environment)
  }

  package var corrections: Corrections { Corrections(store: store, amendments: amendments) }
  package var merges: Merges {
    Merges(store: store, reports: reports, decisions: decisions, amendments: amendments)
  }
  package var reviews: Reviews { Reviews(store: store, environment: environment) }

  package var erasures: Erasures {
    Erasures(
      store: store, identity: identity, scrubber: scrubber, scratch: scratch, locks: locks,
      environment: environment)
  }

  package var doubtedErasures: DoubtedErasures {
    DoubtedErasures(
      store: store, identity: identity, scrubber: scrubber, locks: locks, environment: environment)
  }

  private var scrubber: Scrubber {
    Scrubber(
      store: store, photos: photos, folder: folder,
      files: environment.files)
  }

  // The office

  /// - Parameters:
  ///   - time: How long it may spend on indexing reports first. Nil for as long as it takes.
  ///   - backlog: If more reports than this wait, it indexes none, and so waits for no other reader.
  package func office(indexingFor time: Duration? = nil, unlessOver backlog: Int = .max) throws
    -> Office
  {
    try Office(store: store, in: folder, indexingFor: time, unlessOver: backlog, environment)
  }

  package var mapBackground: MapBackground {
    MapBackground(path: folder / "map.mbtiles", store: store, environment: environment)
  }

  /// A filter as listings, tables and evidence take it. The index is opened only if it is needed.
  package func narrowed(_ filter: ReportFilter) throws -> ReportFilter {
    filter.needsIndex ? try office().narrowed(filter) : filter
  }

  // Apps with no keys

  package var assignmentPages: AssignmentPages { AssignmentPages(store: store) }
  package var keylessReports: KeylessReports {
    KeylessReports(store: store, identity: identity, photos: photos, environment: environment)
  }
  package var uploads: PhotoUploads {
    PhotoUploads(
      store: store, identity: identity, photos: photos, locks: locks, environment: environment)
  }

  // Export

  package var tables: TableExporter {
    TableExporter(
      store: store, photos: photos, folder: folder, scratch: scratch, environment: environment)
  }
  package var shipper: Shipper {
    Shipper(store: store, identity: identity, photos: photos, tools: tools, locks: locks)
  }

  package var forwarding: Forwarding { Forwarding(store: store, photos: photos) }

  package var stampBook: StampBook { StampBook(store: store, identity: identity) }

  package var evidence: EvidenceExporter {
    EvidenceExporter(
      store: store, identity: identity, photos: photos, scratch: scratch, environment: environment)
  }

  // Upkeep

  package var overview: DepotOverview {
    DepotOverview(store: store, disk: disk, environment: environment)
  }
  package var checker: DepotChecker {
    DepotChecker(
      store: store, identity: identity, photos: photos, environment: environment)
  }

  package var backups: Backups {
    Backups(
      store: store, identity: identity, photos: photos, waitingFolder: waitingFolder,
      scrubber: scrubber, sheets: sheets, scratch: scratch, disk: disk,
      locks: locks,
      environment: environment)
  }
}
