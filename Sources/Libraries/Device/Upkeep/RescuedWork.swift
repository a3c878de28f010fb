import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelPlatform
import SatchelStorage

/// The signed work in a dead or locked device's folder, read with no passphrase. The folder is
/// never changed.
package final class RescuedWork: Delivery {
  package let header: BundleHeader
  package let id: Digest
  package let file: InboundFile? = nil
  /// What could not be read, and what a person must do by hand.
  package private(set) var warnings: [Warning] = []
  private let store: DeviceStore
  private let photos: any PhotoStorage
  private let environment: Environment
  private var reports: ArraySlice<Int>

  package static func recoveryFile(inStore folder: Path) -> Path { folder / "device.recovery" }

  /// - Parameters:
  ///   - recovery: The folder's recovery file, which the depot has opened.
  ///   - scratch: An empty folder for a copy of the database, since SQLite writes even to read.
  package init(
    store folder: Path, recovery: ContainerReader, scratch: Path, _ environment: Environment
  ) throws {
    let name = Store.Kind.device.databaseName
    for file in [name, name + "-wal"] where environment.files.exists(folder / file) {
      try environment.files.write(scratch / file, isPrivate: true) {
        try environment.files.open(folder / file).stream(to: $0)
      }
    }
    let dataKey = (try recovery.manifest.fields.optional("dataKey") as String?).flatMap {
      AgeIdentity(file: Bytes($0))
    }
    var forCopy = environment
    forCopy.reserveBytes = 0
    store = DeviceStore(try Store(opening: scratch, as: .device, forCopy), dataKey: dataKey)
    // It may have died while it was being locked.
    if dataKey != nil { try store.write { try $0.sealRecordsIfOpen() } }
    photos = PhotoFolder(ofStoreIn: folder, dataKey: dataKey, environment)
    var header = try BundleHeader(recovery.manifest)
    header.checkpoint = try store.read { try $0.syncState().checkpoint }
    self.header = header
    id = recovery.id
    self.environment = environment
    reports = try store.read { try $0.reportNumbers() }[...]
  }

  package var isPartial: Bool { false }

  package func photoHashes() throws -> [Digest] {
    try store.read { try $0.photos(onlyOfOperations: true) }.map(\.hash)
  }

  package func readPhotos(
    except skipped: Set<Digest>, consume: @Sendable (Digest, any ByteSource) throws -> Digest,
    delivered: (Digest, Int) -> Void
  ) throws {
    let photos = photos
    let list = try store.read { try $0.photos(onlyOfOperations: true) }.filter {
      !skipped.contains($0.hash)
    }
    var done = 0
    try workInOrder(on: list) { photo -> (StoredPhoto, fault: String?) in
      // Checked first, so that a failure of the device's disk is not taken for one of the depot's.
      if let fault = photos.condition(of: photo.hash).fault { return (photo, fault) }
      return (
        photo,
        try consume(photo.hash, photos.open(photo.hash)) == photo.hash
          ? nil : tr("its file changed")
      )
    } consume: { photo, fault in
      done += 1
      try environment.report(
        ProgressEvent(tr("Rescuing photos"), done: done, of: list.count, countsBytes: false))
      guard let fault else { return delivered(photo.hash, photo.size) }
      warnings.append(
        Warning(.photoUnreadable, tr("The photo \(photo.hash) could not be rescued: \(fault).")))
    }
  }

  package func erasureNotices() throws -> [SignedLine] {
    try store.read { try $0.erasureNotices() }.map(\.signed)
  }

  /// One report at a time.
  package func nextPage() throws -> [SignedLine]? {
    guard let number = reports.popFirst() else { return nil }
    return try store.read { db in
      let operations = try db.report(number: number).map(db.history)?.inSendingOrder ?? []
      return try operations.compactMap { operation in
        do { return try db.signedLine(of: operation) } catch let error as SatchelError {
          warnings.append(Warning(error.code, error.message))
          return nil
        }
      }
    }
  }

  /// Writes each draft as a folder with its answers and photos, and returns how many there are.
  /// Drafts are not signed, so they cannot be imported: a person enters them again.
  package func saveDrafts(to destination: Path?, except isErased: (ReportID) throws -> Bool) throws
    -> Int
  {
    let drafts = try store.read { try $0.summaries(in: .draft) }.filter { try !isErased($0.id) }
    let unfinished = try store.read { try $0.unfinishedSubmissions() }.filter {
      try !isErased($0.reportID)
    }
    if !unfinished.isEmpty {
      warnings.append(Self.warning(onUnfinished: unfinished.count, savedIn: destination))
    }
    guard let destination else { return drafts.count }
    try environment.files.makeFolders(destination, isPrivate: true)
    try environment.staging(in: destination) { staging in
      try store.read { db in
        var rescue = DraftRescue(db: db, photos: photos, staging: staging, environment)
        for summary in drafts {
          guard let report = try db.report(summary.id) else { continue }
          try rescue.save(report, in: destination / report.id.description)
        }
        for record in unfinished {
          try rescue.save(record, in: destination / "instances" / record.submission.sha256.short)
        }
        warnings += rescue.warnings
      }
    }
    return drafts.count
  }

  /// Only a device can sign for a phone.
  private static func warning(onUnfinished count: Int, savedIn folder: Path?) -> Warning {
    Warning(
      .wrongState, tr("It also holds \(count, "unfinished submission") from phones."),
      remedy: folder.map { .collectRescued(path: "\($0)") } ?? .saveRescuedDrafts)
  }
}
