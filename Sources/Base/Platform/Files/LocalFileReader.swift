import SatchelCore

/// A regular file that threads can read at once.
struct LocalFileReader: SharedSource {
  private let file: Descriptor
  let size: Int

  init(_ file: Descriptor, bypassingCache: Bool) throws {
    let status = try explaining(.lookAt, file.path) { try System.status(of: file.number) }
    guard status.kind == .file else {
      throw SatchelError.invalid(
        tr("\(file.path) is not a file."), hint: tr("Name a file, not a folder or a pipe."))
    }
    self.file = file
    size = status.size
    guard bypassingCache else { return }
    do { try System.bypassCache(true, for: file.number) } catch {
      System.dropFromCache(file.number)
    }
  }

  func read(into buffer: UnsafeMutableRawBufferPointer, at offset: Int) throws -> Int {
    var done = 0
    while done < buffer.count, offset + done < size {
      let room = buffer.part(done..<buffer.count)
      let count = try explaining(.read, file.path) { try readOnce(into: room, at: offset + done) }
      if count == 0 { break }
      done += count
    }
    return max(0, min(done, size - offset))
  }

  func prefetch(_ range: Range<Int>) { System.prefetch(range, of: file.number) }

  private func readOnce(into room: UnsafeMutableRawBufferPointer, at offset: Int) throws -> Int {
    do { return try System.read(file.number, into: room, at: offset) } catch {
      guard error == .invalid else { throw error }
    }
    // This file system agreed to bypass its cache, and cannot.
    try? System.bypassCache(false, for: file.number)
    System.dropFromCache(file.number)
    return try System.read(file.number, into: room, at: offset)
  }
}
