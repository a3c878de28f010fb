import SatchelCore

/// Crockford's base32, for codes that people read out and type. It leaves out I, L, O and U.
package enum Crockford {
  private static let alphabet: [Character] = "0123456789ABCDEFGHJKMNPQRSTVWXYZ".map { $0 }

  /// Values below 32, in groups of four: `7K3M-Q9TD`.
  package static func text(of values: Bytes) -> String {
    let symbols = values.map { alphabet[Int($0)] }
    return stride(from: 0, to: symbols.count, by: 4).map { String(symbols[$0...].prefix(4)) }
      .joined(separator: "-")
  }

  /// Forgives letter case, spaces, dashes and look-alikes.
  package static func values(typed: String) -> Bytes? {
    let lookAlikes: [Character: Character] = ["O": "0", "I": "1", "L": "1"]
    let symbols = typed.withPlainDigits.uppercased().filter { $0.isLetter || $0.isNumber }
    let values = symbols.compactMap { alphabet.firstIndex(of: lookAlikes[$0] ?? $0) }
    return values.count == symbols.count ? values.map(UInt8.init) : nil
  }
}
