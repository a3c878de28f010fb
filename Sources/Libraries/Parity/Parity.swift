import SatchelCore
import SatchelFormat
import SatchelPlatform

/// Block checksums and Reed-Solomon data for a file on a medium.
package struct Parity: ParityCodec {
  package init() {}

  package func paritySize(forFileOf size: Int, percent: Int) -> Int {
    guard percent > 0 else { return 0 }
    // Rounding makes the size jump about, so this bounds it for every smaller file too.
    let layout = ParityLayout(fileSize: size, fileHash: Digest { _ in }, percent: percent)
    return layout.paritySize + (layout.groups > 1 ? layout.groups * layout.blockSize : 0)
  }

  package func writeParity(
    for file: any SharedSource, sha256: Digest, percent: Int, to sink: ByteSink
  ) throws {
    let layout = ParityLayout(fileSize: file.size, fileHash: sha256, percent: percent)
    let groups = Groups(layout, file: file)
    try layout.header.withUnsafeBytes(sink)
    try workInOrder(on: 0..<layout.groups, work: groups.record) { try $0.withUnsafeBytes(sink) }
    try layout.header.withUnsafeBytes(sink)
  }

  package func subject(of parity: any SharedSource) -> (size: Int, sha256: Digest)? {
    ParityLayout(of: parity).map { ($0.fileSize, $0.fileHash) }
  }

  package func isWhole(_ parity: any SharedSource) -> Bool {
    guard let layout = ParityLayout(of: parity), parity.size == layout.paritySize else {
      return false
    }
    let groups = Groups(layout, file: MemorySource([]))
    return (0..<layout.groups).allSatisfy { groups.isWhole($0, in: parity) }
  }

  package func resembles(_ file: any SharedSource, parity: any SharedSource) -> Bool {
    guard let layout = ParityLayout(of: parity) else { return false }
    let groups = Groups(layout, file: file)
    // A file of a few blocks may be damaged in all of them.
    return layout.fileSize == file.size
      || (0..<min(layout.groups, 3)).contains { groups.hasMatchingBlock($0, in: parity) }
  }

  package func repair(_ file: any SharedSource, parity: any SharedSource, spool: Spool) throws -> (
    any SharedSource
  )? {
    guard let layout = ParityLayout(of: parity) else { return nil }
    let groups = Groups(layout, file: file)
    var patches: [Int: Int] = [:]
    file.prefetch(0..<file.size)
    try workInOrder(
      on: 0..<min(layout.groups, parity.size / layout.recordSize + 1)
    ) {
      groups.mend($0, from: parity)
    } consume: { blocks in
      for (block, content) in blocks {
        patches[block] = try content.withUnsafeBytes(spool.append).lowerBound
      }
    }
    guard !patches.isEmpty || file.size > layout.fileSize else { return nil }
    let reach = max(file.size, ((patches.keys.max() ?? 0) + 1) * layout.blockSize)
    return MendedFile(
      size: min(layout.fileSize, reach), original: file, blockSize: layout.blockSize,
      patches: patches, patchData: try spool.finish())
  }
}

/// Works on one group of blocks at a time, on any thread.
private struct Groups: Sendable {
  private let layout: ParityLayout
  private let file: any SharedSource
  private let code: ReedSolomon
  private let pool: BufferPool

  init(_ layout: ParityLayout, file: any SharedSource) {
    self.layout = layout
    self.file = file
    code = ReedSolomon(data: layout.dataBlocks, parity: layout.parityBlocks)
    pool = BufferPool(capacity: (layout.dataBlocks + layout.parityBlocks) * layout.blockSize)
  }

  @Sendable func record(of group: Int) throws -> Bytes {
    try withBlocks { blocks in
      let data = blocks[0]
      let parity = Array(blocks[layout.dataBlocks...])
      for block in parity { block.initializeMemory(as: UInt8.self, repeating: 0) }
      var checksums = Bytes()
      for row in 0..<layout.dataBlocks {
        try readData(row, of: group, into: data)
        checksums += Checksum.of(data)
        code.add(data, asRow: row, to: parity)
      }
      let table = Checksum.sealed(checksums + parity.flatMap(Checksum.of))
      var record = table
      record.reserveCapacity(layout.recordSize)
      for block in parity { record += UnsafeRawBufferPointer(block) }
      record += table
      return record
    }
  }

