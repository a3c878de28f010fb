/// A UUID that names one kind of thing, so that IDs cannot be mixed up.
public struct Identifier<Subject>: Hashable, Comparable, Sendable, LosslessStringConvertible {
  private let value: UUIDValue

  /// Reads a lower-case UUID, as `description` gives it.
  public init?(_ text: String) {
    guard let value = UUIDValue(text) else { return nil }
    self.value = value
  }

  package init?(bytes: Bytes) {
    guard bytes.count == 16 else { return nil }
    value = UUIDValue(bytes)
  }

  /// A version 7 UUID. The time only keeps indexes compact; it never decides order.
  package init(at time: Timestamp, random: RandomSource) {
    let milliseconds = max(0, time.millisecondsSince1970)
    let prefix = (0..<6).map { UInt8(truncatingIfNeeded: milliseconds >> (40 - 8 * $0)) }
    value = UUIDValue(prefix + random(10), version: 7)
  }

  /// A version 8 UUID cut from a hash.
  package init(derivedFrom digest: Digest) {
    value = UUIDValue(Bytes(digest.bytes.prefix(16)), version: 8)
  }

  package var bytes: Bytes { value.bytes }
  /// The whole UUID, in lower case.
  public var description: String { value.text }
  /// The last eight digits, for people. IDs made at about the same time begin alike.
  public var short: String { String(description.suffix(8)) }

  /// Orders IDs by their bytes, which is not to be relied on as the order of their making.
  public static func < (left: Self, right: Self) -> Bool {
    (left.value.high, left.value.low) < (right.value.high, right.value.low)
  }
}

extension Identifier: JSONText {
  package static var spelling: String { tr("a lower-case UUID") }
}

/// The kinds of thing that have an `Identifier`.
public enum IdentifierSubject {
  /// A report.
  public enum Report {}
  /// One signed change to a report.
  public enum Operation {}
  /// A device or a depot.
  public enum Party {}
  /// A row of an entity list.
  public enum Entity {}
}

/// Names a report, on its device and at the depot alike.
public typealias ReportID = Identifier<IdentifierSubject.Report>
/// Names one signed change to a report.
public typealias OperationID = Identifier<IdentifierSubject.Operation>
/// Names a device or a depot.
public typealias PartyID = Identifier<IdentifierSubject.Party>
/// Stands for a row of an entity list wherever its own name must not be kept.
package typealias EntityID = Identifier<IdentifierSubject.Entity>

private struct UUIDValue: Hashable {
  var high: UInt64 = 0
  var low: UInt64 = 0

  init(_ bytes: Bytes, version: UInt64? = nil) {
    bytes.withUnsafeBytes {
      high = $0.loadUnaligned(as: UInt64.self).bigEndian
      low = $0.loadUnaligned(fromByteOffset: 8, as: UInt64.self).bigEndian
    }
    guard let version else { return }
    high = high & ~0xf000 | version << 12
    low = low & ~(3 << 62) | 2 << 62
  }

  init?(_ text: String) {
    guard text.utf8.count == 36 else { return nil }
    for (index, character) in text.utf8.enumerated() {
      if Self.isHyphen(index) {
        guard character == 45 else { return nil }
        continue
      }
      guard let digit = Hex.value(character) else { return nil }
      high = high << 4 | low >> 60
      low = low << 4 | UInt64(digit)
    }
  }

  var bytes: Bytes { withUnsafeBytes(of: (high.bigEndian, low.bigEndian)) { Bytes($0) } }

  var text: String {
    String(unsafeUninitializedCapacity: 36) { text in
      var high = high
      var low = low
      for index in 0..<36 {
        if Self.isHyphen(index) {
          text[index] = 45
        } else {
          text[index] = Hex.digit(UInt8(high >> 60))
          high = high << 4 | low >> 60
          low = low << 4
        }
      }
      return 36
    }
  }

  private static func isHyphen(_ index: Int) -> Bool {
    index == 8 || index == 13 || index == 18 || index == 23
  }
}

extension Bytes {
  /// Its first 16 as a UUID of version 4, which is the only kind that ODK takes for an entity.
  package var asRandomUUID: String { UUIDValue(Bytes(prefix(16)), version: 4).text }
}
