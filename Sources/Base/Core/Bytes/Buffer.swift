import Synchronization

/// Page-aligned memory for moving bytes in bulk. It belongs to one thread at a time.
package final class Buffer: @unchecked Sendable {
  package let space: UnsafeMutableRawBufferPointer
  /// How much of `space` is filled.
  package var count = 0

  package init(capacity: Int) {
    space = .allocate(byteCount: capacity, alignment: 4096)
  }

  deinit { space.deallocate() }

  package var capacity: Int { space.count }
  package var filled: UnsafeRawBufferPointer { UnsafeRawBufferPointer(space.part(0..<count)) }
}

/// Lends buffers again and again, since fresh memory costs a page fault for every 4 KiB.
package final class BufferPool: Sendable {
  package let capacity: Int
  private let idle = Mutex<[Buffer]>([])

  package init(capacity: Int) { self.capacity = capacity }

  package func take() -> Buffer { idle.withLock { $0.popLast() } ?? Buffer(capacity: capacity) }

  package func give(_ buffer: Buffer) { idle.withLock { $0.append(buffer) } }
}

extension UnsafeMutableRawBufferPointer {
  package func part(_ range: Range<Int>) -> Self { Self(rebasing: self[range]) }
}

extension UnsafeRawBufferPointer {
  package func part(_ range: Range<Int>) -> Self { Self(rebasing: self[range]) }
}
