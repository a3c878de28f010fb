import SatchelCore
import SatchelCrypto
import SatchelPlatform

extension Depot {
  /// Publishes a form version from its JSON text. Adding the same one again changes nothing.
  ///
  /// - Throws: `formInvalid`, or `alreadyExists` if that version is published with other content.
  @discardableResult
  public func addForm(_ definition: String) async throws -> AddedForm {
    try await engines.run { try $0.forms.add(Bytes(definition)) }
  }

  /// Returns every form version, by ID and then by version.
  public func forms() async throws -> [PublishedForm] {
    try await engines.run { try $0.forms.catalog().entries }
  }

  /// Stops a form version from being used.
  ///
  /// - Throws: `confirmationNeeded` if no migration leads on from it and `withoutMigration` is
  ///   false. Reports on it that are still in the field would then be rejected.
  public func retireForm(_ id: String, version: Int, withoutMigration: Bool = false) async throws {
    _ = try await engines.run {
      try $0.forms.retire(id, version: version, isConfirmed: withoutMigration)
    }
  }

  /// Adds assignments and changes those with the same IDs: all of them or none. It makes accounts
  /// that are new.
  ///
  /// - Throws: `inputInvalid`, with faults that name each as a row, counted from 1.
  @discardableResult
  public func saveAssignments(_ assignments: [Assignment]) async throws -> AssignmentChanges {
    try await engines.run { try $0.assignments.save(Rows(assignments), isConfirmed: true) }
  }

  /// Returns every assignment, cancelled ones included. One that is damaged in the store is left
  /// out, and `check` names it.
  public func assignments() async throws -> [DepotAssignment] {
    try await engines.run { try $0.assignments.all().list }
  }

  /// Cancels an assignment. A first report that still comes for it waits for a decision.
  public func cancelAssignment(_ id: String) async throws {
    _ = try await engines.run { try $0.assignments.assign(id, to: nil) }
  }

  /// Writes an invite that enrols one device, and makes the account if it is new.
  ///
  /// - Parameters:
  ///   - account: The account's name.
  ///   - person: The name that signs its reports. Nil leaves it as it is.
  ///   - role: Nil leaves it as it is, or makes an inspector.
  ///   - file: The path of a new file.
  public func writeInvite(
    for account: String, person: String? = nil, role: Role? = nil, to file: String
  ) async throws -> IssuedInvite {
    try await engines.run {
      try $0.invites.write(Invitee(account: account, name: person, role: role), to: Path(file))
    }
  }

  /// Cancels an account's unused invites. A device that uses one all the same waits for approval.
  ///
  /// - Throws: `notFound` if it has none.
  public func cancelInvites(for account: String) async throws {
    _ = try await engines.run { try $0.invites.cancel(account) }
  }

  /// Returns the settings.
  public func settings() async throws -> Settings {
    try await engines.run { try $0.settings.current() }
  }

  /// Changes all of these settings or none, and returns what a person should know. Devices learn of
  /// them from their next receipts.
  ///
  /// - Parameter values: By the keys that the manual lists, and as a person would type them: `60`,
  ///   `no`, `2 GB` or `1.1.0`.
  /// - Throws: `inputInvalid` for an unknown key, or a value that does not fit.
  @discardableResult
  public func changeSettings(_ values: [String: String]) async throws -> [Warning] {
    try await engines.run {
      $0.settings.warnings(
        on: try $0.settings.set(values.sorted { $0.key < $1.key }.map { ($0, $1) }))
    }
  }

  /// Returns the enrolled devices. One is enrolled by its first bundle or request.
  public func devices() async throws -> [DeviceSummary] {
    try await engines.run { try $0.devices.all() }
  }

  /// Returns the unknown devices whose bundles wait for approval.
  public func waitingDevices() async throws -> [WaitingDevice] {
    try await engines.run { try $0.waitingRoom.devices() }
  }

  /// Enrols a waiting device for the account that it claims, and imports its bundles. A person
  /// must first compare its fingerprint with the one that the device shows. `writeReceipts` then
  /// tells it.
  @discardableResult
  public func approve(_ device: WaitingDevice, progress: ProgressHandler? = nil) async throws
    -> ImportResult
  {
    try await engines.run(progress) {
      try $0.approvals.approve(device.fingerprint, account: device.account)
    }
  }

  /// Revokes a device. Work that still comes from it is kept, and waits for a decision.
  public func revokeDevice(_ id: PartyID) async throws {
    try await engines.run { try $0.devices.revoke(id) }
  }

  /// Revokes an account with all its devices.
  public func revokeAccount(_ name: String) async throws {
    try await engines.run { try $0.accounts.revoke(account: name) }
  }
}
