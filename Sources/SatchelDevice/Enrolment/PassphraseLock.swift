import SatchelCore
import SatchelCrypto
import SatchelPlatform
import SatchelStorage

/// Keeps a device's keys in its own folder, sealed by a passphrase through Argon2id.
public struct PassphraseLock: KeyStorage {
  private let passphrase: Bytes
  private let cost: SecretBox.Cost
  private let environment: Environment

  /// Makes a lock from a passphrase, which is used exactly as it is.
  ///
  /// - Throws: `inputInvalid` if it is empty.
  public init(_ passphrase: String) throws { try self.init(passphrase, cost: .moderate) }

  /// - Parameter cost: For sealing. Opening uses the cost that the file records.
  package init(_ passphrase: String, cost: SecretBox.Cost, environment: Environment = Environment())
    throws
  {
    guard !passphrase.isEmpty else {
      throw SatchelError.invalid(
        tr("The passphrase is empty."), hint: tr("Give a few words that are hard to guess."))
    }
    self.passphrase = Bytes(passphrase)
    self.cost = cost
    self.environment = environment
  }

  /// Seals the secret in a file in the store.
  public func save(_ secret: [UInt8], for store: LockedStore) throws {
    let salt = environment.random(SecretBox.saltSize)
    let sealed = try SecretBox(passphrase: passphrase, salt: salt, cost: cost).seal(
      secret, random: environment.random)
    let record = JSONValue.record([
      "v": 1, "kdf": "argon2id", "passes": cost.passes, "memoryBytes": cost.memoryBytes,
      "salt": Base64.encode(salt),
      "sealed": Base64.encode(sealed),
    ])
    try environment.writeWhole(
      record.line, to: Self.file(inStore: store.folder), replacing: true, isPrivate: true)
  }

  /// Opens that file.
  ///
  /// - Throws: `passphraseIncorrect`.
  public func load(for store: LockedStore) throws -> [UInt8] {
    let record = try? JSONValue(parsing: environment.files.read(Self.file(inStore: store.folder)))
    try record?.refuseIfNewer("\(Self.file(inStore: store.folder))")
    guard let record,
      let cost = try? SecretBox.Cost(
        passes: record.get("passes"), memoryBytes: record.get("memoryBytes")),
      let salt = record["salt"]?.string.flatMap({ Base64.decode(Bytes($0)) }),
      let sealed = record["sealed"]?.string.flatMap({ Base64.decode(Bytes($0)) })
    else {
      throw SatchelError(
        .storeDamaged, tr("\(Self.file(inStore: store.folder)) cannot be read."),
        remedy: .rescueAtDepot
      )
    }
    guard let secret = try SecretBox(passphrase: passphrase, salt: salt, cost: cost).open(sealed)
    else {
      throw SatchelError(
        .passphraseIncorrect,
        tr("That passphrase does not open the store in \(store.folder). Try again."),
        remedy: .rescueAtDepot)
    }
    return secret
  }

  private static func file(inStore folder: String) -> Path { Path(folder) / "keys" / "sealed.json" }
}
