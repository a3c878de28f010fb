import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelPlatform

/// An invite that its code has opened. The code is what vouches for the depot's keys.
struct OpenedInvite {
  let container: ContainerReader
  let enrolment: Enrolment

  init(at path: Path, code: InviteCode, _ environment: Environment) throws {
    (container, enrolment) = try locatingErrors(in: "\(path)") {
      let container = try Self.open(path, code: code, environment)
      let header = try InviteHeader(json: container.manifest.fields)
      guard let depot = DepotKeys(toldIn: container.manifest),
        header.checkpoint.depotID == depot.id, header.checkpoint.isSigned(by: depot.signingKey)
      else { throw SatchelError.altered(tr("Its checkpoint is not signed by its depot.")) }
      return (container, Enrolment(invite: header, depot: depot))
    }
  }

  /// Takes its forms and assignments, and goes on from its checkpoint.
  func begin(in db: DeviceWriteTransaction) throws {
    var state = SyncState(checkpoint: enrolment.invite.checkpoint, role: enrolment.invite.role)
    try db.applyWork(from: container, to: &state)
    try db.save(state)
  }

  private static func open(_ path: Path, code: InviteCode, _ environment: Environment) throws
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
