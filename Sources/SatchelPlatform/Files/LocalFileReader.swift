internal import CLinux
import Glibc
import SatchelCore

/// A regular file that threads can read at once.
struct LocalFileReader: SharedSource {
  private let file: Descriptor
  let size: Int

  init(_ path: Path, bypassingCache: Bool) throws {
    // Without O_NONBLOCK, opening a pipe would wait for ever.
    let file = try Descriptor(path, flags: O_RDONLY | O_NONBLOCK)
    var raw = stat()
    try systemCall(.lookAt, path) { fstat(file.number, &raw) }
    guard raw.st_mode & S_IFMT == S_IFREG else {
      throw SatchelError.invalid(
        tr("\(path) is not a file."), hint: tr("Name a file, not a folder or a pipe."))
    }
    self.file = file
    size = raw.st_size
    if bypassingCache, fcntl(file.number, F_SETFL, SATCHEL_O_DIRECT) != 0 { dropFromCache() }
  }

  func read(into buffer: UnsafeMutableRawBufferPointer, at offset: Int) throws -> Int {
    guard let base = buffer.baseAddress else { return 0 }
    var done = 0
    while done < buffer.count, offset + done < size {
      func readOnce() -> Int { pread(file.number, base + done, buffer.count - done, offset + done) }
      var count = try systemCall(.read, file.path, tolerating: [EINVAL], readOnce)
      if count < 0 {
        // This file system took O_DIRECT but cannot honour it.
        _ = fcntl(file.number, F_SETFL, 0)
        dropFromCache()
        count = try systemCall(.read, file.path, readOnce)
      }
      if count == 0 { break }
      done += count
    }
    return max(0, min(done, size - offset))
  }

  func prefetch(_ range: Range<Int>) {
    posix_fadvise(file.number, range.lowerBound, range.count, POSIX_FADV_WILLNEED)
  }

  private func dropFromCache() { posix_fadvise(file.number, 0, 0, POSIX_FADV_DONTNEED) }
}
