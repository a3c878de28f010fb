import SatchelCore
import SatchelCrypto
import SatchelPlatform
import SatchelStorage

/// Keeps a device's keys in its own folder, sealed by a passphrase through Argon2id.
public struct PassphraseLock: KeyStorage {
  private let seal: PassphraseSeal
  private let environment = Environment()

  /// Makes a lock from a passphrase, which is used exactly as it is.
  ///
  /// - Throws: `inputInvalid` if it is empty.
  public init(_ passphrase: String) throws { try self.init(passphrase, cost: .moderate) }

  /// - Parameter cost: For sealing. Opening uses the cost that the file records.
  package init(_ passphrase: String, cost: SecretBox.Cost)
    throws
  {
    seal = try PassphraseSeal(passphrase, cost: cost)
  }

  /// Seals the secret in a file in the store.
  public func save(_ secret: [UInt8], for store: LockedStore) throws {
    try environment.writeWhole(
      seal.seal(secret, random: environment.random), to: Self.file(inStore: store.folder),
      replacing: true, isPrivate: true)
  }

  /// Opens that file.
  ///
  /// - Throws: `passphraseIncorrect`.
  public func load(for store: LockedStore) throws -> [UInt8] {
    let file = Self.file(inStore: store.folder)
    // Only a file that is gone is damage. Any other failure to read it has a cause of its own.
    let line = try environment.files.status(of: file) == nil ? [] : environment.files.read(file)
    do {
      return try seal.open(line, named: "\(file)")
    } catch PassphraseSeal.Failure.unreadable {
      throw SatchelError(.storeDamaged, tr("\(file) cannot be read."), remedy: .rescueAtDepot)
    } catch PassphraseSeal.Failure.wrongPassphrase {
      throw SatchelError(
        .passphraseIncorrect,
        tr("That passphrase does not open the store in \(store.folder). Try again."),
        remedy: .rescueAtDepot)
    }
  }

  private static func file(inStore folder: String) -> Path { Path(folder) / "keys" / "sealed.json" }
}
