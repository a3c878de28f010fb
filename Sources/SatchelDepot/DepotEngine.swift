import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelPlatform
import SatchelStorage

/// Does a depot's work, and blocks while it does. `Depot` is its face for apps.
///
/// One instance serves one thread. Any number of instances and processes may share a store.
package final class DepotEngine {
  package let id: PartyID
  package let name: String
  /// Writes and uses repair data. Without it, damage is only salvaged.
  package private(set) var parity: (any ParityCodec)?
  let store: DepotStore
  let keys: KeyPair

  package convenience init(opening folder: Path, environment: Environment = Environment()) throws {
    try self.init(Store(opening: folder, as: .depot, environment))
  }

  init(_ base: Store) throws {
    store = DepotStore(base)
    keys = try KeyPair(inStore: base.folder, base.environment.files)
    id = try store.base.required("id")
    name = try store.base.required("name")
    guard keys.signing.publicKey.partyID == id else {
      throw SatchelError.storeDamaged("its signing key is not the one that it was made with.")
    }
  }

  package static func create(
    in folder: Path, name: String, environment: Environment = Environment()
  ) throws -> DepotEngine {
    let name = try checkedName(name, of: "A depot")
    let keys = KeyPair(random: environment.random)
    try Store.create(in: folder, as: .depot, environment) { unfinished in
      try keys.save(inStore: unfinished, environment)
    } fill: { base in
      let store = DepotStore(base)
      try store.change { ledger in
        try base.set("id", to: keys.signing.publicKey.partyID)
        try base.set("name", to: name)
        try store.save(Settings())
        try ledger.append(
          .depot, ["depotId": keys.signing.publicKey.partyID, "signingKey": keys.signing.publicKey])
      }
    }
    return try DepotEngine(opening: folder, environment: environment)
  }

  package func equipped(with capabilities: [Capability]) -> DepotEngine {
    parity = capabilities.part((any ParityCodec).self)
    return self
  }

  package var folder: Path { store.base.folder }
  package var scratchFolder: Path { store.base.scratchFolder }
  package var environment: Environment { store.base.environment }
  package var signingKey: PublicKey { keys.signing.publicKey }
  package var recipient: AgeRecipient { keys.identity.recipient }
  /// Opens bundles with `age -d -i`.
  package var identityFile: Path { KeyPair.identityFile(inStore: folder) }

  var photos: PhotoStore { PhotoStore(ofStoreIn: folder, environment) }
  var tools: MediaTools {
    MediaTools(environment, parity: parity, scratchFolder: store.base.scratchFolder)
  }

  /// How long to wait for another process's lock before giving up. Nil is for ever.
  package func setLockTimeout(_ patience: Duration?) {
    store.base.environment.lockTimeout = patience
  }

  package func diskWarnings() throws -> [Warning] { try store.base.diskWarnings() }

  package func accounts() throws -> [Account] { try store.accounts() }

  package func settings() throws -> Settings { try store.settings() }

  package func set(_ key: String, to value: String) throws -> Settings {
    try store.change { ledger in
      var settings = try store.settings()
      try settings.set(key, to: value)
      try store.save(settings)
      try ledger.append(.settings, ["hash": Digest(of: settings.json.line)])
      return settings
    }
  }

  func sign(_ checkpoint: Checkpoint) -> SignedCheckpoint {
    SignedCheckpoint(checkpoint, of: id, signedBy: keys.signing)
  }

  func sign(_ operation: ReportOperation) throws -> SignedLine {
    let line = try operation.line()
    return SignedLine(line: line, signature: keys.signing.sign(line, as: .operation))
  }

  /// A name with its spacing tidied.
  static func checkedName(_ typed: String, of subject: String) throws -> String {
    let name = typed.split(whereSeparator: \.isWhitespace).joined(separator: " ")
    guard (1...200).contains(name.unicodeScalars.count), !name.hasControlCharacters,
      name.contains(where: { $0.isLetter || $0.isNumber })
    else {
      throw SatchelError.invalid(
        "\(subject) needs a name of 1 to 200 ordinary characters, with a letter or digit among them."
      )
    }
    return name
  }
}
