import SatchelCore
import SatchelFormat
import SatchelPlatform
import SatchelStorage

/// Writes to a stick all that an archive has not confirmed (H1 to H3).
package struct Shipper {
  let store: DepotStore
  let identity: DepotIdentity
  let photos: any PhotoStorage
  let tools: MediaTools
  let locks: StoreLocks

  package func archives() throws -> [ArchiveConfirmation] {
    try store.read { db in
      let length = try db.ledgerLength()
      return try db.archives().map { ArchiveConfirmation($0, ledgerLength: length) }
    }
  }

  package func ship(
    to medium: Path, for keys: ArchiveKeys, options: ExportOptions = ExportOptions()
  )
    throws -> ShippingResult
  {
    // The lock keeps erasures from taking photos away meanwhile.
    try locks.transferring {
      let outbox = try Outbox(on: medium, tools: tools)
      let (archive, warnings) = try remember(keys)
      var result = try ShippingRun(
        store: store, identity: identity, photos: photos, tools: tools, to: archive, outbox: outbox,
        options: options
      ).run()
      result.warnings = warnings + result.warnings + outbox.close()
      return result
    }
  }

  private func remember(_ keys: ArchiveKeys) throws -> (KnownArchive, [Warning]) {
    try store.write { db in
      let known = try db.archives()
      let earlier = known.first { $0.keys.id == keys.id }
      let archive = KnownArchive(keys: keys, state: earlier?.state ?? KnownArchive.State())
      try db.save(archive)
      guard earlier == nil, let other = known.last else {
        return (archive, [archive.forkWarning].compactMap { $0 })
      }
      let problem = tr(
        "These are not the keys of \(other.keys.name), to which this depot has shipped before. Whoever has their secret can read every report."
      )
      let advice = tr(
        "Before the stick leaves, check with the head office that its fingerprint is \(keys.signingKey.fingerprint)."
      )
      return (archive, [Warning(.otherArchive, problem, remedy: .advice(advice))])
    }
  }
}
