@_exported import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelPlatform

/// One account's store on one machine: it keeps reports until a depot has confirmed them.
///
/// Every call runs on a thread of its own, so any number of tasks and processes may use a store at
/// once. What a call changes is durable when it returns. Failures are `SatchelError`. If its task is
/// cancelled, a call that takes `progress` stops at a safe point and throws `CancellationError`. It
/// loses no work, and keeps what it had finished.
public final class Device: Sendable {
  /// The ID by which the depot knows this device.
  public let id: PartyID
  /// The account that it works for.
  public let account: String
  /// The OpenSSH fingerprint of its signing key, for people to compare.
  public let fingerprint: String
  /// The name of the depot that invited it.
  public let depotName: String
  /// Whether its answers, photos and keys are sealed on the disk.
  public var isLocked: Bool { access.current.withLock(\.isLocked) }

  package let engines: EnginePool<DeviceEngine>
  private let access: StoreAccess

  private init(_ engine: DeviceEngine, _ capabilities: [Capability]) {
    id = engine.id
    account = engine.account
    fingerprint = engine.signingKey.fingerprint
    depotName = engine.enrolment.invite.depotName
    let access = StoreAccess(like: engine)
    self.access = access
    engines = EnginePool {
      try access.current.withLock(\.open)($0).equipped(with: capabilities)
    } isCurrent: {
      $0.isLocked == access.current.withLock(\.isLocked)
    }
  }

  /// Makes a store from an invite. The device can start reports at once.
  ///
  /// - Parameters:
  ///   - folder: A new or empty folder on a local disk.
  ///   - invite: The path of the invite file.
  ///   - code: The invite's code, as a person typed it.
  ///   - keyStorage: Locks the store. Without it, the keys lie in the folder as they are.
  ///   - capabilities: The optional parts to use.
  /// - Throws: `codeIncorrect` if the code does not open the invite, and `alreadyExists` if the
  ///   folder holds anything.
  public static func enrol(
    in folder: String, invite: String, code: String, keyStorage: (any KeyStorage)? = nil,
    capabilities: [Capability] = []
  ) async throws -> Device {
    try await runBlocking {
      let engine = try DeviceCreator(in: Path(folder), environment: $0).enrol(
        invite: Path(invite), code: InviteCode(typed: code), keyStorage: keyStorage)
      return Device(engine, capabilities)
    }
  }

  /// Opens a store that `enrol` or `satchel device init` made.
  ///
  /// - Throws: `storeMissing`, or `storeLocked` if it is locked and there is no `keyStorage`.
  public static func open(
    _ folder: String, keyStorage: (any KeyStorage)? = nil, capabilities: [Capability] = []
  ) async throws -> Device {
    try await runBlocking {
      Device(try DeviceEngine(opening: Path(folder), environment: $0) { keyStorage }, capabilities)
    }
  }

  /// Seals a store that is open, or gives a locked one's keys to another storage, as for a new
  /// passphrase. Every later `open` needs that storage. Make no other call until this has returned.
  ///
  /// - Throws: `storageLow` if there is no room to write the store again.
  public func lock(with keyStorage: any KeyStorage, progress: ProgressHandler? = nil) async throws {
    try await engines.run(progress) { [access] in access.follow(try $0.lock(with: keyStorage)) }
  }

  /// Trusts the depot anew, after it has lost its recovery sheet. All work stays, and is sent again.
  ///
  /// - Parameters:
  ///   - invite: The path of a new invite for the same account.
  ///   - code: Its code, as a person typed it.
  /// - Throws: `codeIncorrect`, or `inputInvalid` if it is for another depot or account.
  public func rejoin(invite: String, code: String) async throws {
    try await engines.run {
      try $0.depotPin.rejoin(invite: Path(invite), code: InviteCode(typed: code))
    }
  }

  /// Returns what is waiting, what needs the person, and when the depot was last heard from.
  public func status() async throws -> DeviceStatus {
    try await engines.run { try $0.overview.status() }
  }

