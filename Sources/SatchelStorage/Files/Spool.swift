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
    if writer == nil, size + bytes.count > 8 << 20 {
      writer = try environment.files.create(path, isPrivate: true)
      try memory.withUnsafeBytes { try writer?.write($0) }
      memory = []
    }
    if let writer { try writer.write(bytes) } else { memory += bytes }
    size += bytes.count
    return size - bytes.count..<size
  }

  /// The source outlives the spool, and its file has no name by then.
  package func finish() throws -> any SharedSource {
    guard let writer else { return MemorySource(memory) }
    try writer.close(flushing: false)
    return try environment.files.open(path)
  }
}
