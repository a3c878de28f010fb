import SatchelCore

/// How a file's blocks are grouped, and where each group's repair data lies in the parity file.
///
/// Blocks are dealt into groups like cards, so a long run of damage is shared among all groups.
/// Each round of the deal starts at another group, so evenly spaced holes are shared too.
struct ParityLayout: Sendable {
  static let headerSize = 76
  private static let magic = Bytes("satchel-parity1\n")

  let fileSize: Int
  let fileHash: Digest
  let blockSize: Int
  let groups: Int
  /// In each group.
  let (dataBlocks, parityBlocks): (Int, Int)

  init(fileSize: Int, fileHash: Digest, percent: Int) {
    self.fileSize = fileSize
    self.fileHash = fileHash
    blockSize = [4096, 8192, 16384].first { fileSize <= $0 * 12_800 } ?? 32768
    let blocks = max(1, fileSize.dividedRoundingUp(by: blockSize))
    // A Reed-Solomon code over bytes has at most 255 blocks.
    groups = blocks.dividedRoundingUp(by: min(200, 25_400 / (100 + percent)))
    dataBlocks = blocks.dividedRoundingUp(by: groups)
    // Three blocks mend any 8 KiB, however small the file.
    parityBlocks = max((dataBlocks * percent).dividedRoundingUp(by: 100), min(dataBlocks, 3))
  }

  /// From either copy of the header.
  init?(of parity: some ByteSource) {
    let copies = [0, max(0, parity.size - Self.headerSize)].lazy.compactMap {
      try? parity.bytes(at: $0, count: Self.headerSize)
    }
    guard
      let header = copies.first(where: {
        $0.count == Self.headerSize && $0.starts(with: Self.magic) && Checksum.isSealed($0)
      }),
      let hash = Digest(bytes: Bytes(header[24..<56])), header[16..<19].allSatisfy({ $0 == 0 })
    else { return nil }
    func number(_ offset: Int, _ count: Int = 4) -> Int {
      header[offset..<offset + count].reduce(0) { $0 << 8 | Int($1) }
    }
    fileSize = number(19, 5)
    fileHash = hash
    blockSize = number(56)
    groups = number(60)
    dataBlocks = number(64)
    parityBlocks = number(68)
    guard [4096, 8192, 16384, 32768].contains(blockSize),
      min(groups, dataBlocks, parityBlocks) >= 1,
      dataBlocks + parityBlocks <= 255, fileSize <= 4 << 30,
      dataBlocks == max(1, fileSize.dividedRoundingUp(by: blockSize)).dividedRoundingUp(by: groups)
    else { return nil }
  }

  var header: Bytes {
    let numbers = [blockSize, groups, dataBlocks, parityBlocks].flatMap {
      Checksum.bytes(UInt32($0))
    }
    return Checksum.sealed(
      Self.magic + withUnsafeBytes(of: UInt64(fileSize).bigEndian) { Bytes($0) } + fileHash.bytes
        + numbers)
  }

  /// A group's checksums: one for each block, and one over those.
  var tableSize: Int { 4 * (dataBlocks + parityBlocks + 1) }
  /// A group's record: its table, its parity blocks, and its table again.
  var recordSize: Int { 2 * tableSize + parityBlocks * blockSize }
  var paritySize: Int { 2 * Self.headerSize + groups * recordSize }

  func recordOffset(of group: Int) -> Int { Self.headerSize + group * recordSize }

  /// Which block of the file is the `row`th of a group. One past the file's end counts as zeros.
  func block(_ row: Int, of group: Int) -> Int {
    var mixed = UInt32(row + 1) &* 0x9e37_79b1
    mixed = (mixed ^ mixed >> 15) &* 0x85eb_ca77
    return row * groups + (group + Int(mixed ^ mixed >> 13)) % groups
  }
}
