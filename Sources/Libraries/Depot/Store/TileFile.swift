import SatchelCore
import SatchelPlatform
import SatchelStorage

/// An MBTiles file: the pictures of a map, in an SQLite database. It is only ever read.
package struct TileFile: Sendable {
  package let zooms: ClosedRange<Int>
  /// Whom the map is to be credited to, without its markup.
  package let credit: String
  private let path: Path

  /// Fails unless it has tiles that a browser can show.
  package init(_ path: Path, _ files: any FileSystem) throws {
    guard files.exists(path) else { throw SatchelError.absent(path, whenTryingTo: .open) }
    self.path = path
    let found = try? ForeignDatabase.read(path, isCopy: false) { sql in
      try (
        sample: sql.first("SELECT tile_data FROM tiles LIMIT 1") {
          try $0.get("tile_data") as Bytes
        },
        least: sql.count("SELECT min(zoom_level) FROM tiles"),
        most: sql.count("SELECT max(zoom_level) FROM tiles"),
        credit: sql.first("SELECT value FROM metadata WHERE name = 'attribution'") {
          try $0.optional("value") as String?
        }
      )
    }
    guard let found, let sample = found.sample else {
      throw SatchelError.invalid(
        tr("\(path) is not an MBTiles file, or has no tiles."),
        hint: tr("Copy it again, or make it anew."))
    }
    guard try MediaType.of(MemorySource(sample)).isViewable else {
      throw SatchelError.invalid(
        tr("\(path) has vector tiles, which the map cannot draw."),
        hint: tr("Save it with PNG or JPEG tiles."))
    }
    zooms = found.least...max(found.least, found.most)
    credit = (found.credit ?? "").split(separator: "<", omittingEmptySubsequences: false)
      .map { $0.split(separator: ">", omittingEmptySubsequences: false).last ?? "" }.joined()
      .replacing("&copy;", with: "©").abridged(to: 300)
  }

  /// Rows count from the north here, and from the south in the file.
  package func tile(zoom: Int, column: Int, row: Int) throws -> Bytes? {
    guard zoom < 31 else { return nil }
    return try ForeignDatabase.read(path, isCopy: false) { sql in
      try sql.first(
        "SELECT tile_data FROM tiles WHERE zoom_level = ? AND tile_column = ? AND tile_row = ?",
        zoom, column, 1 << zoom - 1 - row
      ) { try $0.get("tile_data") }
    }
  }
}
