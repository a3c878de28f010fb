import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelStorage

/// A value that fits one column in both engines. PostgreSQL gets it in its binary format.
protocol ArchiveValue: SQLValue, Sendable {
  static var postgresType: PostgresType { get }
  var postgres: Bytes { get }
  init?(postgres: Bytes)
}

/// By the numbers that PostgreSQL's catalogue has always had for them.
enum PostgresType: UInt32 {
  case boolean = 16
  case bytea = 17
  case bigint = 20
  case text = 25
  case double = 701
  case timestamptz = 1184
  case uuid = 2950
  case jsonb = 3802
}

extension Int: ArchiveValue {
  static var postgresType: PostgresType { .bigint }
  var postgres: Bytes { withUnsafeBytes(of: bigEndian) { Bytes($0) } }

  init?(postgres: Bytes) {
    guard postgres.count == 8 else { return nil }
    self.init(bigEndian: postgres.withUnsafeBytes { $0.loadUnaligned(as: Int.self) })
  }
}

extension Double: ArchiveValue {
  static var postgresType: PostgresType { .double }
  var postgres: Bytes { Int(truncatingIfNeeded: bitPattern).postgres }

  init?(postgres: Bytes) {
    guard let bits = Int(postgres: postgres) else { return nil }
    self.init(bitPattern: UInt64(truncatingIfNeeded: bits))
  }
}

extension Bool: ArchiveValue {
  static var postgresType: PostgresType { .boolean }
  var postgres: Bytes { [self ? 1 : 0] }
  init?(postgres: Bytes) { self = postgres == [1] }
}

extension String: ArchiveValue {
  static var postgresType: PostgresType { .text }
  var postgres: Bytes { Bytes(withoutNul) }
  init?(postgres: Bytes) { self = postgres.text }

  /// PostgreSQL's text cannot hold that character. The signed line keeps it.
  var withoutNul: String {
    guard utf8.contains(0) else { return self }
    return String(String.UnicodeScalarView(unicodeScalars.map { $0 == "\0" ? "\u{fffd}" : $0 }))
  }
}

extension Bytes: ArchiveValue {
  static var postgresType: PostgresType { .bytea }
  var postgres: Bytes { self }
  init?(postgres: Bytes) { self = postgres }
}

extension Digest: ArchiveValue {
  static var postgresType: PostgresType { .bytea }
  var postgres: Bytes { bytes }
  init?(postgres: Bytes) { self.init(bytes: postgres) }
}

extension Signature: ArchiveValue {
  static var postgresType: PostgresType { .bytea }
  var postgres: Bytes { blob }
  init?(postgres: Bytes) { self.init(blob: postgres) }
}

extension Identifier: ArchiveValue {
  static var postgresType: PostgresType { .uuid }
  var postgres: Bytes { bytes }
  init?(postgres: Bytes) { self.init(bytes: postgres) }
}

extension Timestamp: ArchiveValue {
  /// PostgreSQL counts microseconds from the start of 2000.
  private static let startOf2000 = 946_684_800_000

  static var postgresType: PostgresType { .timestamptz }
  var postgres: Bytes { ((millisecondsSince1970 - Self.startOf2000) * 1000).postgres }

  init?(postgres: Bytes) {
    guard let microseconds = Int(postgres: postgres) else { return nil }
    self.init(milliseconds: microseconds / 1000 + Self.startOf2000)
  }
}

extension ArchiveValue where Self: RawRepresentable<String> {
  static var postgresType: PostgresType { .text }
  var postgres: Bytes { Bytes(rawValue) }
  init?(postgres: Bytes) { self.init(rawValue: postgres.text) }
}

extension ArchiveValue where Self: StoredAsJSON {
  static var postgresType: PostgresType { .jsonb }
  /// The text, after a byte for the version of the format.
  var postgres: Bytes { [1] + json.compact }

  init?(postgres: Bytes) {
    guard let json = try? JSONValue(parsing: Bytes(postgres.dropFirst()), envelope: 2),
      let value = try? Self(json: json)
    else { return nil }
    self = value
  }
}

extension ReviewState: ArchiveValue {}
extension NamedRecord.Kind: ArchiveValue {}
extension JSONValue: ArchiveValue {}
extension SignedCheckpoint: StoredAsJSON, ArchiveValue {}

extension JSONValue {
  /// What `jsonb` and a column of doubles can hold of it. A number that they cannot becomes text.
  var forAnalysis: JSONValue {
    switch self {
    case .string(let text): return .string(text.withoutNul)
    case .number(let number):
      let longestLiteral = 400
      let isPlainZero = number.literal.utf8.allSatisfy("-0.".utf8.contains)
      let fits = number.int != nil || number.double.isNormal || isPlainZero
      return fits && number.literal.utf8.count <= longestLiteral ? self : .string(number.literal)
    case .array(let items): return .array(items.map(\.forAnalysis))
    case .object(let object):
      guard object.keys.contains(where: { $0.utf8.contains(0) }) else {
        return .object(JSONObject(unique: object.members.map { ($0, $1.forAnalysis) }))
      }
      var merged = JSONObject()
      for (key, value) in object.members { merged[key.withoutNul] = value.forAnalysis }
      return .object(merged)
    case .null, .bool: return self
    }
  }
}
