import Dispatch
import SatchelCore
import SatchelDepot
import SatchelDevice
import SatchelPlatform
import SatchelStorage
import Synchronization
import Testing

@testable import TestSupport

/// A file of several stretches, which are read back while later ones are written.
@Suite(.failsOnHang) struct ReadBackTests {
  private static let size = 70 << 20
  private let scratch: Scratch

  init() throws { scratch = try Scratch() }

  private func write(on files: ObservedDisk) throws -> WrittenFile {
    var environment = Environment()
    environment.files = files
    let staging = Staging(in: scratch.path, environment)
    // Not a divisor of a stretch, so pieces straddle their borders.
    let piece = Seeded(1).bytes(1 << 16) + Bytes(repeating: 7, count: 1_000_003)
    return try staging.writeAndReadBack(size: nil) { sink in
      for start in stride(from: 0, to: Self.size, by: piece.count) {
        try piece.prefix(Self.size - start).withUnsafeBytes(sink)
      }
    }
  }

  @Test func aSoundDiskPasses() throws {
    #expect(try write(on: ObservedDisk()).size == Self.size)
  }

  @Test(arguments: [0, (32 << 20) - 1, 32 << 20, 50_000_000, size - 1])
  func oneWrongBitAnywhereFails(position: Int) throws {
    let files = ObservedDisk(onRead: { _, offset, bytes in
      if (offset..<offset + bytes.count).contains(position) { bytes[position - offset] ^= 1 }
    })
    #expect(failure { try write(on: files) }?.code == .fileDamaged)
    #expect(try scratch.path.files().isEmpty)
  }

  @Test func aStickThatWritesItsEndOverItsStartFails() throws {
    let hasReachedEnd = Atomic(false)
    let files = ObservedDisk(onRead: { _, offset, bytes in
      if offset >= 64 << 20 { hasReachedEnd.store(true, ordering: .releasing) }
      if offset == 0, hasReachedEnd.load(ordering: .acquiring) { bytes[0] ^= 1 }
    })
    #expect(failure { try write(on: files) }?.code == .fileDamaged)
  }
}
