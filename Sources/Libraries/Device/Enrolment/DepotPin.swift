import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelPlatform

/// Keeps track of which keys speak for the device's depot.
package struct DepotPin {
  let store: DeviceStore
  let identity: DeviceIdentity
  let folder: Path
  let environment: Environment

  package func keys() throws -> DepotKeys { try store.read { try $0.enrolment().depot } }

  /// Takes any change that the pinned sheet has signed, and fails unless the file's signer then
  /// speaks for the depot (K2).
  func follow(_ told: DepotKeys) throws {
    var enrolment = try store.read { try $0.enrolment() }
    guard let followed = enrolment.depot.following(told) else {
      throw enrolment.depot.formerKeys.contains(told.signingKey) ? Self.replaced : Self.unvouched
    }
    guard followed != enrolment.depot else { return }
    enrolment.depot = followed
    try writeRecoveryFile(for: enrolment)
    try store.write { try $0.update(enrolment) }
  }

  /// Pins the depot's keys and sheet anew. All that was made or signed here stays, and all that
  /// was heard is forgotten, since it may have come from a thief (K6).
  package func rejoin(invite path: Path, code: InviteCode) throws {
    let invite = try OpenedInvite(at: path, code: code, environment)
    try store.transferring {
      let present = try store.read { try $0.enrolment() }
      var enrolment = invite.enrolment
      try locatingErrors(in: "\(path)") { try check(enrolment, succeeds: present) }
      let told = enrolment.depot
      enrolment.depot = DepotKeys(told.signingKey, changes: told.changes, after: present.depot.all)
      try writeRecoveryFile(for: enrolment)
      try store.write { db in
        try db.forgetVerdictsAndNews()
        try db.doubtErasures()
        try db.unlistForms()
        try db.save(team: nil)
        try invite.begin(in: db)
        try db.reportNumbers().forEach(db.refresh)
        try db.update(enrolment)
      }
    }
  }

  private func check(_ new: Enrolment, succeeds present: Enrolment) throws {
    guard new.depotID == present.depotID, new.account.isSameAccount(as: present.account) else {
      throw SatchelError.invalid(
        tr("It is an invite to another depot or account. Nothing was changed."),
        hint: tr("Ask \(present.invite.depotName) for an invite for \(present.account)."))
    }
    guard !present.depot.formerKeys.contains(new.depot.signingKey) else { throw Self.replaced }
  }

  /// It comes before the commit, so that no store follows new keys while the old ones can rescue it.
  private func writeRecoveryFile(for enrolment: Enrolment) throws {
    try DeviceIdentity(enrolment: enrolment, keys: identity.keys).writeRecoveryFile(
      inStore: folder, environment)
  }

  private static var replaced: SatchelError {
    SatchelError(
      .keysReplaced, tr("It is signed with keys that the depot has replaced, so it was not used."),
      hint: tr("It is an old one, or a thief's. If more come, tell the office."))
  }

  private static var unvouched: SatchelError {
    SatchelError(
      .signatureInvalid,
      tr(
        "It is signed with new keys that the depot's recovery sheet has not named, so it was not used."
      ),
      remedy: .rejoin)
  }
}
