internal import CLinux
import Glibc
import SatchelCore

// The libraries reach libc only through this file, so a port to another system starts here.

/// The value of `errno` after a call that failed.
package struct Errno: Error, Equatable {
  static let fileTooLarge = Self(EFBIG)
  static let noSpace = Self(ENOSPC)
  static let overQuota = Self(EDQUOT)
  static let noSuchFile = Self(ENOENT)
  static let notFolder = Self(ENOTDIR)
  static let readOnly = Self(EROFS)
  static let accessDenied = Self(EACCES)
  static let notPermitted = Self(EPERM)
  static let exists = Self(EEXIST)
  static let notEmpty = Self(ENOTEMPTY)
  static let invalid = Self(EINVAL)
  static let wouldBlock = Self(EWOULDBLOCK)

  private let number: Int32

  package init(_ number: Int32) { self.number = number }

  /// Whether a file system says that it lacks a feature.
  var isUnsupported: Bool { [EINVAL, ENOSYS, EOPNOTSUPP].contains(number) }
  var text: String { String(cString: strerror(number)) }
}

/// libc's calls, in Swift's types. Each is made again if a signal interrupts it.
enum System {
  @discardableResult
  private static func call<Value: SignedInteger>(_ body: () -> Value) throws(Errno) -> Value {
    while true {
      let value = body()
      if value >= 0 { return value }
      if errno != EINTR { throw Errno(errno) }
    }
  }
}

// MARK: Paths

extension System {
  static func status(of path: Path, followingLinks: Bool) throws(Errno) -> FileStatus {
    var raw = stat()
    try call { followingLinks ? stat(path.cString, &raw) : lstat(path.cString, &raw) }
    return FileStatus(raw)
  }

  /// How much room a file holds. A sparse copy of it has its size and holds none.
  static func allocatedBytes(of path: Path) throws(Errno) -> Int {
    let blockBytes = 512
    var raw = stat()
    try call { lstat(path.cString, &raw) }
    return min(raw.st_size, raw.st_blocks * blockBytes)
  }

  static func names(in folder: Path) throws(Errno) -> [Bytes] {
    guard let stream = opendir(folder.cString) else { throw Errno(errno) }
    defer { closedir(stream) }
    let nameOffset = MemoryLayout<dirent>.offset(of: \.d_name) ?? 0
    var names: [Bytes] = []
    while true {
      errno = 0
      guard let entry = readdir(stream) else { break }
      let name = (UnsafeRawPointer(entry) + nameOffset).assumingMemoryBound(to: CChar.self)
      names.append(Bytes(cString: name))
    }
    guard errno == 0 else { throw Errno(errno) }
    return names
  }

  static func volume(at path: Path) throws(Errno) -> Volume {
    var raw = statfs()
    try call { statfs(path.cString, &raw) }
    func bytes(_ blocks: UInt) -> Int {
      // Some FUSE drivers report no size at all.
      raw.f_blocks == 0 ? 1 << 60 : Int(min(Double(blocks) * Double(raw.f_frsize), 1e18))
    }
    return Volume(
      kind: volumeKinds[UInt32(truncatingIfNeeded: raw.f_type)] ?? .other,
      freeBytes: bytes(raw.f_bavail), totalBytes: bytes(raw.f_blocks),
      blockBytes: min(max(raw.f_frsize, 512), 1 << 25))
  }

  /// The numbers by which statfs(2) names file systems.
  private static let volumeKinds: [UInt32: Volume.Kind] = [
    0x4d44: .fat,  // FAT
    0x2011_bab0: .fat,  // exFAT
    0x6969: .network,  // NFS
    0x517b: .network,  // SMB
    0xff53_4d42: .network,  // CIFS
    0xfe53_4d42: .network,  // SMB2
    0x0102_1997: .network,  // 9P
    0x00c3_6400: .network,  // Ceph
    0x6b41_4653: .network,  // AFS
    0x6573_5546: .fuse,
  ]

  static func makeFolder(_ path: Path, isPrivate: Bool) throws(Errno) {
    try call { mkdir(path.cString, isPrivate ? 0o700 : 0o777) }
  }

  /// FAT has no permissions, so a failure is passed over.
  static func makePrivate(folder: Path) { chmod(folder.cString, 0o700) }

