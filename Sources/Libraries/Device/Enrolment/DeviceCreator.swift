import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelPlatform
import SatchelStorage

/// Makes a device's store from an invite.
package struct DeviceCreator {
  private let folder: Path
  private let environment: Environment

  package init(in folder: Path, environment: Environment = Environment()) {
    self.folder = folder
    self.environment = environment
  }

  /// The device works at once. The depot learns of it with its first bundle.
  ///
  /// - Parameter keyStorage: Locks the store. Without it, the keys lie in the folder as they are.
  package func enrol(invite path: Path, code: InviteCode, keyStorage: (any KeyStorage)? = nil)
    throws -> DeviceEngine
  {
    let invite = try locatingErrors(in: "\(path)") {
      try open(invite: path, code: code)
    }
    let enrolment = Enrolment(
      invite: try InviteHeader(json: invite.manifest.fields), depotKey: invite.manifest.sender)
    guard enrolment.depotID == invite.manifest.depotID,
      enrolment.invite.checkpoint.isSigned(by: enrolment.depotKey)
    else {
      throw SatchelError.altered(tr("Its checkpoint is not signed by its depot.")).located(
        in: "\(path)")
    }
    let keys = DeviceKeys(
      pair: KeyPair(random: environment.random),
      dataKey: keyStorage.map { _ in AgeIdentity(random: environment.random) })
    try Store.create(in: folder, as: .device, environment) { unfinished in
      try keys.save(inStore: unfinished, using: keyStorage, environment)
      try DeviceIdentity(enrolment: enrolment, keys: keys).writeRecoveryFile(
        inStore: unfinished, environment)
    } fill: { home in
      try DeviceStore(home, dataKey: keys.dataKey).write { db in
        var syncState = SyncState(
          checkpoint: enrolment.invite.checkpoint, role: enrolment.invite.role)
        try db.applyWork(from: invite, to: &syncState)
        try db.save(enrolment)
        try db.save(syncState)
      }
    }
    return try DeviceEngine(folder, keys: keys, environment)
  }

  private func open(invite path: Path, code: InviteCode) throws
    -> ContainerReader
  {
    do {
      let file = try InboundFile(
        path, key: code.key, tools: MediaTools(environment, parity: nil, scratchFolder: path.folder)
      )
      guard file.container.manifest.kind == .invite else {
        throw SatchelError.damaged(tr("It is not an invite."))
      }
      try file.checkWhole()
      return file.container
    } catch let error as SatchelError where error.code == .notForThisDepot {
      throw SatchelError(
        .codeIncorrect, tr("That code does not open it."),
        hint: tr("Check the code, and that this is the invite that it came with."))
    } catch let error as SatchelError where error.code == .fileDamaged {
      if let mistake = MistakenFile(at: path, environment.files), mistake != .invite {
        throw mistake.error
      }
      throw SatchelError(.fileDamaged, error.message, hint: tr("Ask the depot for a new invite."))
    }
  }

}
