import SatchelCore
import SatchelCrypto

/// Enrols and revokes devices within one transaction, each with its entry in the ledger.
struct Enroller {
  let db: DepotWriteTransaction
  let ledger: Ledger

  /// Makes the account too, if it is new.
  func enrol(_ key: PublicKey, recipient: String?, for typedAccount: String) throws {
    let account = try AccountEditor(db, ledger).ensure(Invitee(account: typedAccount))
    _ = try enrol(
      EnrolledDevice(
        id: key.partyID, account: account.name, signingKey: key, recipient: recipient,
        enrolledEntry: ledger.length))
  }

  /// An app with no keys is enrolled with the depot's key, since the depot signs for it.
  func enrol(keyless name: String, for account: String, depotKey: PublicKey) throws
    -> EnrolledDevice
  {
    try enrol(
      EnrolledDevice(
        id: PartyID(keyless: name, of: account), account: account, signingKey: depotKey,
        recipient: nil,
        enrolledEntry: ledger.length, keylessName: name))
  }

  @discardableResult
  func revoke(_ device: EnrolledDevice) throws -> EnrolledDevice {
    guard !device.isRevoked else { return device }
    var revoked = device
    revoked.revokedEntry = try ledger.append(.revocation(device.id))
    try db.save(revoked)
    return revoked
  }

  private func enrol(_ device: EnrolledDevice) throws -> EnrolledDevice {
    try ledger.append(.enrolment(device.id, account: device.account, signingKey: device.signingKey))
    try db.save(device)
    return try db.account(device.account)?.isRevoked == true ? revoke(device) : device
  }
}
