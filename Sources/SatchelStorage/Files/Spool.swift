import SatchelCore

/// Collects bytes that are read again later: in memory while they are few, then in a scratch file.
package final class Spool {
  private let environment: Environment
  private let path: Path
  private var memory = Bytes()
  private var writer: (any FileWriter)?
  package private(set) var size = 0

  package init(in folder: Path, _ environment: Environment) {
    self.environment = environment
    path = environment.temporaryPath(beside: folder / "spool")
  }

  deinit {
    if writer != nil { try? environment.files.remove(path) }
  }

  /// Returns where the bytes will be found.
  @discardableResult
  package func append(_ bytes: UnsafeRawBufferPointer) throws -> Range<Int> {
    memory += bytes
    if memory.count > 2 << 20 { try spill() }
    size += bytes.count
    return size - bytes.count..<size
  }

  /// The source outlives the spool, and its file has no name by then.
  package func finish() throws -> any SharedSource {
    guard let writer else { return MemorySource(memory) }
    try spill()
    try writer.close(flushing: false)
    return try environment.files.open(path)
  }

  private func spill() throws {
    writer = try writer ?? environment.files.create(path, isPrivate: true)
    try memory.withUnsafeBytes { try writer?.write($0) }
    memory.removeAll(keepingCapacity: true)
  }
}
