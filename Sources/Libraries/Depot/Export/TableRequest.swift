import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelPlatform
import SatchelStorage

/// A table that a person has asked for, of a depot or of an archive.
package struct TableRequest {
  private typealias StagedFile = (staged: Path, path: Path, hash: Digest)

  package let format: any TableWriter
  package let path: Path
  package let photoFolder: Path?
  let options: TableOptions
  /// Whether a person has agreed to replace files that may hold somebody's work.
  package var mayReplaceAnything = false

  package init(
    _ format: any TableWriter, to path: Path, photosTo photoFolder: Path? = nil,
    options: TableOptions = TableOptions()
  ) {
    self.format = format
    self.path = path
    self.photoFolder = photoFolder
    self.options = options
  }

  /// Fails if the table cannot go where it is asked for. It is quick, so ask before any long work.
  package func checkPlace(_ written: WrittenTables) throws {
    try written.checkPlace(path, mayReplace: mayReplaceAnything)
  }

  /// The table appears whole or not at all, and after the photos that it points to.
  ///
  /// - Parameter filter: The one that the records go by, with its form as they spell it.
  package func write(
    _ depots: [any TableRecords], filter: ReportFilter, cursor: String, scratch: ScratchFolder,
    _ written: WrittenTables, _ environment: Environment
  ) throws -> TableExport {
    let source = try TableSource(
      depots, filter: filter, options: options, needs: format.needs,
      hasPhotoFiles: photoFolder != nil, environment)
    var result = TableExport(cursor: cursor)
    if let photoFolder {
      let photos = try TablePhotoWriter(mayReplace: mayReplaceAnything, environment: environment)
        .write(source, to: photoFolder)
      result.photos = photos.count
      result.warnings = photos.warnings
      source.photoPlace.damaged = photos.damaged
      source.photoPlace.prefix = photoFolder.relative(to: path.folder) + "/"
    }

    try environment.staging(in: path.folder) { staging in
      let (staged, warnings) = try source.widening { try stage(source, in: staging, scratch) }
      if !mayReplaceAnything { try written.checkReplaceable(staged.map(\.path)) }
      for file in staged { try environment.files.replaceDurably(file.path, with: file.staged) }
      // A download's name is used only once.
      if !Store.holds(path, environment.files) { written.note(staged.map { ($0.path, $0.hash) }) }
      result.repeatFiles = staged.dropLast().map(\.path)
      result.warnings = source.warnings + result.warnings + warnings
    }
    result.rowCount = source.rowCount
    result.unvisitedCount = source.unvisitedCount
    result.goneCount = source.gone.count
    result.places = source.shape.layout.places.map(\.name)
    return result
  }

  /// The table itself comes last.
  private func stage(_ source: TableSource, in staging: Staging, _ scratch: ScratchFolder) throws
    -> ([StagedFile], [Warning])
  {
    var staged: [StagedFile] = []
    func stage(_ path: Path, content: (@escaping ByteSink) throws -> Void) throws {
      let hasher = SHA256()
      let file = try staging.write { sink in
        try withoutActuallyEscaping(sink) { sink in
          try content { bytes in
            hasher.add(bytes)
            try sink(bytes)
          }
        }
      }
      staged.append((file, path, hasher.finish()))
    }

    var names = SafeNames()
    var warnings: [Warning] = []
    try stage(path) { sink in
      let output = TableOutput(sink: sink, makeSpool: scratch.makeSpool) {
        name, fileExtension, content in
        let file =
          path.withoutExtension + "-\(names.make(from: name, fileExtension: fileExtension))"
        try stage(file) { try content.stream(to: $0) }
      }
      warnings = try format.write(source, to: output)
    }
    return (staged, warnings)
  }
}
