import SatchelCore
import SatchelCrypto
import SatchelPlatform

/// The two secret keys that a device, a depot or an archive has.
package struct KeyPair: Sendable {
  package let signing: SigningKey
  package let identity: AgeIdentity
  /// A depot keeps those that it has replaced, oldest first, to open what is still on the road.
  package let formerIdentities: [AgeIdentity]

  package init(random: RandomSource, replacing former: KeyPair? = nil) {
    formerIdentities = former.map { $0.formerIdentities + [$0.identity] } ?? []
    signing = SigningKey(random: random)
    identity = AgeIdentity(random: random)
  }

  package init(signingFile: Bytes, identityFile: Bytes) throws {
    guard let signing = SigningKey(file: signingFile),
      let identity = AgeIdentity(file: identityFile)
    else {
      throw SatchelError.storeDamaged(tr("a file in keys/ cannot be read."))
    }
    self.signing = signing
    self.identity = identity
    formerIdentities = Array(AgeIdentity.all(inFile: identityFile).dropFirst())
  }

  package init(inStore store: Path, _ files: any FileSystem) throws {
    try self.init(
      signingFile: files.read(Self.signingFile(inStore: store)),
      identityFile: files.read(Self.identityFile(inStore: store)))
  }

  package var identities: [AgeIdentity] { [identity] + formerIdentities }

  /// What `files(inStore:)` hold.
  package var contents: [Bytes] { [signing.file, identities.flatMap(\.file)] }

  package static func signingFile(inStore store: Path) -> Path { store / "keys" / "signing.key" }
  package static func identityFile(inStore store: Path) -> Path { store / "keys" / "identity.txt" }

  package static func files(inStore store: Path) -> [Path] {
    [signingFile(inStore: store), identityFile(inStore: store)]
  }

  /// Leaves alone a file that is already right.
  package func save(inStore store: Path, _ environment: Environment) throws {
    for (path, content) in zip(Self.files(inStore: store), contents)
    where (try? environment.files.read(path)) != content {
      try environment.writeWhole(content, to: path, replacing: true, isPrivate: true)
    }
  }
}
