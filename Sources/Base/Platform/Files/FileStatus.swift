import SatchelCore

package struct FileStatus: Hashable, Sendable {
  package enum Kind: Sendable { case file, folder, link, other }

  /// The same for two paths only if they lead to the same file.
  package struct Identity: Hashable, Sendable {
    package var device: UInt64
    package let inode: UInt64
  }

  package let kind: Kind
  package let size: Int
  package let modified: Timestamp
  package var identity: Identity
}
