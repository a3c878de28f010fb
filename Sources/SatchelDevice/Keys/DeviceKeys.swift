import SatchelCore
import SatchelCrypto
import SatchelStorage

/// Where a locked device keeps its secret keys. An app can put them in the system's key chain.
///
/// Its methods run on Satchel's own threads, and may block. What they throw reaches the caller.
public protocol KeyStorage: Sendable {
  /// Keeps a new store's secret durably. Without it the device can never sign again.
  func save(_ secret: [UInt8], forStore folder: String) throws
  /// Returns what `save` was given. The folder is spelt as the app spelt it in opening the store.
  func load(forStore folder: String) throws -> [UInt8]
}

struct DeviceKeys: Sendable {
  let pair: KeyPair
  /// Seals a locked device's answers and photos. It opens nothing else.
  let dataKey: AgeIdentity?

  static func isLocked(_ folder: Path, _ files: any FileSystem) -> Bool {
    files.exists(marker(inStore: folder))
  }

  static func load(
    fromStore folder: Path, using storage: () throws -> (any KeyStorage)?, _ files: any FileSystem
  ) throws -> Self {
    guard isLocked(folder, files) else {
      return Self(pair: try KeyPair(inStore: folder, files), dataKey: nil)
    }
    guard let storage = try storage() else {
      throw SatchelError(
        .storeLocked, "The store in \(folder) is locked.",
        hint:
          "Give its passphrase at the prompt, with --passphrase-file FILE, or in $SATCHEL_PASSPHRASE."
      )
    }
    let json = try JSONValue(parsing: storage.load(forStore: folder.description))
    guard let dataKey = AgeIdentity(file: Bytes(try json.get("dataKey") as String)) else {
      throw SatchelError.storeDamaged("its data key cannot be read.")
    }
    let pair = try KeyPair(
      signingFile: Bytes(json.get("signingKey") as String),
      identityFile: Bytes(json.get("identity") as String))
    return Self(pair: pair, dataKey: dataKey)
  }

  func save(inStore folder: Path, using storage: (any KeyStorage)?, _ environment: Environment)
    throws
  {
    guard let storage, let dataKey else { return try pair.save(inStore: folder, environment) }
    let secret = JSONValue.record([
      "signingKey": pair.signing.file.text, "identity": pair.identity.file.text,
      "dataKey": dataKey.file.text,
    ])
    try storage.save(secret.line, forStore: folder.description)
    try environment.writeWhole(
      Bytes("\(pair.signing.publicKey)\n"), to: Self.marker(inStore: folder))
  }

  /// Holds the public key, and marks the store as locked wherever its secrets are.
  private static func marker(inStore folder: Path) -> Path { folder / "keys" / "locked.pub" }
}
