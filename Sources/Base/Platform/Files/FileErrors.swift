import SatchelCore

/// Runs a system call, and turns its failure into an error that says what was done to which file.
func explaining<Value>(_ action: FileAction, _ path: Path, _ call: () throws -> Value) throws
  -> Value
{
  do { return try call() } catch let failure as Errno { throw failure.error(action, path) }
}

extension Errno {
  package func error(_ action: FileAction, _ path: Path) -> SatchelError {
    let (code, hint): (ErrorCode, String) =
      switch self {
      case .fileTooLarge:
        (
          .diskFull,
          tr(
            "The file would be larger than that disk allows, however much room it has. FAT32 takes at most 4 GiB in a file. Use a disk with another file system, such as exFAT, or write less at once."
          )
        )
      case .noSpace where isFolderFull(path.folder):
        (
          .diskFull,
          tr(
            "That disk has room, but the folder can hold no more files. On FAT32 a folder takes about 9,000 photos. Write a .zip or .tar in place of a folder, or use a disk with another file system, such as exFAT."
          )
        )
      case .noSpace, .overQuota:
        (.diskFull, tr("Make room on that disk, then try again."))
      case .noSuchFile, .notFolder:
        (.notFound, tr("Check the path, and that its stick is plugged in."))
      case .readOnly:
        (
          .notPermitted,
          tr("The disk is read-only. Check its write-protect switch, or use another.")
        )
      case .accessDenied, .notPermitted:
        (.notPermitted, tr("Check who owns it, and its permissions."))
      case .exists, .notEmpty: (.alreadyExists, tr("Choose another name, or move what is there."))
      default: (.ioError, tr("The disk may be failing or unplugged. Try again, or use another."))
      }
    var error = SatchelError(
      code, "\(action.failure(on: path)): \(text).", hint: hint)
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
    Errno.noSuchFile.error(action, path)
  }
}
