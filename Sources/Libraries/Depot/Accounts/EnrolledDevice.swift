import SatchelCore
import SatchelCrypto
import SatchelFormat

struct EnrolledDevice: Sendable {
  let id: PartyID
  let account: String
  let signingKey: PublicKey
  /// As text, since reading it costs a scalar multiplication and only receipts need it.
  let recipient: String?
  let enrolledEntry: Int
  var revokedEntry: Int?
  var contact = DeviceContact()

  /// What an app with no keys calls it. Its signing key is then the depot's, and it gets no receipts.
  var keylessName: String?

  var isRevoked: Bool { revokedEntry != nil }
  var isKeyless: Bool { keylessName != nil }

  /// Whether it last ran a release that refuses this depot's receipts.
  var needsUpdate: Bool { !isRevoked && contact.reads < FileKind.receipt.format }
}

extension Warning {
  /// Names those of the devices that cannot read this depot's receipts. Nil if all can.
  init?(onThoseNeedingUpdate devices: [EnrolledDevice]) {
    let names = devices.filter(\.needsUpdate).map { "\($0.account) (\($0.id.short))" }
    guard !names.isEmpty else { return nil }
    let list = names.joined(separator: ", ").abridged(to: 2000)
    self.init(
      .needsUpdate,
      tr("These devices run an older Satchel, and cannot read this depot's receipts: \(list)."),
      remedy: .advice(
        tr(
          "Send them the kit. Their work still arrives by stick, but they hear nothing back until they are updated."
        )))
  }
}
