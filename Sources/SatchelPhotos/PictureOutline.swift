internal import CZlib
import SatchelCore

/// What the structure of a picture or film tells, with nothing decoded.
struct PictureOutline {
  /// A file of more pieces than this is taken on trust from there on.
  private static let mostPieces = 1_000_000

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
      var checksum = crc32(0, nil, 0)
      for start in stride(from: offset + 4, to: end, by: 1 << 20) {
        let piece = try content.bytes(at: start, count: min(1 << 20, end - start))
        checksum = crc32(checksum, piece, UInt32(piece.count))
      }
      guard try number(content.bytes(at: end, count: 4)) == checksum else { return false }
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
