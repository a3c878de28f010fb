import SatchelCore

/// What the structure of a picture or film tells, with nothing decoded.
struct PictureOutline {
  /// A file of more pieces than this is taken on trust from there on.
  private static let mostPieces = 1_000_000

  /// For PNG's CRC-32. zlib has it, but would be one more library for every app that embeds this.
  private static let remainders = (0..<UInt32(256)).map { byte in
    (0..<8).reduce(byte) { value, _ in value & 1 == 1 ? 0xedb8_8320 ^ value >> 1 : value >> 1 }
  }

  let content: any ByteSource

  func isWhole(as type: MediaType) throws -> Bool {
    switch type.fileExtension {
    case "png": try hasAllChunks()
    case "gif": try content.bytes(at: content.size - 2, count: 2) == [0, 0x3b]
    case "webp", "avi", "wav":
      try number(content.bytes(at: 4, count: 4).reversed()) + 8 <= content.size
    case "heic", "heif", "avif", "mp4", "mov", "3gp", "m4a": try hasAllBoxes()
    default: true
    }
  }

  /// Each chunk of a PNG has its length, its name, its content and a checksum.
  private func hasAllChunks() throws -> Bool {
    var offset = 8
    for _ in 0..<Self.mostPieces {
      guard offset + 12 <= content.size else { return false }
      let head = try content.bytes(at: offset, count: 8)
      let end = offset + 8 + number(head.prefix(4))
      guard end + 4 <= content.size else { return false }
      var remainder = UInt32.max
      for start in stride(from: offset + 4, to: end, by: 1 << 20) {
        let piece = try content.bytes(at: start, count: min(1 << 20, end - start))
        for byte in piece {
          remainder =
            Self.remainders[Int(UInt8(truncatingIfNeeded: remainder) ^ byte)] ^ remainder >> 8
        }
      }
      guard try number(content.bytes(at: end, count: 4)) == ~remainder else { return false }
      if head.suffix(4).elementsEqual("IEND".utf8) { break }
      offset = end + 4
    }
    return true
  }

  /// It needs the box that describes it, and all of the box that holds its data. Phones append
  /// more of their own after those.
  private func hasAllBoxes() throws -> Bool {
    var offset = 0
    var names = Set<String>()
    for _ in 0..<Self.mostPieces where offset + 8 <= content.size {
      let head = try content.bytes(at: offset, count: 16)
      let name = Bytes(head[4..<8]).text
      let short = number(head.prefix(4))
      // 0 means the rest of the file, and 1 that a longer number follows.
      let size = short == 0 ? content.size - offset : short == 1 ? number(head.dropFirst(9)) : short
      guard size >= 8, offset + size <= content.size else {
        if name == "mdat" { return false }
        break
      }
      names.insert(name)
      offset += size
    }
    return names.contains("mdat") && !names.isDisjoint(with: ["meta", "moov"])
  }

  private func number(_ bytes: some Sequence<UInt8>) -> Int {
    bytes.reduce(0) { $0 << 8 | Int($1) }
  }
}
