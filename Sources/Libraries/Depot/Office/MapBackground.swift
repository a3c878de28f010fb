import SatchelCore
import SatchelPlatform
import SatchelStorage

/// The depot's own copy of an MBTiles file. It is no record, so no backup has it.
package struct MapBackground {
  let path: Path
  let store: DepotStore
  let environment: Environment

  /// Nil if it has none.
  package func tiles() throws -> TileFile? {
    environment.files.exists(path) ? try TileFile(path, environment.files) : nil
  }

  package func replace(with source: Path) throws {
    let files = environment.files
    _ = try TileFile(source, files)
    let content = try files.open(source)
    let room =
      try files.freeBytes(at: path.folder) - store.read { try $0.settings() }.storageFloorBytes
    guard content.size <= room else {
      throw SatchelError(
        .storageLow,
        tr(
          "\(source.name) has \(content.size.asByteSize), and the depot's disk can spare \(max(0, room).asByteSize)."
        ),
        hint: tr("Make a map of a smaller area, or with fewer zoom levels."))
    }
    var done = 0
    try environment.writeWhole(path, replacing: true) { sink in
      try content.stream { bytes in
        done += bytes.count
        try environment.report(ProgressEvent(tr("Copying the map"), done: done, of: content.size))
        try sink(bytes)
      }
    }
  }

  package func remove() throws { try environment.files.removeDurably([path]) }
}
