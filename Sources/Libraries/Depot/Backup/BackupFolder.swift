import SatchelCore
import SatchelCrypto
import SatchelPlatform
import SatchelStorage

/// A backup on some disk: its label, and the contents that the label names.
///
/// Contents for other keys are written beside the present ones, and the label then changes over in
/// one step. So the folder always has one whole backup.
package struct BackupFolder {
  /// What it takes to restore a backup.
  package enum Secret: Sendable { case recoveryCode, passphrase }

  let path: Path
  let environment: Environment

  package init(_ path: Path, _ environment: Environment) {
    self.path = path
    self.environment = environment
  }

  private var files: any FileSystem { environment.files }
  private var labelFile: Path { path / "backup.json" }
  private var encryptedFolder: Path { path / "encrypted" }
  private var sealedKeysFile: Path { path / "keys" / "sealed.json" }

  /// Nil if it needs none.
  package var secret: Secret? {
    let label = try? label()
    if label?.encryption != nil { return .recoveryCode }
    return label?.sealedKeys != nil || files.exists(sealedKeysFile) ? .passphrase : nil
  }

  func label() throws -> BackupLabel? {
    guard files.exists(labelFile) else { return nil }
    return try locatingErrors(in: "\(labelFile)") {
      try BackupLabel(json: JSONValue(parsing: files.read(labelFile)))
    }
  }

  func save(_ label: BackupLabel) throws {
    try environment.writeWhole(label.json.pretty, to: labelFile, replacing: true)
  }

  func folder(for encryption: BackupLabel.Encryption?) -> Path {
    encryption.map { encryptedFolder / $0.keys.short } ?? path
  }

  /// For reading them with the depot's own keys, which needs no sheet. Those may have changed since.
  func photos(under label: BackupLabel, of keys: KeyPair) -> PhotoFolder {
    let folder = folder(for: label.encryption)
    let earlier =
      label.encryption == nil
      ? nil : try? BackupContents.keys(in: folder, openedBy: keys.identities, files)
    let recipient = label.encryption == nil ? nil : keys.identity.recipient
    return BackupContents(in: folder, of: earlier ?? keys, for: recipient, environment).photos
  }

  /// Removes all that the label does not name. Returns whether any of that could be read.
  func removeAll(butFor encryption: BackupLabel.Encryption?) throws -> Bool {
    guard encryption != nil else {
      try files.removeDurably([encryptedFolder])
      return false
    }
    let readable = ["backup.sqlite", "photos", "tmp", "waiting", "keys"].map { path / $0 }.filter(
      files.exists)
    let others = try files.list(encryptedFolder).filter { $0 != folder(for: encryption) }
    try files.removeDurably(readable + others)
    return !readable.isEmpty
  }

  /// For a restore.
  func open(_ label: BackupLabel, code: RecoveryCode?, passphrase: PassphraseSeal?) throws
    -> (keys: KeyPair, contents: BackupContents)
  {
    guard let encryption = label.encryption else {
      let keys =
        try secret == nil ? KeyPair(inStore: path, files) : sealedKeys(label, openedBy: passphrase)
      return (keys, BackupContents(in: path, of: keys, for: nil, environment))
    }
    guard let code else {
      throw SatchelError(
        .storeLocked,
        tr("The backup in \(path) opens only with the recovery sheet \(encryption.sheet)."),
        remedy: .giveRecoveryCode)
    }
    try code.check(againstSheet: encryption.sheet)
    let folder = folder(for: encryption)
    let keys = try BackupContents.keys(in: folder, openedBy: [code.identity], files)
    return (keys, BackupContents(in: folder, of: keys, for: code.identity.recipient, environment))
  }

  private func sealedKeys(_ label: BackupLabel, openedBy seal: PassphraseSeal?) throws -> KeyPair {
    guard let seal else {
      throw SatchelError(
        .storeLocked, tr("The keys in \(path) are sealed with a passphrase."),
        remedy: .givePassphrase)
    }
    let line = try files.read(sealedKeysFile)
    do {
      let secret = try JSONValue(parsing: seal.open(line, named: "\(sealedKeysFile)"))
      return try KeyPair(
        signingFile: Bytes(secret.get("signingKey") as String),
        identityFile: Bytes(secret.get("identity") as String))
    } catch let failure as PassphraseSeal.Failure {
      guard failure == .wrongPassphrase, label.sealedKeys.isNil(or: Digest(of: line)) else {
        throw SatchelError(
          .storeDamaged, tr("\(sealedKeysFile) cannot be read."), hint: tr("Use another backup."))
      }
      throw SatchelError(
        .passphraseIncorrect,
        tr("That passphrase does not open the keys in \(path). Nothing was changed."),
        hint: tr("Try again."))
    }
  }
}
