import SatchelCore
import SatchelFormat
import SatchelPlatform
import SatchelStorage

/// A table that a person has asked for, of a depot or of an archive.
package struct TableRequest {
  let format: any TableWriter
  package let path: Path
  package let photoFolder: Path?
  let options: TableOptions

  package init(
    _ format: any TableWriter, to path: Path, photosTo photoFolder: Path? = nil,
    options: TableOptions = TableOptions()
  ) {
    self.format = format
    self.path = path
    self.photoFolder = photoFolder
    self.options = options
  }

  /// The table appears whole or not at all, and after the photos that it points to.
  ///
  /// - Parameter filter: The one that the records go by, with its form as they spell it.
  package func write(
    _ depots: [any TableRecords], filter: ReportFilter, cursor: String, scratch: ScratchFolder,
    _ environment: Environment
  ) throws -> TableExport {
    try checkPlace(environment.files)
    let source = try TableSource(depots, filter: filter, options: options, environment)
    var result = TableExport(cursor: cursor)
    var notes: [Warning] = []
    if let photoFolder {
      let storages = Dictionary(depots.map { ($0.depotName, $0.photos) }) { first, _ in first }
      let written = try TablePhotoWriter(storages: storages, environment: environment)
        .write(source.rows(photoPrefix: "", hasPhotoFiles: true), to: photoFolder)
      result.photos = written.count
      source.damagedPhotos = written.damaged
      notes += written.warnings
    }
    let prefix = photoFolder.map { $0.relative(to: path.folder) + "/" } ?? ""
    var rows = try source.rows(photoPrefix: prefix, hasPhotoFiles: photoFolder != nil)
    var names = SafeNames()
    rows.writeRepeat = { name, content in
      let file = path.withoutExtension + "-\(names.make(from: name, fileExtension: "csv"))"
      try environment.writeWhole(file, replacing: true) { try content.stream(to: $0) }
      result.repeatFiles.append(file)
    }
    try environment.writeWhole(path, replacing: true) { sink in
      notes += try format.write(rows, makeSpool: scratch.makeSpool, to: sink)
    }
    result.rowCount = source.rowCount
    result.unvisitedCount = source.unvisitedCount
    result.warnings = source.warnings + notes
    return result
  }

  private func checkPlace(_ files: any FileSystem) throws {
    guard files.isFolder(path.folder) else { throw Medium.missing(path.folder) }
    guard !files.exists(path) || !Store.holds(path, files) else {
      throw SatchelError(
        .alreadyExists, tr("\(path) is in a store, so it was not replaced."),
        hint: tr("Write the table somewhere else."))
    }
  }
}
