import SatchelCore
import SatchelCrypto
import SatchelPlatform
import SatchelStorage

/// The depot's secret keys on its disk. New ones wait beside the old until the database names them,
/// so that a cut at any moment leaves a pair that fits it.
struct KeyFiles {
  let folder: Path
  let environment: Environment

  private var waiting: Path { folder / "next-keys" }

  /// - Parameter key: The one that the database names, if the first has been replaced.
  func load(for key: PublicKey?) throws -> KeyPair {
    guard let key, let next = try? KeyPair(inStore: waiting, environment.files),
      next.signing.publicKey == key
    else { return try KeyPair(inStore: folder, environment.files) }
    // They serve from where they are, if the disk is full.
    try? install(next)
    return next
  }

  func stage(_ keys: KeyPair) throws {
    for path in [waiting, KeyPair.signingFile(inStore: waiting).folder] {
      try environment.files.makeFolders(path, isPrivate: true)
    }
    try keys.save(inStore: waiting, environment)
  }

  func install(_ keys: KeyPair) throws {
    try keys.save(inStore: folder, environment)
    try environment.files.removeDurably([waiting])
  }
}
