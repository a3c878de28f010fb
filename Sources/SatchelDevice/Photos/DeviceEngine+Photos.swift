import SatchelCore
import SatchelCrypto
import SatchelPlatform

/// What came of attaching photos.
public struct AttachResult: Sendable {
  /// All the draft's photos, old and new.
  public let photos: [Photo]
  /// Each JPEG that is faulty, and was attached as it is.
  public let warnings: [Warning]
}

extension DeviceEngine {
  /// Attaches all of the files or none.
  package func attach(_ new: [NewPhoto], to id: ReportID) throws -> AttachResult {
    var result: (photos: [Photo], warnings: [Warning]) = ([], [])
    try editDraft(of: id) { draft in
      result = try withPhotoIntake { intake in
        try intake.attach(
          new, to: &draft, form: store.catalog().form(withHash: draft.formHash),
          beside: store.uploads(to: stored(id).number), isShowingProgress: true)
        return draft.photos
      }
    }
    return AttachResult(photos: result.photos, warnings: result.warnings)
  }

  package func hasPhoto(_ hash: Digest) throws -> Bool { try store.hasPhoto(hash) }

  package func openPhoto(_ hash: Digest) throws -> any ByteSource { try photos.open(hash) }

  /// Nil if this device does not have it.
  func contents(of photo: Photo) throws -> Bytes? {
    guard try hasPhoto(photo.sha256) else { return nil }
    guard let bytes = try? openPhoto(photo.sha256).allBytes(), Digest(of: bytes) == photo.sha256
    else {
      throw SatchelError(
        .photoUnreadable, "The photo \(photo.name) is missing or has changed on the disk.",
        hint: "Amend the report and attach it again.")
    }
    return bytes
  }

  /// Takes one entry off a draft, and leaves any other of the same file.
  func detach(_ photo: Photo, from id: ReportID) throws {
    try editDraft(of: id) { draft in
      guard draft.photos.contains(photo) else {
        throw SatchelError(
          .notFound, "The draft has no such photo.", hint: "Look at the report again.")
      }
      draft.photos.removeAll { $0 == photo }
    }
    try removeUnusedPhotos()
  }

  /// Takes a photo off a draft, by its name or by the start of its hash.
  package func detach(_ typed: String, from id: ReportID) throws -> [Photo] {
    var removed: [Photo] = []
    try editDraft(of: id) { draft in
      removed = draft.photos.filter { $0.name == Path(typed).name }
      if removed.isEmpty, typed.count >= 4 {
        removed = draft.photos.filter { $0.sha256.description.hasPrefix(typed.lowercased()) }
      }
      let list = (removed.isEmpty ? draft.photos : removed).map {
        "\($0.sha256.short) (\($0.name))"
      }.joined(separator: ", ")
      guard !removed.isEmpty else {
        throw SatchelError(
          .notFound, "The draft has no photo \(typed).",
          hint: list.isEmpty ? "It has no photos." : "It has: \(list).")
      }
      guard Set(removed.map(\.sha256)).count == 1 else {
        throw SatchelError(
          .ambiguousID, "\(typed) fits more than one photo.", hint: "Give its hash: \(list).")
      }
      draft.photos.removeAll(where: removed.contains)
    }
    try removeUnusedPhotos()
    return removed
  }

  /// Lets `body` take photos in, and makes them durable before the caller's transaction commits.
  func withPhotoIntake<Value>(_ body: (PhotoIntake) throws -> Value) throws -> (Value, [Warning]) {
    try photos.withBatch { batch in
      let intake = try PhotoIntake(self, batch)
      let value = try body(intake)
      try batch.commit()
      return (value, intake.warnings)
    }
  }

  /// Returns how many bytes were freed. The records go first, so a crash leaves only stray files.
  @discardableResult
  func removeUnusedPhotos(sweepingStrays: Bool = false) throws -> Int {
    let unused = try store.base.write { try store.forgetUnusedPhotos() }
    // Under the lock, and asking again: another process may just have attached the same photo.
    func remove(_ hash: Digest) throws { if try !store.hasPhoto(hash) { try photos.remove(hash) } }
    try store.base.exclusively {
      try sweepingStrays ? photos.forEachHash(remove) : unused.map(\.hash).forEach(remove)
    }
    return unused.reduce(0) { $0 + $1.size }
  }
}
