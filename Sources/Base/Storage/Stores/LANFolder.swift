import SatchelCore
import SatchelPlatform

/// What lets browsers on the local network into a store's screens. No backup has it, so a restore
/// ends every link and brings a new certificate.
package struct LANFolder: Sendable {
  private let path: Path
  private let environment: Environment

  package init(inStore store: Path, _ environment: Environment) {
    path = store / "lan"
    self.environment = environment
  }

  /// With its key.
  package var certificate: Path { path / "certificate.pem" }
  package var staff: Path { path / "staff.json" }

  /// For a change to one of its files.
  package func holdingLock<Value>(_ body: () throws -> Value) throws -> Value {
    guard Store.isStore(path.folder, environment.files) else {
      throw SatchelError(
        .storeMissing, tr("There is no store in \(path.folder)."), hint: tr("Make the store first.")
      )
    }
    try environment.files.makeFolders(path, isPrivate: true)
    return try FileLock(path / "lock").holding(environment, body)
  }
}
