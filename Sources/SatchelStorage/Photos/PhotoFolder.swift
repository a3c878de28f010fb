import SatchelCore
import SatchelCrypto
import SatchelPlatform
import Synchronization

/// A store's photos, each in a file named by its SHA-256. A locked device keeps each as an age
/// file for its data key.
package struct PhotoFolder: PhotoStorage {
  private let folder: Path
  private let stagingFolder: Path
  private let dataKey: AgeIdentity?
  private let environment: Environment

  package init(ofStoreIn store: Path, dataKey: AgeIdentity? = nil, _ environment: Environment) {
    folder = store / "photos"
    stagingFolder = store / "tmp" / "photos"
    self.dataKey = dataKey
    self.environment = environment
  }

  package func path(of hash: Digest) -> Path {
    let name = hash.description
    return folder / String(name.prefix(2)) / name
  }

  package func readableFile(of hash: Digest) -> Path? { dataKey == nil ? path(of: hash) : nil }

  package func size(of hash: Digest) throws -> Int? {
    guard let fileSize = try environment.files.status(of: path(of: hash))?.size else { return nil }
    return dataKey == nil ? fileSize : try open(hash).size
  }

  package func open(_ hash: Digest) throws -> any ByteSource {
    let file = try environment.files.open(path(of: hash))
    return try dataKey.map { try AgeReader(file, keys: [.identity($0)]).plaintext() } ?? file
  }

  package func remove(_ hash: Digest) throws { try environment.files.remove(path(of: hash)) }

  package func forEachHash(_ body: (Digest) throws -> Void) throws {
    for subfolder in try environment.files.list(folder) where environment.files.isFolder(subfolder)
    {
      try environment.files.list(subfolder).compactMap { Digest(hex: $0.name) }.forEach(body)
    }
  }

  package func withBatch<Value>(_ body: (any PhotoBatch) throws -> Value) throws -> Value {
    // A killed process may have left one behind.
    if environment.files.exists(stagingFolder) { try environment.files.removeTree(stagingFolder) }
    defer {
      if environment.files.exists(stagingFolder) {
        try? environment.files.removeTree(stagingFolder)
      }
    }
    return try body(Batch(self))
  }

  private final class Batch: PhotoBatch {
    private let store: PhotoFolder
    private let state = Mutex((count: 0, staged: [Digest: Path]()))

    init(_ store: PhotoFolder) { self.store = store }

    func stage(_ source: any ByteSource, expecting expected: Digest?) throws -> Digest {
      let files = store.environment.files
      let path = try state.withLock { state in
        if state.count == 0 {
          try files.makeFolders(store.stagingFolder.folder, isPrivate: true)
          try files.makeFolders(store.stagingFolder, isPrivate: true)
        }
        state.count += 1
        return store.stagingFolder / String(state.count)
      }
      let hash = try files.write(path) { try copy(source, to: $0) }
      if hash == expected ?? hash { state.withLock { $0.staged[hash] = path } }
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
      guard let dataKey = store.dataKey else { return try Digest(reading: source, copyingTo: sink) }
      let hasher = SHA256()
      var offset = 0
      try AgeWriter.encrypt(
        size: source.size, for: .recipient(dataKey.recipient), random: store.environment.random,
        fill: { buffer in
          guard try source.read(into: buffer, at: offset) == buffer.count else {
            throw SatchelError(
              .photoUnreadable, "The file shrank while it was being read.", hint: "Try again.")
          }
          offset += buffer.count
          hasher.add(UnsafeRawBufferPointer(buffer))
        }, to: sink)
      return hasher.finish()
    }
  }
}
