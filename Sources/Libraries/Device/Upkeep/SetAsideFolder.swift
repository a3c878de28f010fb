import SatchelCore
import SatchelFormat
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

  /// Removes what can be told to be of erased reports. An operation's file is known by its content.
  func remove(after notices: [ErasureNotice], _ db: DeviceReadTransaction) throws {
    let files = environment.files
    guard files.isFolder(folder) else { return }
    let unused = try notices.flatMap(\.photos).filter { try !db.hasPhoto($0) }
    let names = Set(notices.map { "draft-\($0.reportID)" } + unused.map { "photo-\($0)" })
    try files.removeDurably(
      files.list(folder).filter { file in
        guard OperationID(file.name) != nil else { return names.contains(file.name) }
        let text = (try? db.sealer.unseal(files.read(file)))?.text ?? ""
        return notices.contains { text.contains($0.reportID.description) }
      })
  }
}
