import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelPlatform
import SatchelStorage

extension DeviceEngine {
  /// Makes a store from an invite. The device works at once; the depot learns of it with its first
  /// bundle.
  ///
  /// - Parameter keyStorage: Locks the store. Without it, the keys lie in the folder as they are.
  package static func enrol(
    in folder: Path, invite path: Path, code: InviteCode, keyStorage: (any KeyStorage)? = nil,
    environment: Environment = Environment()
  ) throws -> DeviceEngine {
    let invite = try locatingErrors(in: "\(path)") {
      try open(invite: path, code: code, environment)
    }
    let enrolment = Enrolment(
      invite: try InviteHeader(json: invite.manifest.fields), depotKey: invite.manifest.sender)
    guard enrolment.depotID == invite.manifest.depotID,
      enrolment.invite.checkpoint.isSigned(by: enrolment.depotKey)
    else {
      throw SatchelError.altered("Its checkpoint is not signed by its depot.").located(
        in: "\(path)")
    }
    let keys = DeviceKeys(
      pair: KeyPair(random: environment.random),
      dataKey: keyStorage.map { _ in AgeIdentity(random: environment.random) })
    try Store.create(in: folder, as: .device, environment) { unfinished in
      try keys.save(inStore: unfinished, using: keyStorage, environment)
      try writeRecoveryFile(inStore: unfinished, enrolment, keys, environment)
    } fill: { base in
      let store = DeviceStore(base, dataKey: keys.dataKey)
      try base.write {
        var standing = Standing(
          checkpoint: enrolment.invite.checkpoint, role: enrolment.invite.role)
        try store.applyWork(from: invite, to: &standing)
        try store.save(enrolment)
        try store.save(standing)
      }
    }
    return try DeviceEngine(folder, keys: keys, environment)
  }

  private static func open(invite path: Path, code: InviteCode, _ environment: Environment) throws
    -> ContainerReader
  {
    do {
      let file = try InboundFile(
        path, key: code.key, tools: MediaTools(environment, parity: nil, scratchFolder: path.folder)
      )
      guard file.container.manifest.kind == .invite else {
        throw SatchelError.damaged("It is not an invite.")
      }
      try file.checkWhole()
      return file.container
    } catch let error as SatchelError where error.code == .notForThisDepot {
      throw SatchelError(
        .codeIncorrect, "That code does not open it.",
        hint: "Check the code, and that this is the invite that it came with.")
    } catch let error as SatchelError where error.code == .fileDamaged {
      if let mistake = MistakenFile(at: path, environment.files), mistake != .invite {
        throw mistake.error
      }
      throw SatchelError(.fileDamaged, error.message, hint: "Ask the depot for a new invite.")
    }
  }

  /// It lets the depot read this store's work, and gives it no way to sign any.
  private static func writeRecoveryFile(
    inStore folder: Path, _ enrolment: Enrolment, _ keys: DeviceKeys, _ environment: Environment
  ) throws {
    let header = header(
      enrolment, keys, exportNumber: 0, checkpoint: enrolment.invite.checkpoint, environment)
    let manifest = header.manifest(
      kind: .recovery, adding: .record(["dataKey": keys.dataKey?.file.text.trimmed]))
    let container = try ContainerWriter(
      manifest, members: [], signedBy: keys.pair.signing,
      for: .recipient(enrolment.invite.depotRecipient))
    try environment.writeWhole(RescuedWork.recoveryFile(inStore: folder)) {
      try container.write(random: environment.random, to: $0)
    }
  }

  static func header(
    _ enrolment: Enrolment, _ keys: DeviceKeys, exportNumber: Int, checkpoint: SignedCheckpoint,
    _ environment: Environment
  ) -> BundleHeader {
    BundleHeader(
      depotID: enrolment.depotID, sender: keys.pair.signing.publicKey, account: enrolment.account,
      token: enrolment.invite.token,
      recipient: keys.pair.identity.recipient, exportNumber: exportNumber, checkpoint: checkpoint,
      appVersion: environment.appVersion.description, deviceTime: environment.now())
  }
}
