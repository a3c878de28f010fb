import SatchelCore
import SatchelCrypto
import SatchelPlatform
import SatchelStorage
import Testing

@testable import SatchelArchive
@testable import TestSupport

/// The contract of `PhotoStorage`. A new implementation is a new case of `Kind`.
@Suite(.failsOnHang) struct PhotoStorageTests {
  enum Kind: CaseIterable {
    case folder, sealedFolder, bucket

    /// Where there is no S3 server, `ObjectTests` says so.
    static let allCases: [Kind] =
      [.folder, .sealedFolder] + (ObjectServer.isWanted ? [.bucket] : [])
  }

  /// An empty storage, with a way to change a photo's bytes behind its back.
  private struct Subject {
    let storage: any PhotoStorage
    let corrupt: (Digest) throws -> Void
  }

  private let scratch: Scratch
  private let content = Seeded(1).bytes(200_000)
  private var hash: Digest { Digest(of: content) }

  init() throws { scratch = try Scratch() }

  private func make(_ kind: Kind) throws -> Subject {
    if kind == .bucket {
      let bucket = try ObjectTests.bucket(SharedServers.withObjects { $0.newPlace() }, in: scratch)
      let depot = PartyID(derivedFrom: hash)
      try bucket.prepare()
      return Subject(storage: S3Photos(bucket: bucket, depot: depot)) { hash in
        try bucket.put(MemorySource([0]), hash: Digest(of: [0]), at: "\(depot)/\(hash)")
      }
    }
    _ = try scratch.folder("photos")
    let key = kind == .sealedFolder ? AgeIdentity(random: Seeded(2).bytes) : nil
    let folder = PhotoFolder(ofStoreIn: scratch.path, dataKey: key, Environment())
    return Subject(storage: folder) { hash in try folder.path(of: hash).edit { $0[1000] ^= 1 } }
  }

  private func store(_ bytes: Bytes, in storage: any PhotoStorage) throws {
    try storage.withBatch { batch in
      _ = try batch.stage(MemorySource(bytes))
      try batch.commit()
    }
  }

  private func hashes(in storage: any PhotoStorage) throws -> [Digest] {
    var hashes: [Digest] = []
    try storage.forEachHash { hashes.append($0) }
    return hashes.sorted()
  }

  @Test(arguments: Kind.allCases) func aCommittedPhotoComesBackAsItWentIn(kind: Kind) throws {
    let storage = try make(kind).storage
    try store(content, in: storage)
    #expect(try storage.open(hash).allBytes() == content)
    #expect(try storage.open(hash).bytes(at: 70_000, count: 10) == Bytes(content[70_000..<70_010]))
    #expect(try storage.size(of: hash) == content.count)
    #expect(storage.condition(of: hash) == .whole)
    #expect(try storage.readableFile(of: hash)?.bytes ?? content == content)
  }

  @Test(arguments: Kind.allCases) func aPhotoThatIsNotThereIsSaidToBeMissing(kind: Kind) throws {
    let storage = try make(kind).storage
    #expect(try storage.size(of: hash) == nil)
    #expect(failure { try storage.open(hash) }?.code == .notFound)
    #expect(storage.condition(of: hash) == .missing)
    #expect(failure { try storage.remove(hash) } == nil)
  }

  /// An upload is whole and durable by itself, and shows at once.
  @Test(arguments: [Kind.folder, .sealedFolder]) func nothingShowsInAFolderUnlessItIsCommitted(
    kind: Kind
  ) throws {
    let storage = try make(kind).storage
    try storage.withBatch { batch in
      let staged = try batch.stage(MemorySource(content))
      #expect(staged == hash)
      #expect(!storage.contains(hash))
    }
    try storage.withBatch { try $0.commit() }
    #expect(try hashes(in: storage) == [])
  }

  @Test(arguments: Kind.allCases) func aPhotoThatIsNotTheExpectedOneIsDropped(kind: Kind) throws {
    let storage = try make(kind).storage
    try storage.withBatch { batch in
      let staged = try batch.stage(MemorySource([1]), expecting: hash)
      #expect(staged == Digest(of: [1]))
      try batch.commit()
    }
    #expect(try hashes(in: storage) == [])
  }

  @Test(arguments: Kind.allCases) func corruptionIsNoticedAndStoringAgainMendsIt(kind: Kind) throws
  {
    let subject = try make(kind)
    try store(content, in: subject.storage)
    try subject.corrupt(hash)
    #expect(subject.storage.condition(of: hash) == .altered)
    try store(content, in: subject.storage)
    #expect(subject.storage.condition(of: hash) == .whole)
  }

  @Test(arguments: Kind.allCases) func threadsShareABatchAndEachPhotoIsKeptOnce(kind: Kind) throws {
    let storage = try make(kind).storage
    let photos = (0..<40).map { Seeded($0 % 20).bytes(100) }
    try storage.withBatch { batch in
      try workInOrder(on: photos, work: { try batch.stage(MemorySource($0)) }, consume: { _ in })
      try batch.commit()
    }
    #expect(try hashes(in: storage) == Set(photos.map { Digest(of: $0) }).sorted())
  }

  @Test(arguments: Kind.allCases) func removingTakesOnlyThatPhoto(kind: Kind) throws {
    let storage = try make(kind).storage
    try store(content, in: storage)
    try store([1], in: storage)
    try storage.remove(hash)
    #expect(try hashes(in: storage) == [Digest(of: [1])])
  }

  @Test(arguments: Kind.allCases) func batchesThatAreOpenAtOnceLeaveEachOtherAlone(kind: Kind)
    throws
  {
    let storage = try make(kind).storage
    try storage.withBatch { outer in
      _ = try outer.stage(MemorySource(content))
      try store([1], in: storage)
      try outer.commit()
    }
    #expect(try hashes(in: storage) == [hash, Digest(of: [1])].sorted())
  }
}
