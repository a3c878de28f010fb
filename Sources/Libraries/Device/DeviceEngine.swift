import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelPlatform
import SatchelStorage

/// Opens a device's store, and hands each use case what it needs. It has no rules of its own.
///
/// The use cases block while they work. One engine serves one thread, and any number of engines and
/// processes may share a store. `Device` is its face for apps.
package final class DeviceEngine {
  package typealias Opener = @Sendable (Environment) throws -> DeviceEngine

  package private(set) var shrinker: (any PhotoShrinker)?
  let identity: DeviceIdentity
  private(set) var store: DeviceStore
  let photos: PhotoFolder
  private let home: Store
  /// Writes and uses repair data. Without it, damage is only salvaged.
  private var parity: (any ParityCodec)?

  /// - Parameter keyStorage: Asked for only if the store is locked.
  package convenience init(
    opening folder: Path, environment: Environment = Environment(),
    keyStorage: () throws -> (any KeyStorage)? = { nil }
  ) throws {
    let home = try Store(opening: folder, as: .device, environment)
    try self.init(
      home, keys: DeviceKeys.load(fromStore: folder, using: keyStorage, environment.files))
  }

  convenience init(_ folder: Path, keys: DeviceKeys, _ environment: Environment) throws {
    try self.init(Store(opening: folder, as: .device, environment), keys: keys)
  }

  private init(_ home: Store, keys: DeviceKeys) throws {
    self.home = home
    store = DeviceStore(home, dataKey: keys.dataKey)
    photos = PhotoFolder(ofStoreIn: home.folder, dataKey: keys.dataKey, home.environment)
    if let sealing = keys.dataKey.map({ StoreSealing(home: home, dataKey: $0) }),
      sealing.isUnfinished
    {
      try sealing.sealRecords()
      // The store works without the rest, which a full disk may hold up. `lock` says why.
      try? sealing.finish()
    }
    identity = DeviceIdentity(enrolment: try store.read { try $0.enrolment() }, keys: keys)
  }

  package func equipped(with capabilities: [Capability]) -> DeviceEngine {
    parity = capabilities.part((any ParityCodec).self)
    shrinker = capabilities.part((any PhotoShrinker).self)
    store.forms.engine = capabilities.part((any FormEngine).self)
    return self
  }

  /// Seals a store that is open, or gives a locked one's keys to another storage. This engine is of
  /// no use afterwards, and the one that is returned takes its place.
  package func lock(with storage: any KeyStorage) throws -> DeviceEngine {
    let dataKey = identity.keys.dataKey ?? AgeIdentity(random: environment.random)
    let keys = DeviceKeys(pair: identity.keys.pair, dataKey: dataKey)
    try store.transferring {
      if !isLocked {
        guard try !DeviceKeys.isLocked(folder, environment.files) else {
          throw SatchelError.locked(folder)
        }
        try StoreSealing.checkRoom(in: home)
        let enrolment = try store.read { try $0.enrolment() }
        try DeviceIdentity(enrolment: enrolment, keys: keys).writeRecoveryFile(
          inStore: folder, environment)
      }
      try keys.save(inStore: folder, using: storage, environment)
    }
    let sealing = StoreSealing(home: home, dataKey: dataKey)
    try sealing.sealRecords()
    try sealing.finish()
    return try DeviceEngine(folder, keys: keys, environment)
  }

  /// Opens the same store again, for another thread, with no need of its passphrase.
  package var opener: Opener {
    { [folder, keys = identity.keys] in try DeviceEngine(folder, keys: keys, $0) }
  }

  package var id: PartyID { identity.id }
  package var enrolment: Enrolment { identity.enrolment }
  package var account: String { enrolment.account }
  package var signingKey: PublicKey { identity.signingKey }
  package var isLocked: Bool { identity.keys.dataKey != nil }
  package var folder: Path { home.folder }
  package var disk: StoreDisk { home.disk }
  package var scratch: ScratchFolder { home.scratch }
  package var environment: Environment { home.environment }

  private var tools: MediaTools {
    MediaTools(environment, parity: parity, scratchFolder: home.scratch.path)
  }
  private var unusedPhotos: UnusedPhotos { UnusedPhotos(store: store, photos: photos) }
  private var setAside: SetAsideFolder {
    SetAsideFolder(inStore: folder, photos: photos, environment)
  }
  private var scrubber: Scrubber {
    Scrubber(store: store, unusedPhotos: unusedPhotos, setAside: setAside, scratch: scratch)
  }

  private var photoIntake: PhotoIntake {
    PhotoIntake(photos: photos, shrinker: shrinker, disk: disk, environment: environment)
  }

  // Reading

  package var forms: DeviceForms { DeviceForms(store: store) }
  package var assignments: DeviceAssignments { DeviceAssignments(store: store) }
  package var entities: DeviceEntities { DeviceEntities(store: store) }
  package var reports: DeviceReports {
    DeviceReports(store: store, identity: identity, photos: photos, environment: environment)
  }

  // Drafts

  package var drafts: Drafts {
    Drafts(
      store: store, identity: identity, unusedPhotos: unusedPhotos, setAside: setAside,
      environment: environment)
  }
  package var attachments: Attachments {
    Attachments(store: store, intake: photoIntake, unusedPhotos: unusedPhotos)
  }
  package var adder: ReportAdder {
    ReportAdder(store: store, identity: identity, intake: photoIntake, environment: environment)
  }
  package var conflicts: Conflicts {
    Conflicts(store: store, identity: identity, environment: environment)
  }

  // Phones

  package var phones: Phones { Phones(store: store, environment: environment) }

  package var submissions: Submissions {
    Submissions(
      store: store, identity: identity, intake: photoIntake, unusedPhotos: unusedPhotos,
      environment: environment)
  }

  package var phoneSpools: PhoneSpools {
    PhoneSpools(store: store, scratch: scratch, isLocked: isLocked, environment: environment)
  }

  // Send and receive

  private var bundleWriter: BundleWriter {
    BundleWriter(store: store, identity: identity, photos: photos, environment: environment)
  }
  package var depotPin: DepotPin {
    DepotPin(store: store, identity: identity, folder: folder, environment: environment)
  }
  private var receiptOpener: ReceiptOpener {
    ReceiptOpener(identity: identity, pin: depotPin, tools: tools)
  }
  package var exporter: Exporter { Exporter(store: store, writer: bundleWriter, tools: tools) }
  package var receiver: Receiver {
    Receiver(
      store: store, opener: receiptOpener, cleanup: cleanup, scrubber: scrubber,
      environment: environment)
  }
  package var stickSync: StickSync { StickSync(receiver: receiver, exporter: exporter) }
  package var networkSync: NetworkSync {
    NetworkSync(
      store: store, writer: bundleWriter, opener: receiptOpener, cleanup: cleanup,
      scrubber: scrubber,
      scratch: home.scratch, environment: environment)
  }

  // Upkeep

  package var overview: DeviceOverview {
    DeviceOverview(store: store, disk: disk, environment: environment)
  }
  package var cleanup: Cleanup {
    Cleanup(store: store, unusedPhotos: unusedPhotos, environment: environment)
  }
  package var checker: DeviceChecker {
    DeviceChecker(
      store: store, identity: identity, photos: photos, setAside: setAside,
      recoveryFile: RescuedWork.recoveryFile(inStore: folder), environment: environment)
  }
}
