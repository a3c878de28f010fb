import SatchelCore

/// Bech32 (BIP 173), in which age writes its keys.
enum Bech32 {
  private static let alphabet = Bytes("qpzry9x8gf2tvdw0s3jn54khce6mua7l")

  static func encode(_ data: Bytes, prefix: String) -> String {
    let symbols = regroup(data, from: 8, to: 5)
    let checksum = remainder(prefix: prefix, symbols + [0, 0, 0, 0, 0, 0]) ^ 1
    let check = (0..<6).map { UInt8(checksum >> (25 - 5 * $0) & 31) }
    return prefix + "1" + (symbols + check).map { alphabet[Int($0)] }.text
  }

  /// A 32-byte key. Encoding it again checks the prefix, the spare bits and the checksum at once.
  static func decodeKey(_ text: String, prefix: String) -> Bytes? {
    let symbols = text.utf8.dropFirst(prefix.utf8.count + 1).compactMap {
      alphabet.firstIndex(of: $0)
    }
    guard symbols.count == 58 else { return nil }
    let key = Bytes(regroup(symbols.prefix(52).map(UInt8.init), from: 5, to: 8).prefix(32))
    return encode(key, prefix: prefix) == text ? key : nil
  }

  private static func remainder(prefix: String, _ symbols: Bytes) -> UInt32 {
    let generators: [UInt32] = [0x3b6a_57b2, 0x2650_8e6d, 0x1ea1_19fa, 0x3d42_33dd, 0x2a14_62b3]
    let expanded: Bytes = prefix.utf8.map { $0 >> 5 } + [0] + prefix.utf8.map { $0 & 31 }
    var state: UInt32 = 1
    for symbol in expanded + symbols {
      let top = state >> 25
      state = (state & 0x1ff_ffff) << 5 ^ UInt32(symbol)
      for (bit, generator) in generators.enumerated() where top >> UInt32(bit) & 1 == 1 {
        state ^= generator
      }
    }
    return state
  }
}

/// The same bits in groups of another width. The last group is filled up with zeros.
package func regroup(_ values: Bytes, from: Int, to: Int) -> Bytes {
  var pending = 0
  var bits = 0
  var groups = Bytes()
  for value in values {
    pending = pending << from | Int(value)
    bits = bits + from
    while bits >= to {
      bits -= to
      groups.append(UInt8(pending >> bits))
      pending &= 1 << bits - 1
    }
  }
  return bits > 0 ? groups + [UInt8(pending << (to - bits))] : groups
}
