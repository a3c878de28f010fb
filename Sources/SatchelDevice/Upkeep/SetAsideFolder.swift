import SatchelCore
import SatchelPlatform
import SatchelStorage

/// Keeps damaged bytes as they were stored, since a person may still get something out of them.
struct SetAsideFolder {
  private let folder: Path
  private let photos: PhotoFolder
  private let environment: Environment

  init(inStore store: Path, photos: PhotoFolder, _ environment: Environment) {
    folder = store / "set-aside"
    self.photos = photos
    self.environment = environment
  }

  /// Keeps a damaged draft's bytes, and its photos.
  func keepDraft(of report: StoredReport, _ db: DeviceReadTransaction) throws {
    guard let sealed = try db.sealedDraft(of: report.number) else { return }
    try keep(MemorySource(sealed), as: "draft-\(report.id)")
    for hash in try db.draftPhotos(of: report.number)
    where environment.files.exists(photos.path(of: hash)) {
      try keep(environment.files.open(photos.path(of: hash)), as: "photo-\(hash)")
    }
  }

  func keep(_ content: any ByteSource, as name: String) throws {
    try environment.files.makeFolders(folder, isPrivate: true)
    try environment.writeWhole(folder / name, replacing: true) { try content.stream(to: $0) }
  }
}
