import SatchelCore
import SatchelCrypto
import SatchelFormat

struct EnrolledDevice: Sendable {
  let id: PartyID
  let account: String
  let signingKey: PublicKey
  /// As text, since reading it costs a scalar multiplication and only receipts need it. A refill does not
  /// have it, and so it is nil until the device's next bundle.
  var recipient: String?
  let enrolledEntry: Int
  var revokedEntry: Int?
  var contact = DeviceContact()

  /// What an app with no keys calls it. Its signing key is then the depot's, and it gets no receipts.
  var keylessName: String?

  var isRevoked: Bool { revokedEntry != nil }
  var isKeyless: Bool { keylessName != nil }

  /// Whether it last ran a release that refuses this depot's receipts.
  var needsUpdate: Bool { !isRevoked && contact.reads < FileKind.receipt.format }

  enum KeyStanding {
    case level
    /// It follows once it has a receipt.
    case behind
    /// It has pinned a sheet that does not lead to the depot's.
    case stranded
  }

  /// As of its latest bundle.
  func keyStanding(among changes: [KeyChange]) -> KeyStanding {
    guard !isKeyless, let newest = changes.last else { return .level }
    guard let hash = contact.keyChange else {
      return changes[0].signingKey == newest.signingKey ? .level : .behind
    }
    guard let index = changes.firstIndex(where: { Digest(of: $0.text) == hash }),
      changes[(index + 1)...].allSatisfy(\.isVouchedFor)
    else { return .stranded }
    return changes[index].signingKey == newest.signingKey ? .level : .behind
  }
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
