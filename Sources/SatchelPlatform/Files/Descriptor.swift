internal import CLinux
import Glibc

/// An open file, closed exactly once.
final class Descriptor: Sendable {
  let number: Int32
  let path: Path

  init(_ path: Path, flags: Int32, mode: mode_t = 0o600) throws {
    self.path = path
    number = try systemCall(flags & O_CREAT == 0 ? .open : .create, path) {
      open(path.cString, flags | O_CLOEXEC, mode)
    }
  }

  /// An empty file that is in memory, and has no name on any disk.
  init(inMemory name: String) throws {
    path = Path(name)
    number = try systemCall(.create, path) { memfd_create(name, SATCHEL_MFD_CLOEXEC) }
  }

  deinit { close(number) }
}
