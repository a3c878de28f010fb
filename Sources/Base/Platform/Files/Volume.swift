/// The file system that holds a path.
package struct Volume: Sendable {
  package enum Kind: Sendable {
    /// FAT or exFAT, on the kernel's own driver.
    case fat
    /// NFS, SMB and the like.
    case network
    /// Served by a FUSE driver, which may stand for anything.
    case fuse
    case other
  }

  package var kind: Kind
  package var freeBytes: Int
  package var totalBytes: Int
  /// Files take room in whole blocks of this size.
  package var blockBytes: Int

  package init(kind: Kind, freeBytes: Int, totalBytes: Int, blockBytes: Int) {
    self.kind = kind
    self.freeBytes = freeBytes
    self.totalBytes = totalBytes
    self.blockBytes = blockBytes
  }

  package func roomTaken(byFileOf size: Int) -> Int {
    size.dividedRoundingUp(by: blockBytes) * blockBytes
  }
}
