import Glibc
import SatchelCore

/// Makes a system call, again if a signal interrupts it. Failure is the value of `errno`.
func attempt<Value: SignedInteger>(_ call: () -> Value) -> Result<Value, SystemFailure> {
  while true {
    let value = call()
    if value >= 0 { return .success(value) }
    if errno != EINTR { return .failure(SystemFailure(number: errno)) }
  }
}

/// The same, turning failure into an error that says what was being done to which file.
@discardableResult
func systemCall<Value: SignedInteger>(
  _ action: FileAction, _ path: Path, tolerating tolerated: [Int32] = [], _ call: () -> Value
) throws -> Value {
  switch attempt(call) {
  case .success(let value): return value
  case .failure(let failure) where tolerated.contains(failure.number): return -1
  case .failure(let failure): throw failure.error(action, path)
  }
}

struct SystemFailure: Error {

  let number: Int32

  func error(_ action: FileAction, _ path: Path) -> SatchelError {
    let (code, hint): (ErrorCode, String) =
      switch number {
      case EFBIG:
        (
          .diskFull,
          tr(
            "The file would be larger than that disk allows, however much room it has. FAT32 takes at most 4 GiB in a file. Use a disk with another file system, such as exFAT, or write less at once."
          )
        )
      case ENOSPC where isFolderFull(path.folder):
        (
          .diskFull,
          tr(
            "That disk has room, but the folder can hold no more files. On FAT32 a folder takes about 9,000 photos. Write a .zip or .tar in place of a folder, or use a disk with another file system, such as exFAT."
          )
        )
      case ENOSPC, EDQUOT:
        (.diskFull, tr("Make room on that disk, then try again."))
      case ENOENT, ENOTDIR: (.notFound, tr("Check the path, and that its stick is plugged in."))
      case EROFS:
        (
          .notPermitted,
          tr("The disk is read-only. Check its write-protect switch, or use another.")
        )
      case EACCES, EPERM: (.notPermitted, tr("Check who owns it, and its permissions."))
      case EEXIST, ENOTEMPTY: (.alreadyExists, tr("Choose another name, or move what is there."))
      default: (.ioError, tr("The disk may be failing or unplugged. Try again, or use another."))
      }
    var error = SatchelError(
      code, "\(action.failure(on: path)): \(String(cString: strerror(number))).", hint: hint)
    error.namesLocalFile = true
    return error
  }

  /// A FAT folder ends at 65,536 entries of 32 bytes, and says only that there is no space.
  private func isFolderFull(_ folder: Path) -> Bool {
    let files = LocalFileSystem()
    guard let volume = try? files.volume(at: folder), let status = try? files.status(of: folder)
    else { return false }
    return volume.kind == .fat && volume.freeBytes > 0 && status.size >= 65_536 * 32
  }
}

extension SatchelError {
  /// What the system would say of a path that is not there.
  package static func absent(_ path: Path, whenTryingTo action: FileAction) -> Self {
    SystemFailure(number: ENOENT).error(action, path)
  }
}
