import SatchelCore
import SatchelCrypto
import SatchelPlatform
import SatchelStorage

/// A member on its way into a container.
package struct OutboundMember: Sendable {
  let entry: Manifest.Member
  let open: @Sendable () throws -> any ByteSource

  package init(
    name: String, size: Int, sha256: Digest, open: @escaping @Sendable () throws -> any ByteSource
  ) {
    entry = Manifest.Member(name: name, size: size, sha256: sha256)
    self.open = open
  }

  package init(name: String, content: Bytes) {
    self.init(name: name, size: content.count, sha256: Digest(of: content)) {
      MemorySource(content)
    }
  }
}

/// A member could not be read, or is not what its hash says. The container is not written.
package struct UnreadableMember: Error {
  package let name: String
}

/// A signed container, ready to be streamed out.
package struct ContainerWriter: Sendable {
  package let kind: FileKind
  /// The SHA-256 of the manifest.
  package let id: Digest
  private let members: [OutboundMember]
  private let lock: AgeLock
  private let note: AgeNote?

  package init(
    _ manifest: Manifest, members: [OutboundMember], signedBy key: SigningKey, for lock: AgeLock,
    note: AgeNote? = nil
  ) throws {
    var manifest = manifest
    manifest.members = members.map(\.entry)
    let text = manifest.text
    try Limit.members.check(members.count)
    try Limit.manifestBytes.check(text.count)
    let opening = [
      OutboundMember(name: Layout.manifestName, content: text),
      OutboundMember(name: Layout.signatureName, content: key.sign(text, as: .manifest).armoured),
    ]
    kind = manifest.kind
    id = opening[0].entry.sha256
    self.members = opening + members
    self.lock = lock
    self.note = note
  }

  package var fileSize: Int {
    AgeWriter.fileSize(forPlaintextOf: archiveSize, recipients: lock.recipientCount, note: note)
  }

  private var archiveSize: Int {
    members.reduce(Layout.trailerSize) { $0 + Layout.span(ofMemberSized: $1.entry.size) }
  }

  package func write(random: RandomSource, to sink: ByteSink) throws {
    let archive = try ArchiveStream(members)
    try AgeWriter.encrypt(
      size: archiveSize, for: lock, note: note, random: random, fill: archive.fill, to: sink)
  }

  /// The whole file, for sending over a network.
  package func written(to spool: Spool, random: RandomSource) throws -> any SharedSource {
    try write(random: random) { try spool.append($0) }
    return try spool.finish()
  }
}

/// Turns libarchive's pushing into pulling: it makes as much of the archive as is asked for.
private final class ArchiveStream {
  private final class Target {
    var room = UnsafeMutableRawBufferPointer(start: nil, count: 0)
    /// Headers and padding that came out beyond the room.
    var overflow = Bytes()

    func receive(_ bytes: UnsafeRawBufferPointer) {
      let count = min(bytes.count, room.count)
      room.copyMemory(from: bytes.part(0..<count))
      room = room.part(count..<room.count)
      overflow += bytes[count...]
    }
  }

  /// Photos that were taken days ago are not in the page cache, and each would keep the cores waiting.
  private static let mostBytesAhead = 16 << 20
  private static let mostMembersAhead = 32

  private let target = Target()
  private let archive: ArchiveWriter
  private let piece = Buffer(capacity: 1 << 17)
  private var waiting: ArraySlice<OutboundMember>
  /// The first few of those, which the disk has been asked for. Nil for one that could not be opened.
  private var ahead: [(any ByteSource)?] = []
  private var current: (entry: Manifest.Member, source: any ByteSource, hasher: SHA256)?
  private var offset = 0
  private var isFinished = false

  init(_ members: [OutboundMember]) throws {
    waiting = members[...]
    archive = try ArchiveWriter(.ustar, sink: target.receive)
  }

  func fill(_ buffer: UnsafeMutableRawBufferPointer) throws {
    let earlier = target.overflow
    target.room = buffer
    target.overflow = []
    earlier.withUnsafeBytes(target.receive)
    while !target.room.isEmpty { try advance() }
  }

  private func advance() throws {
    guard let (entry, source, hasher) = current else { return try beginNextMember() }
    let wanted = min(entry.size - offset, target.room.count, piece.capacity)
    guard let count = try? source.read(into: piece.space.part(0..<wanted), at: offset),
      count == wanted
    else {
      throw UnreadableMember(name: entry.name)
    }
    piece.count = count
    hasher.add(piece.filled)
    try archive.write(piece.filled)
    offset += count
    guard offset == entry.size else { return }
    guard hasher.finish() == entry.sha256 else { throw UnreadableMember(name: entry.name) }
    current = nil
  }

  private func beginNextMember() throws {
    precondition(!isFinished, "libarchive wrote less than the layout says")
    openAhead()
    guard let member = waiting.popFirst() else {
      isFinished = true
      return try archive.finish()
    }
    guard let source = ahead.removeFirst() else { throw UnreadableMember(name: member.entry.name) }
    current = (member.entry, source, SHA256())
    offset = 0
    try archive.begin(member.entry.name, size: member.entry.size)
  }

  private func openAhead() {
    var size = 0
    for (index, member) in waiting.prefix(Self.mostMembersAhead).enumerated() {
      size += member.entry.size
      guard index == 0 || size <= Self.mostBytesAhead else { return }
      guard index == ahead.count else { continue }
      let source = try? member.open()
      source?.prefetch(0..<min(member.entry.size, Self.mostBytesAhead))
      ahead.append(source)
    }
  }
}
