import SatchelCore

/// A stretch of the operations, as it is now.
struct OperationBlock: Sendable {
  static let size = 256

  let index: Int
  let hash: Digest

  static func numbers(inBlock index: Int) -> Range<Int> { index * size..<(index + 1) * size }
}

/// What earlier checks have found whole.
extension DepotReadTransaction {
  /// The first block, from the one at `index` on, that holds any operation.
  func operationBlock(from index: Int) throws -> OperationBlock? {
    let first: Int? = try reader.first(
      "SELECT min(number) AS first FROM operations WHERE number >= ?", index * OperationBlock.size
    ) { try $0.optional("first") }
    guard let index = first.map({ $0 / OperationBlock.size }) else { return nil }
    let numbers = OperationBlock.numbers(inBlock: index)
    let hash = try reader.hash(
      "SELECT * FROM operations WHERE number >= ? AND number < ? ORDER BY number",
      numbers.lowerBound, numbers.upperBound)
    return OperationBlock(index: index, hash: hash)
  }

  func wasVerified(_ block: OperationBlock) throws -> Bool {
    try reader.exists(
      "SELECT 1 FROM verified_blocks WHERE block = ? AND hash = ?", block.index, block.hash)
  }

  /// The ledger's length at the last check of photos.
  func photosCheckedUpTo() throws -> Int { try reader.value("photosChecked") ?? 0 }
}

extension DepotWriteTransaction {
  func save(verified blocks: [OperationBlock]) throws {
    for block in blocks {
      try writer.run(
        "INSERT OR REPLACE INTO verified_blocks (block, hash) VALUES (?, ?)", block.index,
        block.hash)
    }
  }

  func save(photosCheckedUpTo length: Int) throws { try writer.set("photosChecked", to: length) }
}
