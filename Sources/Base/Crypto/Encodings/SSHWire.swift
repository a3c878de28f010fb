import SatchelCore

/// OpenSSH's binary encoding and its armour.
struct SSHWire {
  private let bytes: Bytes
  private var offset: Int

  init?(_ bytes: Bytes, after magic: Bytes = []) {
    guard bytes.starts(with: magic) else { return nil }
    self.bytes = bytes
    offset = magic.count
  }

  var isAtEnd: Bool { offset == bytes.count }

  mutating func number() -> Int? {
    guard bytes.count - offset >= 4 else { return nil }
    defer { offset += 4 }
    return bytes[offset..<offset + 4].reduce(0) { $0 << 8 | Int($1) }
  }

  mutating func string() -> Bytes? {
    guard let count = number(), count <= bytes.count - offset else { return nil }
    defer { offset += count }
    return Bytes(bytes[offset..<offset + count])
  }

  static func number(_ value: Int) -> Bytes {
    withUnsafeBytes(of: UInt32(value).bigEndian) { Bytes($0) }
  }

  /// Each part, led by its length.
  static func strings(_ parts: Bytes...) -> Bytes {
    var bytes = Bytes()
    bytes.reserveCapacity(192)
    for part in parts {
      withUnsafeBytes(of: UInt32(part.count).bigEndian) { bytes += $0 }
      bytes += part
    }
    return bytes
  }

  static func armour(_ blob: Bytes, label: String) -> Bytes {
    let text = Bytes(Base64.encode(blob))
    let lines = stride(from: 0, to: text.count, by: 70).flatMap { text[$0...].prefix(70) + [10] }
    return Bytes("-----BEGIN \(label)-----\n") + lines + Bytes("-----END \(label)-----\n")
  }

  static func unarmour(_ text: Bytes, label: String) -> Bytes? {
    let lines = text.split(separator: .lineFeed)
    guard lines.count >= 2, lines.first == Bytes("-----BEGIN \(label)-----")[...],
      lines.last == Bytes("-----END \(label)-----")[...]
    else { return nil }
    return Base64.decode(lines.dropFirst().dropLast().flatMap { $0 })
  }
}