  static func rename(_ path: Path, to newPath: Path, replacing: Bool) throws(Errno) {
    try call {
      replacing
        ? Glibc.rename(path.cString, newPath.cString)
        : renameat2(AT_FDCWD, path.cString, AT_FDCWD, newPath.cString, SATCHEL_RENAME_NOREPLACE)
    }
  }

  static func remove(_ path: Path) throws(Errno) { try call { Glibc.remove(path.cString) } }

  static func truncate(_ path: Path, to size: Int) throws(Errno) {
    try call { Glibc.truncate(path.cString, size) }
  }

  static var currentFolder: Path? {
    guard let path = getcwd(nil, 0) else { return nil }
    defer { free(path) }
    return Path(bytes: Bytes(cString: path))
  }
}

extension FileStatus {
  fileprivate init(_ raw: stat) {
    let kinds: [mode_t: Kind] = [S_IFREG: .file, S_IFDIR: .folder, S_IFLNK: .link]
    let seconds = max(0, min(raw.st_mtim.tv_sec, 1 << 40))
    self.init(
      kind: kinds[raw.st_mode & S_IFMT] ?? .other, size: raw.st_size,
      modified: Timestamp(milliseconds: seconds * 1000 + raw.st_mtim.tv_nsec / 1_000_000),
      identity: Identity(device: UInt64(raw.st_dev), inode: UInt64(raw.st_ino)))
  }
}

// MARK: Open files

extension System {
  static func open(_ path: Path, for purpose: Descriptor.Purpose) throws(Errno) -> Int32 {
    let flags =
      switch purpose {
      // Without O_NONBLOCK, opening a pipe would wait for ever.
      case .reading: O_RDONLY | O_NONBLOCK
      case .folder: O_RDONLY | O_DIRECTORY
      case .updating: O_RDWR | O_CREAT
      case .creating: O_WRONLY | O_CREAT | O_EXCL
      }
    let mode: mode_t = purpose == .creating(isPrivate: false) ? 0o666 : 0o600
    return try call { Glibc.open(path.cString, flags | O_CLOEXEC, mode) }
  }

  static func openInMemory(named name: String) throws(Errno) -> Int32 {
    try call { memfd_create(name, SATCHEL_MFD_CLOEXEC) }
  }

  static func close(_ file: Int32) { Glibc.close(file) }

  static func status(of file: Int32) throws(Errno) -> FileStatus {
    var raw = stat()
    try call { fstat(file, &raw) }
    return FileStatus(raw)
  }

  static func read(_ file: Int32, into room: UnsafeMutableRawBufferPointer, at offset: Int)
    throws(Errno) -> Int
  {
    try call { pread(file, room.baseAddress, room.count, offset) }
  }

  static func write(_ bytes: UnsafeRawBufferPointer, to file: Int32, at offset: Int)
    throws(Errno) -> Int
  {
    try call { pwrite(file, bytes.baseAddress, bytes.count, offset) }
  }

  static func flush(_ file: Int32) throws(Errno) { try call { fsync(file) } }
  static func flushFileSystem(of file: Int32) throws(Errno) { try call { syncfs(file) } }

  static func startWriteback(of range: Range<Int>, in file: Int32) {
    sync_file_range(file, range.lowerBound, range.count, SATCHEL_SYNC_FILE_RANGE_WRITE)
  }

  static func bypassCache(_ isOn: Bool, for file: Int32) throws(Errno) {
    try call { fcntl(file, F_SETFL, isOn ? SATCHEL_O_DIRECT : 0) }
  }

  static func dropFromCache(_ file: Int32) { posix_fadvise(file, 0, 0, POSIX_FADV_DONTNEED) }

  static func prefetch(_ range: Range<Int>, of file: Int32) {
    posix_fadvise(file, range.lowerBound, range.count, POSIX_FADV_WILLNEED)
  }

  /// Takes room for as much of `size` as the disk has.
  static func allocate(_ size: Int, for file: Int32) { posix_fallocate(file, 0, size) }

  /// Fails with `wouldBlock` if another holds the lock.
  static func lock(_ file: Int32) throws(Errno) { try call { flock(file, LOCK_EX | LOCK_NB) } }
  static func unlock(_ file: Int32) { flock(file, LOCK_UN) }
}

