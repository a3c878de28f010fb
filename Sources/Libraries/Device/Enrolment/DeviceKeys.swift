import SatchelCore
import SatchelCrypto
import SatchelPlatform
import SatchelStorage

struct DeviceKeys: Sendable {
  let pair: KeyPair
  /// Seals a locked device's answers and photos. It opens nothing else.
  let dataKey: AgeIdentity?

  static func isLocked(_ folder: Path, _ files: any FileSystem) throws -> Bool {
    try files.status(of: marker(inStore: folder)) != nil
  }

  static func load(
    fromStore folder: Path, using storage: () throws -> (any KeyStorage)?, _ files: any FileSystem
  ) throws -> Self {
    guard try isLocked(folder, files) else {
      return Self(pair: try KeyPair(inStore: folder, files), dataKey: nil)
    }
    guard let storage = try storage() else { throw SatchelError.locked(folder) }
    guard let key = PublicKey(try files.read(marker(inStore: folder)).text.trimmed) else {
      throw SatchelError.storeDamaged(tr("keys/locked.pub cannot be read."))
    }
    let json = try JSONValue(
      parsing: storage.load(for: LockedStore(deviceID: key.partyID, folder: "\(folder)")))
    guard let dataKey = AgeIdentity(file: Bytes(try json.get("dataKey") as String)) else {
      throw SatchelError.storeDamaged(tr("its data key cannot be read."))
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
    try storage.save(
      secret.line, for: LockedStore(deviceID: pair.signing.publicKey.partyID, folder: "\(folder)"))
    try environment.writeWhole(
      Bytes("\(pair.signing.publicKey)\n"), to: Self.marker(inStore: folder), replacing: true)
  }

  /// Holds the public key, and marks the store as locked wherever its secrets are.
  private static func marker(inStore folder: Path) -> Path { folder / "keys" / "locked.pub" }
}

extension SatchelError {
  static func locked(_ folder: Path) -> Self {
    Self(.storeLocked, tr("The store in \(folder) is locked."), remedy: .givePassphrase)
  }
}
