internal import CLinux
import Glibc
import SatchelCore
import SatchelPlatform

/// The running process, as the system knows it.
package enum ThisProcess {
  /// The login name of the user who runs it.
  package static var userName: String? {
    getpwuid(getuid()).map { String(cString: $0.pointee.pw_name) }
  }

  /// The program's own file, with links followed.
  package static var program: Path? {
    guard let path = realpath("/proc/self/exe", nil) else { return nil }
    defer { free(path) }
    return Path(bytes: Bytes(cString: path))
  }

  /// Has large blocks go back to the system as they are freed. Otherwise glibc keeps the most that
  /// each thread has ever had, which nearly doubles the peak of a large import.
  package static func returnFreedMemory() {
    mallopt(M_MMAP_THRESHOLD, 256 << 10)
    mallopt(M_TRIM_THRESHOLD, 2 << 20)
  }

  package static func exit(status: Int32) -> Never { Glibc.exit(status) }
}