// MARK: The clock and the machine

extension System {
  static var now: Timestamp {
    var time = timespec()
    clock_gettime(CLOCK_REALTIME, &time)
    return Timestamp(milliseconds: time.tv_sec * 1000 + time.tv_nsec / 1_000_000)
  }

  static func minutesAheadOfUTC(at time: Timestamp) -> Int {
    var seconds = time.millisecondsSince1970 / 1000
    var local = tm()
    localtime_r(&seconds, &local)
    return local.tm_gmtoff / 60
  }

  static func sleep(_ duration: Duration) { usleep(UInt32(duration / .microseconds(1))) }

  static var coreCount: Int { max(1, sysconf(Int32(_SC_NPROCESSORS_ONLN))) }

  static func variable(_ name: String) -> Bytes? { getenv(name).map { Bytes(cString: $0) } }

  /// Returns how many bytes it filled.
  static func fillWithRandomBytes(_ start: UnsafeMutableRawPointer, count: Int) throws(Errno) -> Int
  {
    try call { getrandom(start, count, 0) }
  }
}

// MARK: Bytes and text

extension System {
  static func offset(of byte: UInt8, in bytes: UnsafeRawBufferPointer) -> Int? {
    guard let base = bytes.baseAddress else { return nil }
    return memchr(base, Int32(byte), bytes.count).map { base.distance(to: $0) }
  }

  static func offset(of needle: Bytes, in bytes: UnsafeRawBufferPointer) -> Int? {
    guard let base = bytes.baseAddress else { return nil }
    return memmem(base, bytes.count, needle, needle.count).map { base.distance(to: $0) }
  }

  /// The text as UTF-8, up to the first bytes that are not in the encoding. Nil if `iconv` knows
  /// no such encoding.
  static func convert(_ bytes: Bytes, from encoding: String) -> (utf8: Bytes, isWhole: Bool)? {
    guard let converter = iconv_open("UTF-8", encoding), Int(bitPattern: converter) != -1 else {
      return nil
    }
    defer { iconv_close(converter) }
    var input = bytes.map(CChar.init(bitPattern:))
    var output = [CChar](repeating: 0, count: 4 * input.count + 16)
    var unread = input.count
    var room = output.count
    input.withUnsafeMutableBufferPointer { input in
      output.withUnsafeMutableBufferPointer { output in
        var from = input.baseAddress
        var to = output.baseAddress
        iconv(converter, &from, &unread, &to, &room)
        // Some converters hold the last letter back, in case an accent follows it.
        iconv(converter, nil, nil, &to, &room)
      }
    }
    return (output.dropLast(room).map(UInt8.init(bitPattern:)), unread == 0)
  }
}

extension Bytes {
  package init(cString: UnsafePointer<CChar>) {
    self.init(UnsafeRawBufferPointer(start: cString, count: strlen(cString)))
  }
}

private nonisolated(unsafe) let utf8Locale = newlocale(1 << LC_CTYPE, "C.UTF-8", nil)

/// Runs a C library's call with UTF-8 as this thread's character set. The default has no accents.
package func inUTF8Locale<Value>(_ body: () throws -> Value) rethrows -> Value {
  let usualLocale = uselocale(utf8Locale)
  defer { uselocale(usualLocale) }
  return try body()
}

/// The functions of libm that forms can call.
package enum Maths {
  package static func sin(_ x: Double) -> Double { Glibc.sin(x) }
  package static func cos(_ x: Double) -> Double { Glibc.cos(x) }
  package static func tan(_ x: Double) -> Double { Glibc.tan(x) }
  package static func asin(_ x: Double) -> Double { Glibc.asin(x) }
  package static func acos(_ x: Double) -> Double { Glibc.acos(x) }
  package static func atan(_ x: Double) -> Double { Glibc.atan(x) }
  package static func exp(_ x: Double) -> Double { Glibc.exp(x) }
  package static func log(_ x: Double) -> Double { Glibc.log(x) }
  package static func log10(_ x: Double) -> Double { Glibc.log10(x) }
  package static func atan2(_ y: Double, _ x: Double) -> Double { Glibc.atan2(y, x) }
  package static func pow(_ base: Double, _ power: Double) -> Double { Glibc.pow(base, power) }
}