  /// The group's damaged blocks as they should be, or none if that cannot be worked out.
  func mend(_ group: Int, from parity: any SharedSource) -> [(block: Int, content: Bytes)] {
    guard let table = table(of: group, in: parity) else { return [] }
    return withBlocks { blocks in
      func isLost(_ row: Int) -> Bool {
        !load(row, of: group, parity: parity, into: blocks[row], table: table)
      }
      let damaged = (0..<layout.dataBlocks).filter(isLost)
      guard !damaged.isEmpty,
        code.decode(
          blocks, lost: Set(damaged + blocks.indices.dropFirst(layout.dataBlocks).filter(isLost))),
        damaged.allSatisfy({ Checksum.of(blocks[$0])[...] == table[4 * $0..<4 * $0 + 4] })
      else { return [] }
      return damaged.map { (layout.block($0, of: group), Bytes(blocks[$0])) }
    }
  }

  func isWhole(_ group: Int, in parity: any SharedSource) -> Bool {
    guard let table = table(of: group, in: parity) else { return false }
    return withBlocks { blocks in
      blocks.indices.dropFirst(layout.dataBlocks).allSatisfy {
        load($0, of: group, parity: parity, into: blocks[$0], table: table)
      }
    }
  }

  func hasMatchingBlock(_ group: Int, in parity: any SharedSource) -> Bool {
    guard let table = table(of: group, in: parity) else { return false }
    return withBlocks { blocks in
      (0..<layout.dataBlocks).contains { row in
        layout.block(row, of: group) * layout.blockSize < layout.fileSize
          && load(row, of: group, parity: parity, into: blocks[row], table: table)
      }
    }
  }

  private func withBlocks<Value>(_ body: ([UnsafeMutableRawBufferPointer]) throws -> Value) rethrows
    -> Value
  {
    let buffer = pool.take()
    defer { pool.give(buffer) }
    return try body(
      stride(from: 0, to: buffer.capacity, by: layout.blockSize).map {
        buffer.space.part($0..<$0 + layout.blockSize)
      })
  }

  private func table(of group: Int, in parity: any SharedSource) -> Bytes? {
    let start = layout.recordOffset(of: group)
    return [start, start + layout.recordSize - layout.tableSize].lazy.compactMap {
      try? parity.bytes(at: $0, count: layout.tableSize)
    }
    .first { $0.count == layout.tableSize && Checksum.isSealed($0) }
  }

  /// Reads a data or parity block, and returns whether it is sound. A read error is damage.
  private func load(
    _ row: Int, of group: Int, parity: any SharedSource, into block: UnsafeMutableRawBufferPointer,
    table: Bytes
  ) -> Bool {
    if row < layout.dataBlocks {
      guard (try? readData(row, of: group, into: block)) != nil else { return false }
    } else {
      let offset =
        layout.recordOffset(of: group) + layout.tableSize + (row - layout.dataBlocks)
        * layout.blockSize
      guard (try? parity.read(into: block, at: offset)) == block.count else { return false }
    }
    return Checksum.of(block)[...] == table[4 * row..<4 * row + 4]
  }

  private func readData(_ row: Int, of group: Int, into block: UnsafeMutableRawBufferPointer) throws
  {
    let offset = layout.block(row, of: group) * layout.blockSize
    let count = max(0, min(block.count, layout.fileSize - offset))
    guard try file.read(into: block.part(0..<count), at: offset) == count else {
      throw SatchelError.damaged(tr("It is cut off."))
    }
    block.part(count..<block.count).initializeMemory(as: UInt8.self, repeating: 0)
  }
}

/// A damaged file seen through its repaired blocks. The medium is never written to.
private struct MendedFile: SharedSource {
  let size: Int
  let original: any SharedSource
  let blockSize: Int
  /// Where each repaired block starts in `patchData`.
  let patches: [Int: Int]
  let patchData: any SharedSource

  func read(into buffer: UnsafeMutableRawBufferPointer, at offset: Int) throws -> Int {
    let total = max(0, min(buffer.count, size - offset))
    var done = 0
    while done < total {
      let (block, within) = (offset + done).quotientAndRemainder(dividingBy: blockSize)
      let part = buffer.part(done..<min(total, done + blockSize - within))
      let count =
        try patches[block].map { try patchData.read(into: part, at: $0 + within) }
        ?? original.read(into: part, at: offset + done)
      part.part(count..<part.count).initializeMemory(as: UInt8.self, repeating: 0)
      done += part.count
    }
    return total
  }
}
