import SatchelCore
import SatchelFormat
import SatchelPlatform

/// What came of a backup.
public struct BackupResult: Sendable {
  package let path: Path
  package let checkpoint: Checkpoint
  package let photos: Int
  package let photosCopied: Int
  package let isEncrypted: Bool
  /// What is damaged at the depot, and so is not whole in the backup, and `sameDisk` if the backup
  /// would be lost with the depot.
  public let warnings: [Warning]

}
