import SatchelCore

/// Passes many small pieces on as a few large ones.
package final class GatheringWriter: FileWriter {
  private let file: any FileWriter
  private let buffer = Buffer(capacity: 1 << 18)

  package init(_ file: any FileWriter) { self.file = file }

  package func write(_ bytes: UnsafeRawBufferPointer) throws {
    if bytes.count > buffer.capacity - buffer.count { try passOn() }
    guard bytes.count < buffer.capacity else { return try file.write(bytes) }
    buffer.space.part(buffer.count..<buffer.capacity).copyMemory(from: bytes)
    buffer.count += bytes.count
  }

  package func close(flushing: Bool) throws {
    try passOn()
    try file.close(flushing: flushing)
  }

  private func passOn() throws {
    defer { buffer.count = 0 }
    if buffer.count > 0 { try file.write(buffer.filled) }
  }
}
