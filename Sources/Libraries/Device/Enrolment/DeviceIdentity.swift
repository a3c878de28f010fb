import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelPlatform
import SatchelStorage

/// Who the device is, with the keys by which it signs and decrypts.
///
/// Its enrolment is as it was read. Whatever depends on the depot's keys asks `refreshed` first.
struct DeviceIdentity: Sendable {
  let enrolment: Enrolment
  let keys: DeviceKeys

  var signingKey: PublicKey { keys.pair.signing.publicKey }
  var id: PartyID { signingKey.partyID }

  func refreshed(_ db: DeviceReadTransaction) throws -> DeviceIdentity {
    DeviceIdentity(enrolment: try db.enrolment(), keys: keys)
  }

  func header(exportNumber: Int, checkpoint: SignedCheckpoint, _ environment: Environment)
    -> BundleHeader
  {
    var header = BundleHeader(
      depotID: enrolment.depotID, sender: signingKey, account: enrolment.account,
      token: enrolment.invite.token,
      recipient: keys.pair.identity.recipient, exportNumber: exportNumber, checkpoint: checkpoint,
      appVersion: environment.appVersion.description, deviceTime: environment.now())
    header.hasReadWholeInvite = enrolment.hasReadWholeInvite
    header.isLocked = keys.dataKey != nil
    header.keyChanges = enrolment.depot.changes
    return header
  }

  /// It lets the depot read this store's work, and gives it no way to sign any.
  func writeRecoveryFile(inStore folder: Path, _ environment: Environment) throws {
    let header = header(exportNumber: 0, checkpoint: enrolment.invite.checkpoint, environment)
    let manifest = header.manifest(
      kind: .recovery, adding: .record(["dataKey": keys.dataKey?.file.text.trimmed]))
    let container = try container(manifest, members: [])
    try environment.writeWhole(RescuedWork.recoveryFile(inStore: folder), replacing: true) {
      try container.write(random: environment.random, to: $0)
    }
  }

  /// A container that this device signs, and that only its depot can open.
  func container(_ manifest: Manifest, members: [OutboundMember], note: AgeNote? = nil) throws
    -> ContainerWriter
  {
    try ContainerWriter(
      manifest, members: members, signedBy: keys.pair.signing,
      for: enrolment.lock, note: note)
  }
}
