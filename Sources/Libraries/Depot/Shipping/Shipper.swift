import SatchelCore
import SatchelCrypto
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

  /// - Parameter fingerprint: As a person typed it. Keys that the depot has not met need it.
  package func ship(
    to medium: Path, for keys: ArchiveKeys, vouchedBy fingerprint: String? = nil,
    options: ExportOptions = ExportOptions()
  )
    throws -> ShippingResult
  {
    // The lock keeps erasures from taking photos away meanwhile.
    try locks.transferring {
      let archive = try remember(keys, vouchedBy: fingerprint)
      let outbox = try Outbox(on: medium, tools: tools)
      var result = try ShippingRun(
        store: store, identity: identity, photos: photos, tools: tools, to: archive, outbox: outbox,
        options: options
      ).run()
      result.warnings = [archive.forkWarning].compactMap { $0 } + result.warnings + outbox.close()
      return result
    }
  }

  /// Nothing more is shipped to it, and devices no longer count on what it holds.
  ///
  /// - Parameter typed: Its fingerprint, or its name if no other has that.
  package func forget(_ typed: String) throws -> ArchiveKeys {
    try locks.transferring {
      try store.write { db in
        let known = try db.archives().map(\.keys)
        let meant = known.filter {
          $0.signingKey.fingerprint == Fingerprint.text(typed: typed)
            || $0.name.folded == typed.folded
        }
        guard meant.count == 1 else {
          throw SatchelError(
            .notFound, tr("That is not exactly one of this depot's head offices."),
            hint: tr("Give its fingerprint."),
            faults: known.map { FieldFault($0.name, $0.signingKey.fingerprint) })
        }
        try db.forget(archive: meant[0].id)
        return meant[0]
      }
    }
  }

  /// No error shows the file's own fingerprint, which a person would then copy.
  private func remember(_ keys: ArchiveKeys, vouchedBy fingerprint: String?) throws -> KnownArchive
  {
    if let fingerprint, Fingerprint.text(typed: fingerprint) != keys.signingKey.fingerprint {
      throw SatchelError(
        .otherArchive, tr("These keys do not have that fingerprint, so nothing was shipped."),
        hint: tr(
          "Check what you typed. If it is right, somebody has replaced the file on the stick."))
    }
    return try store.write { db in
      let earlier = try db.archives().first { $0.keys.signingKey == keys.signingKey }
      guard earlier != nil || fingerprint != nil else {
        throw SatchelError(
          .otherArchive,
          tr(
            "This depot has not met these keys, so nothing was shipped. Whoever made them could read every report."
          ),
          remedy: .giveArchiveFingerprint)
      }
      let archive = KnownArchive(keys: keys, state: earlier?.state ?? KnownArchive.State())
      try db.save(archive)
      return archive
    }
  }
}
