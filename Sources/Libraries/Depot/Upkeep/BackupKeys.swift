import SatchelCore
import SatchelCrypto
import SatchelPlatform
import SatchelStorage

/// The depot's secret keys in a backup: as they are, or sealed with a passphrase.
package struct BackupKeys {
  private let backup: BackupFolder

  init(in backup: BackupFolder) { self.backup = backup }

  package init(inBackup path: Path, _ environment: Environment) {
    backup = BackupFolder(path: path, environment: environment)
  }

  private var files: any FileSystem { backup.environment.files }
  private var sealedFile: Path { backup.path / "keys" / "sealed.json" }

  package var areSealed: Bool {
    files.exists(sealedFile) || (try? backup.label())?.sealedKeys != nil
  }

  /// Keys that are sealed stay so, and then need no passphrase. Returns the sealed file's hash.
  func save(_ keys: KeyPair, sealedBy seal: PassphraseSeal?) throws -> Digest? {
    guard seal != nil || areSealed else {
      try keys.save(inStore: backup.path, backup.environment)
      return nil
    }
    var line = try wholeSealedFile()
    if let line, let seal {
      // So that nobody comes to trust a passphrase that does not open it.
      _ = try open(line, by: seal)
    } else if let seal {
      let secret = JSONValue.record([
        "signingKey": keys.signing.file.text, "identity": keys.identity.file.text,
      ])
      line = try seal.seal(secret.line, random: backup.environment.random)
      try backup.environment.writeWhole(
        line ?? [], to: sealedFile, replacing: true, isPrivate: true)
    }
    guard let line else {
      throw SatchelError(
        .storeDamaged, tr("The sealed keys in \(backup.path) are damaged, so no backup was made."),
        remedy: .sealBackup)
    }
    try files.removeDurably([
      KeyPair.signingFile(inStore: backup.path), KeyPair.identityFile(inStore: backup.path),
    ])
    return Digest(of: line)
  }

  func load(openedBy seal: PassphraseSeal?) throws -> KeyPair {
    guard areSealed else { return try KeyPair(inStore: backup.path, files) }
    guard let seal else {
      throw SatchelError(
        .storeLocked, tr("The keys in \(backup.path) are sealed with a passphrase."),
        remedy: .givePassphrase)
    }
    return try open(files.read(sealedFile), by: seal)
  }

  private func wholeSealedFile() throws -> Bytes? {
    guard files.exists(sealedFile) else { return nil }
    let line = try files.read(sealedFile)
    let expected = try backup.label()?.sealedKeys
    return expected.isNil(or: Digest(of: line)) ? line : nil
  }

  private func open(_ line: Bytes, by seal: PassphraseSeal) throws -> KeyPair {
    do {
      let secret = try JSONValue(parsing: seal.open(line, named: "\(sealedFile)"))
      return try KeyPair(
        signingFile: Bytes(secret.get("signingKey") as String),
        identityFile: Bytes(secret.get("identity") as String))
    } catch let failure as PassphraseSeal.Failure {
      guard failure == .wrongPassphrase, try wholeSealedFile() != nil else {
        throw SatchelError(
          .storeDamaged, tr("\(sealedFile) cannot be read."), hint: tr("Use another backup."))
      }
      throw SatchelError(
        .passphraseIncorrect,
        tr("That passphrase does not open the keys in \(backup.path). Nothing was changed."),
        hint: tr("Try again. A new passphrase needs a backup in a new folder."))
    }
  }
}
