internal import CISAL
import SatchelCore

/// A systematic Reed-Solomon code on a Cauchy matrix, through ISA-L.
struct ReedSolomon: Sendable {
  private let dataCount: Int
  /// One row of coefficients for each parity block.
  private let rows: [Bytes]
  private let tables: Bytes

  init(data: Int, parity: Int) {
    dataCount = data
    var matrix = Bytes(repeating: 0, count: (data + parity) * data)
    gf_gen_cauchy1_matrix(&matrix, Int32(data + parity), Int32(data))
    rows = (data..<data + parity).map { Bytes(matrix[$0 * data..<($0 + 1) * data]) }
    tables = Self.tables(for: rows)
  }

  /// Adds one data block's share to the parity blocks, which start as zeros.
  ///
  /// Taking the blocks one at a time keeps all the work in the processor's cache.
  func add(
    _ block: UnsafeMutableRawBufferPointer, asRow row: Int,
    to parity: [UnsafeMutableRawBufferPointer]
  ) {
    var targets = parity.map(\.bytePointer)
    tables.withUnsafeBufferPointer { tables in
      ec_encode_data_update(
        Int32(block.count), Int32(dataCount), Int32(parity.count), Int32(row),
        UnsafeMutablePointer(mutating: tables.baseAddress), block.bytePointer, &targets)
    }
  }

  /// Fills in the lost data blocks, and returns false if too much is lost.
  func decode(_ blocks: [UnsafeMutableRawBufferPointer], lost: Set<Int>) -> Bool {
    let missing = (0..<dataCount).filter(lost.contains)
    let present = (0..<dataCount).filter { !lost.contains($0) }
    let spare = Array(rows.indices.filter { !lost.contains(dataCount + $0) }.prefix(missing.count))
    guard spare.count == missing.count else { return false }
    // Only the small square that ties the spare parity to the missing data needs inverting.
    var square = spare.flatMap { row in missing.map { rows[row][$0] } }
    var inverse = square
    guard gf_invert_matrix(&square, &inverse, Int32(missing.count)) == 0 else { return false }
    let coefficients = missing.indices.map { index -> Bytes in
      let weights = Bytes(inverse[index * missing.count..<(index + 1) * missing.count])
      return present.map { column in
        zip(weights, spare).reduce(0) { $0 ^ gf_mul($1.0, rows[$1.1][column]) }
      } + weights
    }
    Self.combine(
      (present + spare.map { dataCount + $0 }).map { blocks[$0] }, by: coefficients,
      into: missing.map { blocks[$0] })
    return true
  }

  /// The coefficients as ISA-L multiplies by them.
  private static func tables(for rows: [Bytes]) -> Bytes {
    var coefficients = rows.flatMap { $0 }
    var tables = Bytes(repeating: 0, count: 32 * coefficients.count)
    ec_init_tables(Int32(rows[0].count), Int32(rows.count), &coefficients, &tables)
    return tables
  }

  private static func combine(
    _ inputs: [UnsafeMutableRawBufferPointer], by rows: [Bytes],
    into outputs: [UnsafeMutableRawBufferPointer]
  ) {
    var tables = tables(for: rows)
    var sources = inputs.map(\.bytePointer)
    var targets = outputs.map(\.bytePointer)

    ec_encode_data(
      Int32(inputs[0].count), Int32(inputs.count), Int32(outputs.count), &tables, &sources, &targets
    )
  }
}

/// CRC-32C. It finds which blocks are damaged; it does not protect against forgery.
enum Checksum {
  static func of(_ block: UnsafeMutableRawBufferPointer) -> Bytes {
    bytes(~crc32_iscsi(block.bytePointer, Int32(block.count), .max))
  }

  static func bytes(_ value: UInt32) -> Bytes { withUnsafeBytes(of: value.bigEndian) { Bytes($0) } }

  /// The bytes, followed by their checksum.
  static func sealed(_ bytes: Bytes) -> Bytes {
    var copy = bytes
    return bytes + copy.withUnsafeMutableBytes(of)
  }

  static func isSealed(_ bytes: Bytes) -> Bool {
    bytes.count > 4 && sealed(Bytes(bytes.dropLast(4))) == bytes
  }
}

extension UnsafeMutableRawBufferPointer {
  fileprivate var bytePointer: UnsafeMutablePointer<UInt8>? {
    baseAddress?.assumingMemoryBound(to: UInt8.self)
  }
}
