import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelPlatform
import SatchelStorage

/// Puts files into a folder, a zip or a tar, in a staging folder until it is whole.
final class BagOutput {
  private let path: Path
  private let temporary: Path
  private let environment: Environment
  private let staging: Staging
  private let archive: (writer: ArchiveWriter, file: any FileWriter, root: String)?
  private var unflushed: [Path] = []
  private var folders = Set<Path>()

  init(_ path: Path, isFolder: Bool = false, _ environment: Environment) throws {
    let files = environment.files
    guard files.isFolder(path.folder) else { throw Medium.missing(path.folder) }
    staging = Staging(in: path.folder, environment)
    let format: ArchiveWriter.Format? =
      isFolder ? nil : ["zip": .zip, "tar": .tar][path.fileExtension]
    guard
      try !files.exists(path) || (format == nil && files.isFolder(path) && files.list(path).isEmpty)
    else {
      throw SatchelError(
        .alreadyExists, tr("\(path) already exists. Nothing was changed."),
        remedy: .nameNewOutput)
    }
    self.path = path
    self.environment = environment
    temporary = try staging.newPath()
    guard let format else {
      archive = nil
      try files.makeFolder(temporary, isPrivate: false)
      return
    }
    let file = GatheringWriter(try files.create(temporary, isPrivate: false))
    archive = (
      try ArchiveWriter(format, modified: environment.now(), sink: file.write), file,
      SafeNames.stem(from: String(path.name.dropLast(4)))
    )
    // Photos do not compress, and a package that never expands can never be taken for a bomb.
    if format == .zip { try archive?.writer.setCompression(false) }
  }

  /// Returns the hash of what was written.
  func add(_ name: String, _ content: some ByteSource) throws -> Digest {
    if let archive {
      try archive.writer.begin("\(archive.root)/\(name)", size: content.size)
      return try Digest(reading: content, copyingTo: archive.writer.write)
    }
    return try addToFolder(name) { try Digest(reading: content, copyingTo: $0) }
  }

  /// For content whose size is not known, and so cannot go into an archive.
  func addToFolder<Value>(_ name: String, write: (ByteSink) throws -> Value) throws -> Value {
    let file = temporary / name
    let parents = sequence(first: file.folder, next: \.folder).prefix {
      $0 != temporary && !folders.contains($0)
    }
    for folder in parents.reversed() {
      try environment.files.makeFolder(folder, isPrivate: false)
      folders.insert(folder)
      unflushed.append(folder)
    }
    let value = try environment.files.write(file, content: write)
    unflushed.append(file)
    if unflushed.count >= 10_000 {
      try environment.files.flush(unflushed)
      unflushed = []
      folders = []
    }
    return value
  }

  func publish() throws {
    let files = environment.files
    try archive?.writer.finish()
    try archive?.file.close(flushing: true)
    try files.flush(unflushed + [temporary])
    // Renaming can replace an empty folder, but never one with anything in it.
    try files.moveDurably([(temporary, path)], replacing: archive == nil)
    try staging.close()
  }
}
