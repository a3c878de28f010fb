import SatchelCore
import SatchelPlatform

/// The disk that a store lies on.
package struct StoreDisk {
  private let folder: Path
  private let files: any FileSystem

  init(ofStoreIn folder: Path, _ files: any FileSystem) {
    self.folder = folder
    self.files = files
  }

  package func freeBytes() throws -> Int { try files.freeBytes(at: folder) }

  package func alsoHolds(_ path: Path) throws -> Bool {
    try files.status(of: path)?.identity.device == files.status(of: folder)?.identity.device
  }

  /// Whether a folder that exists is the store's, or lies inside it.
  package func isInsideStore(_ other: Path) throws -> Bool {
    let own = try files.status(of: folder)?.identity
    return try other.selfAndAncestors.contains { try files.status(of: $0)?.identity == own }
  }

  /// Says so if the store lies on a disk that cannot keep it safe.
  package func warnings() throws -> [Warning] {
    let danger: String
    switch try files.volume(at: folder).kind {
    case .fat:
      danger =
        tr(
          "FAT or exFAT, where anyone with the disk can read its keys, and a power cut can damage it"
        )
    case .network:
      danger = tr("a network share, where its database can be corrupted")
    case .fuse:
      danger =
        tr(
          "a FUSE driver, as some sticks and network shares are, which may not keep its keys private or its database whole"
        )
    case .other: return []
    }
    let advice = tr("Move its folder to this computer's own disk.")
    return [Warning(.unsafeDisk, tr("The store in \(folder) is on \(danger). \(advice)"))]
  }

}
