import SatchelCore
import SatchelFormat
import SatchelPlatform
import SatchelStorage

/// Signs a load, encrypts it to its archive, and puts it on a stick.
struct ShipmentWriter {
  let store: DepotStore
  let identity: DepotIdentity
  let photos: any PhotoStorage
  let environment: Environment
  let archive: KnownArchive
  let ledgerLength: Int
  let keys: DepotKeys
  let refilled: [Checkpoint]

  /// A photo that cannot be read is taken out of the load, and blocks nothing else.
  func write(_ load: ShipmentLoad, to outbox: Outbox, parityPercent: Int, warn: (Warning) -> Void)
    throws -> WrittenFile
  {
    let pages = try load.pages.finish()
    let written = WrittenShipment(
      positions: load.positions, firstEntry: load.start.length, ledgerLength: ledgerLength,
      heard: archive.state.heard)
    while true {
      let container = try ContainerWriter(
        manifest(of: load), members: pages + load.files.map(\.member),
        signedBy: identity.keys.signing, for: .recipient(archive.keys.recipient))
      do {
        return try outbox.publish(container, parityPercent: parityPercent, warn: warn) { file in
          let name = Medium.name(of: .shipment, sha256: file.sha256)
          try store.write { try $0.record(written, named: name, to: archive.keys.id) }
        }
      } catch let failure as UnreadableMember {
        try dropUnreadablePhotos(from: load, failure, warn: warn)
      }
    }
  }

  private func manifest(of load: ShipmentLoad) -> Manifest {
    var header = ShipmentHeader(
      recipient: identity.keys.identity.recipient, start: load.start,
      checkpoint: identity.sign(load.end.checkpoint), ledgerLength: ledgerLength,
      heard: archive.state.heard)
    header.refilled = refilled
    return Manifest(
      kind: .shipment, from: keys,
      addressee: archive.keys.id.description, fields: header.json)
  }

  /// All are checked now, so that the file is not begun again for each bad one.
  private func dropUnreadablePhotos(
    from load: ShipmentLoad, _ failure: UnreadableMember, warn: (Warning) -> Void
  ) throws {
    var faulty = Set<Digest>()
    try photos.forEachCondition(
      of: load.files.filter(\.isPhoto).map(\.hash), reporting: tr("Checking photos"),
      environment
    ) { hash, condition in
      guard condition != .whole || ShipmentHeader.memberName(ofFile: hash) == failure.name else {
        return
      }
      faulty.insert(hash)
      let problem = tr("The photo \(hash.short) is damaged at the depot, and was left behind.")
      warn(Warning(.storeDamaged, problem, remedy: .checkDepotForPhotos))
    }
    guard !faulty.isEmpty else { throw SatchelError.storeDamaged(failure.name) }
    load.files.removeAll { faulty.contains($0.hash) }
  }
}
