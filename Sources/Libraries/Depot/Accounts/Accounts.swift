import SatchelCore
import SatchelPlatform

/// Lists accounts, and takes their access away.
package struct Accounts {
  package struct Revocation {
    package let devices: [PartyID]
    /// Nil if only one device was revoked.
    package let account: String?
    package let nextStep: Remedy?
    /// Those that the account still has, which someone else should get.
    package var openAssignments = 0
  }

  let store: DepotStore
  let environment: Environment

  package static var backupWarning: Warning {
    Warning(
      .notBackedUp, tr("No backup has the latest revocation, so a restore would undo it."),
      remedy: .backUp)
  }

  package func all() throws -> [Account] { try store.read { try $0.accounts() } }

  /// Revokes the account with that name and all its devices, or else the one device that is meant.
  package func revoke(_ typed: String) throws -> Revocation {
    try store.write { db in
      let ledger = try Ledger(db, environment)
      if let account = try AccountBook(db)[typed] { return try revoke(account, db, ledger) }
      let device = try DeviceLookup(db: db).device(matching: typed)
      try Enroller(db: db, ledger: ledger).revoke(device)
      let summary = try DeviceSummary(
        device, try db.settings(), now: ledger.time, db)
      return Revocation(devices: [device.id], account: nil, nextStep: summary.stepAfterRevoking)
    }
  }

  func revoke(account typed: String) throws {
    _ = try store.write { db in
      try revoke(AccountBook(db).existing(typed), db, Ledger(db, environment))
    }
  }

  private func revoke(_ account: Account, _ db: DepotWriteTransaction, _ ledger: Ledger) throws
    -> Revocation
  {
    var revoked = account
    revoked.isRevoked = true
    try AccountEditor(db, ledger).save(revoked)
    let devices = try db.devices(of: account.name)
    for device in devices { try Enroller(db: db, ledger: ledger).revoke(device) }
    return Revocation(
      devices: devices.map(\.id), account: account.name, nextStep: nil,
      openAssignments: try db.openAssignmentCount(of: account.name))
  }
}
