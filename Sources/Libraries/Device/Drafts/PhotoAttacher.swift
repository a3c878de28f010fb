import SatchelCore
import SatchelCrypto
import SatchelPlatform
import SatchelStorage

/// Takes files into drafts: it tells their type, shrinks them, and keeps to the limits (D5–D7).
final class PhotoAttacher {
  private struct Prepared: Sendable {
    let new: NewPhoto
    let content: any SharedSource
    let type: MediaType
    var original: Photo.Original?
    var warning: Warning?
  }

  /// A JPEG is shrunk in memory. A larger one is kept as it is.
  static let largestJPEG = 200_000_000

  private(set) var warnings: [Warning] = []
  private let intake: PhotoIntake
  private let batch: any PhotoBatch
  private let db: DeviceWriteTransaction
  private let floor: Int

  init(_ intake: PhotoIntake, _ batch: any PhotoBatch, _ db: DeviceWriteTransaction) throws {
    self.intake = intake
    self.batch = batch
    self.db = db
    floor = try db.syncState().settings.storageFloorBytes
  }

  /// - Parameter uploads: The report's photos that are in no operation, and count toward its cap.
  func attach(
    _ photos: [NewPhoto], to draft: inout Draft, logic: any FormLogic, beside uploads: [Photo] = [],
    isShowingProgress: Bool = false
  ) throws {
    let form = logic.form
    for new in photos { try form.checkLabels(field: new.field, caption: new.caption) }
    try Limit.photosInReport.check(draft.photos.count + photos.count)
    let files = intake.environment.files
    let shrinker = intake.shrinker
    let policy = form.photos
    // One size serves all of a report's photos, so it is the largest that any question wants.
    let edge = policy.keepsOriginals ? nil : max(policy.maxEdge, logic.photoEdge ?? 0)
    var remaining = photos[...]
    var done = 0
    try workInOrder(
      ahead: coreCount, next: { remaining.popFirst() },
      work: { try Self.prepare($0, (edge, policy.quality), shrinker, files) },
      consume: {
        if isShowingProgress {
          try intake.environment.report(
            ProgressEvent(tr("Attaching photos"), done: done, of: photos.count, countsBytes: false))
        }
        try attach($0, into: &draft, policy, beside: uploads)
        done += 1
      })
  }

  private static func prepare(
    _ new: NewPhoto, _ wanted: (edge: Int?, quality: Int), _ shrinker: (any PhotoShrinker)?,
    _ files: any FileSystem
  ) throws -> Prepared {
    let file = try new.content ?? files.open(new.path)
    return try locatingErrors(in: "\(new.path)") {
      guard file.size > 0 else {
        throw SatchelError(
          .photoUnreadable, tr("It is empty, so it was not attached."),
          hint: tr("Take the photo again."))
      }
      try Limit.photoBytes.check(file.size)
      let type = try MediaType.of(file)
      guard type == .jpeg, let shrinker, file.size <= largestJPEG else {
        let isWhole =
          try !type.belies(new.path.fileExtension) && shrinker?.isWhole(file, of: type) != false
        return Prepared(
          new: new, content: file, type: type,
          warning: isWhole ? nil : warning(on: new, tr("is cut off or damaged")))
      }
      let bytes = try file.allBytes()
      switch try shrinker.shrink(
        bytes, maxEdge: wanted.edge, quality: wanted.quality)
      {
      case .notNeeded: return Prepared(new: new, content: MemorySource(bytes), type: type)
      case .reduced(let copy):
        return Prepared(
          new: new, content: MemorySource(copy), type: type,
          original: Photo.Original(sha256: Digest(of: bytes), size: bytes.count))
      case .faulty(let reason):
        return Prepared(
          new: new, content: MemorySource(bytes), type: type, warning: warning(on: new, reason))
      }
    }
  }

  private static func warning(on new: NewPhoto, _ damage: String) -> Warning {
    Warning(
      .photoKeptAsIs,
      tr("\(new.path) \(damage). It is attached as it is; take it again if you can."))
  }

  private func attach(
    _ prepared: Prepared, into draft: inout Draft, _ policy: PhotoPolicy, beside uploads: [Photo]
  ) throws {
    let new = prepared.new
    let size = prepared.content.size
    let free = try intake.disk.freeBytes()
    guard free - size >= floor else {
      throw SatchelError(
        .storageLow,
        tr(
          "\(new.path) was not attached: the disk has \(free.asByteSize) free, and Satchel keeps \(floor.asByteSize) for reports. The report can be completed without it."
        ),
        remedy: .removeConfirmedReports
      )
    }
    func refuseIfOverCap(beside others: [Photo]) throws {
      try policy.refuseIfOverCap("\(new.path)", size: size, beside: others + uploads)
    }
    try refuseIfOverCap(beside: draft.photos.filter { $0.name != new.path.name })
    let hash = try batch.stage(prepared.content)
    let photo = Photo(
      sha256: hash, size: size, mediaType: prepared.type.name, name: new.path.name,
      field: new.field, caption: new.caption, original: prepared.original)
    // Attaching the same file again changes its caption, or mends its copy, and adds nothing.
    if let index = draft.photos.firstIndex(where: {
      ($0.sha256, $0.name, $0.field) == (hash, photo.name, photo.field)
    }) {
      draft.photos[index].caption = photo.caption ?? draft.photos[index].caption
    } else {
      try refuseIfOverCap(beside: draft.photos)
      draft.photos.append(photo)
    }
    try db.savePhoto(hash, size: size).forEach(db.refresh)
    if let warning = prepared.warning { warnings.append(warning) }
  }
}