  /// Returns every form version that the device has heard of, by ID and then by version.
  public func forms() async throws -> [PublishedForm] {
    try await engines.run { try $0.forms.catalog().entries }
  }

  /// Returns the account's assignments, as of the last receipt.
  public func assignments() async throws -> [DeviceAssignment] {
    try await engines.run { try $0.assignments.all() }
  }

  /// Returns the reports in a state, or all of them, oldest first.
  public func reports(in state: ReportState? = nil) async throws -> [ReportSummary] {
    try await engines.run { try $0.reports.all(in: state) }
  }

  /// Returns one page of those reports. One that is started or removed meanwhile shifts no page.
  ///
  /// - Parameters:
  ///   - state: Nil for all.
  ///   - last: The end of the page before, or nil for the first.
  ///   - limit: The most to return.
  public func reports(in state: ReportState? = nil, after last: ReportSummary?, limit: Int)
    async throws -> [ReportSummary]
  {
    try await engines.run { try $0.reports.page(in: state, after: last, limit: limit) }
  }

  /// Returns such a page in the other direction, newest first.
  public func newestReports(
    in state: ReportState? = nil, after last: ReportSummary? = nil, limit: Int
  ) async throws -> [ReportSummary] {
    try await engines.run { try $0.reports.newest(in: state, after: last, limit: limit) }
  }

  /// Returns the entity lists that the device has heard of.
  public func entityLists() async throws -> [EntityList] {
    try await engines.run { try $0.entities.lists() }
  }

  /// Returns one page of a list, with this device's finished reports laid over it.
  ///
  /// - Parameters:
  ///   - list: The list's name.
  ///   - last: The end of the page before, or nil for the first.
  ///   - limit: The most to return.
  /// - Throws: `notFound` if there is no such list.
  public func entities(in list: String, after last: Entity?, limit: Int) async throws -> [Entity] {
    try await engines.run { try $0.entities.page(of: list, after: last, limit: limit) }
  }

  /// Returns the depot's settings, as of the last receipt.
  public func settings() async throws -> Settings {
    try await engines.run { try $0.overview.syncState().settings }
  }

  /// Writes all unconfirmed work to a medium, or as much as fits. It is then safe to unplug,
  /// unless the result warns that it was not flushed.
  ///
  /// - Parameters:
  ///   - medium: A folder that exists, such as a stick's mount point.
  ///   - maxBytes: The most to write, parity included.
  ///   - progress: Is told how far it has come.
  /// - Throws: `mediumMissing` if the folder is not there.
  @discardableResult
  public func export(to medium: String, maxBytes: Int? = nil, progress: ProgressHandler? = nil)
    async throws -> ExportResult
  {
    try await engines.run(progress) {
      try $0.exporter.export(to: Path(medium), options: ExportOptions(maxBytes: maxBytes))
    }
  }

  /// Applies this device's receipts in a folder or a file, and removes from there its own files
  /// that are no longer needed. A receipt that cannot be used is named in the result.
  @discardableResult
  public func receive(from medium: String, progress: ProgressHandler? = nil) async throws
    -> ReceiveResult
  {
    try await engines.run(progress) { try $0.receiver.receive(from: [Path(medium)]) }
  }

  /// Removes every confirmed report and its photos now, to make room.
  ///
  /// - Throws: `confirmationNeeded` unless `isConfirmed`. Its message says how many would go, and
  ///   how many of them the depot has not backed up. Show it to the person.
  @discardableResult
  public func removeSyncedReports(isConfirmed: Bool) async throws -> CleanupResult {
    try await engines.run { try $0.cleanup.removeAllSynced(isConfirmed: isConfirmed) }
  }

  /// Checks the database and every signature and photo, and lists each fault.
  ///
  /// - Parameters:
  ///   - givingUp: Stops waiting for photos whose files are lost, so that their reports can be
  ///     confirmed, and reopens damaged operations as drafts.
  ///   - progress: Is told how far it has come.
  public func check(givingUp: Bool = false, progress: ProgressHandler? = nil) async throws
    -> CheckResult
  {
    try await engines.run(progress) { try $0.checker.check(givingUp: givingUp) }
  }
}
