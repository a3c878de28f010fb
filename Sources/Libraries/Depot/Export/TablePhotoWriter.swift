import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelPlatform
import SatchelStorage

/// Writes the photos that a table's rows point to, in a folder for each report.
struct TablePhotoWriter {
  struct Outcome {
    var count = 0
    /// Those that are not whole in the store. The table must not point to them.
    var damaged = Set<Digest>()
    var warnings: [Warning] = []
  }

  /// They are made durable this many at a time, since flushing each is several times slower.
  private static let photosInBatch = 2000

  /// Whether a file that is not the photo of its name may be replaced.
  let mayReplace: Bool
  let environment: Environment

  private var files: any FileSystem { environment.files }

  /// One that an earlier export wrote is left as it is.
  func write(_ rows: TableSource, to folder: Path) throws -> Outcome {
    try files.makeFolders(folder)
    return try environment.staging(in: folder) { staging in
      var outcome = Outcome()
      var moves: [(from: Path, to: Path)] = []
      try rows.forEachRow { row in
        for file in row.files {
          guard let name = file.path else { continue }
          let (photo, path) = (file.photo, folder / name)
          if (try? Digest(reading: files.open(path))) == photo.sha256 {
            outcome.count += 1
          } else if !mayReplace, files.exists(path) {
            throw WrittenTables.wouldDestroy([path])
          } else if let photos = rows.storages[row.depot],
            let staged = try stage(photo.sha256, from: photos, in: staging)
          {
            moves.append((staged, path))
            outcome.count += 1
          } else {
            outcome.damaged.insert(photo.sha256)
            outcome.warnings.append(.damaged(photo, of: row.id))
          }
        }
        guard moves.count >= Self.photosInBatch else { return }
        try publish(moves, in: folder)
        moves = []
      }
      try publish(moves, in: folder)
      return outcome
    }
  }

  /// Nil if the store's copy is not whole.
  private func stage(_ hash: Digest, from photos: any PhotoStorage, in staging: Staging) throws
    -> Path?
  {
    let path = try staging.newPath()
    let isWhole = try photos.copy(hash) { content in
      try files.write(path) { try Digest(reading: content, copyingTo: $0) }
    }
    return isWhole ? path : nil
  }

  private func publish(_ moves: [(from: Path, to: Path)], in folder: Path) throws {
    try files.flush(moves.map(\.from))
    for move in moves { try files.makeFolder(move.to.folder, isPrivate: false) }
    try files.flush([folder])
    try files.moveDurably(moves, replacing: true)
  }
}
