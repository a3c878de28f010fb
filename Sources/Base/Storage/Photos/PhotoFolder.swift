import SatchelCore
import SatchelCrypto
import SatchelPlatform
import Synchronization

/// A store's photos, each in a file named by its SHA-256. A locked device and an encrypted backup
/// keep each as an age file.
package struct PhotoFolder: PhotoStorage {
  private struct Seal {
    let key: AgeIdentity
    let recipients: [AgeRecipient]
    var hidesNames = false
  }
  private let folder: Path
  private let stagingFolder: Path
  private let batches = BatchCounter()
  private let seal: Seal?
  private let environment: Environment

  package init(ofStoreIn store: Path, dataKey: AgeIdentity? = nil, _ environment: Environment) {
    folder = store / "photos"
    stagingFolder = store / "tmp" / "photos"
    seal = dataKey.map { Seal(key: $0, recipients: [$0.recipient]) }
    self.environment = environment
  }

  /// Each of an archive's depots has one.
  package init(_ folder: Path, stagingIn stagingFolder: Path, _ environment: Environment) {
    self.folder = folder
    self.stagingFolder = stagingFolder
    self.environment = environment
    seal = nil
  }

  /// Its files' names tell nothing of the photos, and so `forEachHash` cannot list these.
  package init(
    ofBackupIn backup: Path, key: AgeIdentity, recipients: [AgeRecipient],
    _ environment: Environment
  ) {
    folder = backup / "photos"
    stagingFolder = backup / "tmp" / "photos"
    seal = Seal(key: key, recipients: recipients, hidesNames: true)
    self.environment = environment
  }

  package func name(of hash: Digest) -> Digest {
    guard let seal, seal.hidesNames else { return hash }
    return seal.key.tag(for: hash.bytes, purpose: "satchel-backup-name")
  }

  package func path(of hash: Digest) -> Path {
    let name = name(of: hash).description
    return folder / String(name.prefix(2)) / name
  }

  package func readableFile(of hash: Digest) -> Path? { seal == nil ? path(of: hash) : nil }

  package func size(of hash: Digest) throws -> Int? {
    guard let fileSize = try environment.files.status(of: path(of: hash))?.size else { return nil }
    return seal == nil ? fileSize : try open(hash).size
  }

  /// Whether its file is as long as that of a photo of this size must be. It reads nothing.
  package func hasFile(for hash: Digest, sized size: Int) -> Bool {
    let sealedSize = seal.map {
      AgeWriter.fileSize(forPlaintextOf: size, recipients: $0.recipients.count)
    }
    let expected = sealedSize ?? size
    let actual = try? environment.files.status(of: path(of: hash))?.size
    return actual == expected
  }

  package func open(_ hash: Digest) throws -> any ByteSource {
    let file = try environment.files.open(path(of: hash))
    guard let seal else { return file }
    do { return try AgeReader(file, keys: [.identity(seal.key)]).plaintext() } catch is AgeFailure {
      // A store that is being locked has some that are not yet sealed. Damage shows by the hash.
      return file
    }
  }

  package func remove(_ hash: Digest) throws { try environment.files.remove(path(of: hash)) }

  package func forEachHash(_ body: (Digest) throws -> Void) throws {
    for subfolder in try environment.files.list(folder) where environment.files.isFolder(subfolder)
    {
      try environment.files.list(subfolder).compactMap { Digest(hex: $0.name) }.forEach(body)
    }
  }

  package func withBatch<Value>(_ body: (any PhotoBatch) throws -> Value) throws -> Value {
    // What waits here need not outlast a power cut. Its folders are still made and removed durably:
    // a backup can be on FAT, where an entry that is out of date shares clusters with another file.
    let files = environment.files
    let number = try batches.open {
      // A killed process may have left one behind.
      try files.removeDurably([stagingFolder])
    }
    let folder = stagingFolder / String(number)
    defer {
      try? files.removeDurably([folder])
      batches.close { try? files.removeDurably([stagingFolder]) }
    }
    return try body(Batch(self, in: folder))
  }

  /// Counts the batches, so that the first to open and the last to close can tidy up.
  private final class BatchCounter: Sendable {
    private let counts = Mutex((open: 0, ever: 0))

    /// Returns a number for the new batch.
    func open(ifFirst: () throws -> Void) rethrows -> Int {
      try counts.withLock { counts in
        if counts.open == 0 { try ifFirst() }
        counts.open += 1
        counts.ever += 1
        return counts.ever
      }
    }

    func close(ifLast: () -> Void) {
      counts.withLock { counts in
        counts.open -= 1
        if counts.open == 0 { ifLast() }
      }
    }
  }

  private final class Batch: PhotoBatch {
    private let store: PhotoFolder
    private let folder: Path
    private let state = Mutex((count: 0, staged: [Digest: Path]()))

    init(_ store: PhotoFolder, in folder: Path) {
      self.store = store
      self.folder = folder
    }

    func stage(_ source: any ByteSource, expecting expected: Digest?) throws -> Digest {
      let files = store.environment.files
      let path = try state.withLock { state in
        if state.count == 0 {
          try files.makeFolders(store.stagingFolder.folder, isPrivate: true)
          try files.makeFolders(store.stagingFolder, isPrivate: true)
          try files.makeFolders(folder, isPrivate: true)
        }
        state.count += 1
        return folder / String(state.count)
      }
      let hash = try files.write(path) { try copy(source, to: $0) }
      if expected.isNil(or: hash) { state.withLock { $0.staged[hash] = path } }
      return hash
    }

    func commit() throws {
      let files = store.environment.files
      let staged = state.withLock { state in
        defer { state.staged = [:] }
        return state.staged.sorted { $0.value < $1.value }
      }
      guard !staged.isEmpty else { return }
      try files.flush(staged.map(\.value))
      let subfolders = Set(staged.map { store.path(of: $0.key).folder }).sorted()
      for subfolder in subfolders { try files.makeFolder(subfolder, isPrivate: false) }
      try files.flush([store.folder])

      try files.moveDurably(staged.map { ($0.value, store.path(of: $0.key)) }, replacing: true)
    }

    private func copy(_ source: some ByteSource, to sink: ByteSink) throws -> Digest {
      guard let seal = store.seal else { return try Digest(reading: source, copyingTo: sink) }
      let hasher = SHA256()
      try AgeWriter.encrypt(
        source, for: .recipients(seal.recipients), random: store.environment.random,
        observe: { hasher.add($0) }, to: sink)
      return hasher.finish()
    }
  }
}
