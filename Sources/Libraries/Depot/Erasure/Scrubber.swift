import SatchelCore
import SatchelPlatform
import SatchelStorage

/// Clears from the store's files what erasures have deleted from its records. It can be stopped
/// anywhere, and finishes the next time.
struct Scrubber {
  let store: DepotStore
  let photos: any PhotoStorage
  let folder: Path
  let files: any FileSystem

  static var owedWarning: Warning {
    Warning(
      .erasureUnfinished, tr("An erasure was stopped before the store's files were rewritten."),
      remedy: .advice(tr("Erase that report again, or make a backup, to finish it.")))
  }

  /// For a caller that holds the transfer lock.
  func finish() -> [Warning] {
    .finishingErasure {
      let (erased, isOwed) = try store.read { try ($0.erasedPhotos(), $0.owesRewrite()) }
      // An old stick can have brought one again, since photos are stored before any record is read.
      for hash in erased where photos.contains(hash) { try photos.remove(hash) }
      guard isOwed else { return }
      try clearIndex()
      try store.rewrite()
      try store.write { try $0.save(owesRewrite: false) }
    }
  }

  /// In place, under SQLite's own locks, since somebody may be searching it.
  private func clearIndex() throws {
    guard files.exists(folder / IndexSchema.fileName) else { return }
    do {
      let index = try IndexSchema.open(in: folder, beside: store, files)
      try IndexWriter.write(index) { writer in
        try store.read { db in
          try writer.forget(
            reports: db.erasedReports(), rows: db.erasedRows().compactMap(db.assignment))
        }
      }
      try index.rewrite()
    } catch let error as SatchelError
      where error.code == .storeDamaged && !files.exists(folder / IndexSchema.fileName)
    {
      // A damaged index has thrown itself away.
    }
  }
}
