import SatchelCore
import SatchelFormat
import SatchelHTTP
import SatchelPlatform
import SatchelStorage

/// Where an archive keeps photos and forms' files. Each depot has a place of its own, so that one
/// depot's erasure never meets another's import.
final class ArchiveFiles {
  /// A service far away answers slowly, however much it can take.
  private static let uploadsAtOnce = 8

  private let address: S3Address?
  private let home: Store
  private let authorities: Authorities
  private var bucket: S3Bucket?

  /// - Parameter address: Nil for the store's own folder.
  init(_ address: S3Address?, _ home: Store, authorities: Authorities) {
    self.address = address
    self.home = home
    self.authorities = authorities
  }

  /// How many photos to move at once.
  var threads: Int { address == nil ? InboundFile.usualThreads : Self.uploadsAtOnce }

  func of(_ depot: PartyID) throws -> any PhotoStorage {
    guard let address else {
      let folder = home.folder / "photos" / depot.description
      try home.environment.files.makeFolders(folder, isPrivate: true)
      return PhotoFolder(folder, stagingIn: home.scratch.path / depot.description, home.environment)
    }
    let bucket =
      bucket ?? S3Bucket(address, authorities: authorities, scratch: home.scratch, home.environment)
    self.bucket = bucket
    return S3Photos(bucket: bucket, depot: depot)
  }
}
