import SatchelCore

/// Collects bytes that are read again later.
package protocol Spooling: AnyObject {
  var size: Int { get }

  /// Returns where the bytes will be found.
  @discardableResult
  func append(_ bytes: UnsafeRawBufferPointer) throws -> Range<Int>

  /// The source outlives the spool, and any file of it has no name by then.
  func finish() throws -> any SharedSource
}

extension Spooling {
  package func append(_ bytes: Bytes) throws { _ = try bytes.withUnsafeBytes { try append($0) } }
}

/// Keeps bytes in memory while they are few, and then in a scratch file.
package final class Spool: Spooling {
  private let environment: Environment
  private let path: Path
  private var memory = Bytes()
  private var writer: (any FileWriter)?
  package private(set) var size = 0

  private let memoryBytes: Int
  private let floorBytes: Int

  /// - Parameter floorBytes: It fails rather than leave less of the disk free.
  package init(
    in folder: Path, _ environment: Environment, memoryBytes: Int = 2 << 20,
    keepingFree floorBytes: Int = 0
  ) {
    self.environment = environment
    self.memoryBytes = memoryBytes
    self.floorBytes = floorBytes
    path = environment.scratchPath(in: folder)
  }

  deinit {
    if writer != nil { try? environment.files.remove(path) }
  }

  /// One that never touches a disk, as a locked device's answers must not.
  package static func inMemory() -> Spool { Spool(in: Path("."), Environment(), memoryBytes: .max) }

  @discardableResult
  package func append(_ bytes: UnsafeRawBufferPointer) throws -> Range<Int> {
    memory += bytes
    if memory.count > memoryBytes { try spill() }
    size += bytes.count
    return size - bytes.count..<size
  }

  package func finish() throws -> any SharedSource {
    guard let writer else { return MemorySource(memory) }
    try spill()
    try writer.close(flushing: false)
    return try environment.files.open(path)
  }

  private func spill() throws {
    guard try floorBytes == 0 || environment.files.freeBytes(at: path.folder) >= floorBytes else {
      throw SatchelError(
        .storageLow,
        tr("The disk that holds \(path.folder) has less than \(floorBytes.asByteSize) free."),
        hint: tr("Make room on it."))
    }
    writer = try writer ?? environment.files.create(path, isPrivate: true)
    try memory.withUnsafeBytes { try writer?.write($0) }
    memory.removeAll(keepingCapacity: true)
  }
}
