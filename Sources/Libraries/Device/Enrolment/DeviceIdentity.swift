import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelPlatform

/// Who the device is, with the keys by which it signs and decrypts.
struct DeviceIdentity: Sendable {
  let enrolment: Enrolment
  let keys: DeviceKeys

  var signingKey: PublicKey { keys.pair.signing.publicKey }
  var id: PartyID { signingKey.partyID }

  func header(exportNumber: Int, checkpoint: SignedCheckpoint, _ environment: Environment)
    -> BundleHeader
  {
    var header = BundleHeader(
      depotID: enrolment.depotID, sender: signingKey, account: enrolment.account,
      token: enrolment.invite.token,
      recipient: keys.pair.identity.recipient, exportNumber: exportNumber, checkpoint: checkpoint,
      appVersion: environment.appVersion.description, deviceTime: environment.now())
    header.hasReadWholeInvite = enrolment.hasReadWholeInvite
    return header
  }

  /// A container that this device signs, and that only its depot can open.
  func container(_ manifest: Manifest, members: [OutboundMember], note: AgeNote? = nil) throws
    -> ContainerWriter
  {
    try ContainerWriter(
      manifest, members: members, signedBy: keys.pair.signing,
      for: .recipient(enrolment.invite.depotRecipient), note: note)
  }
}
