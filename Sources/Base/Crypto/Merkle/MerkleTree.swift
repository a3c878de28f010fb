import SatchelCore

/// An RFC 9162 Merkle tree whose nodes are kept elsewhere.
package struct MerkleTree {
  /// The root of the complete subtree of 2^level leaves that is `index`th from the left.
  private let completeRoot: (_ level: Int, _ index: Int) throws -> Digest

  package init(completeRoot: @escaping (_ level: Int, _ index: Int) throws -> Digest) {
    self.completeRoot = completeRoot
  }

  package static func leaf(_ data: Bytes) -> Digest { Digest(of: [0] + data) }

  package static func node(_ left: Digest, _ right: Digest) -> Digest {
    withUnsafeTemporaryAllocation(byteCount: 1 + 2 * Digest.byteCount, alignment: 1) { bytes in
      bytes[0] = 1
      bytes.storeBytes(of: left, toByteOffset: 1, as: Digest.self)
      bytes.storeBytes(of: right, toByteOffset: 1 + Digest.byteCount, as: Digest.self)
      return Digest(ofBuffer: UnsafeRawBufferPointer(bytes))
    }
  }

  package func root(length: Int) throws -> Digest {
    length == 0 ? Digest(of: []) : try root(of: 0..<length)
  }

  /// The sibling roots on the way up from a leaf, bottom first.
  package func inclusionProof(of index: Int, length: Int) throws -> [Digest] {
    var range = 0..<length
    var proof: [Digest] = []
    while range.count > 1 {
      let (left, right) = Self.split(range)
      proof.append(try root(of: left.contains(index) ? right : left))
      range = left.contains(index) ? left : right
    }
    return proof.reversed()
  }

  /// The root that a leaf and its proof lead to, or nil if the proof has the wrong length.
  package static func root(ofLeaf leaf: Digest, at index: Int, length: Int, proof: [Digest])
    -> Digest?
  {
    guard (0..<max(0, length)).contains(index) else { return nil }
    var range = 0..<length
    var siblingIsLeft: [Bool] = []
    while range.count > 1 {
      let (left, right) = split(range)
      siblingIsLeft.append(right.contains(index))
      range = left.contains(index) ? left : right
    }
    guard siblingIsLeft.count == proof.count else { return nil }
    return zip(proof, siblingIsLeft.reversed()).reduce(leaf) {
      $1.1 ? node($1.0, $0) : node($0, $1.0)
    }
  }

  /// The roots of the complete subtrees that cover `range`, from left to right.
  package func cover(_ range: Range<Int>) throws -> [Digest] {
    try Self.subtrees(covering: range).map { try completeRoot($0.level, $0.index) }
  }

  /// The fewest complete subtrees that cover `range`, from left to right.
  package static func subtrees(covering range: Range<Int>) -> [(level: Int, index: Int)] {
    var start = range.lowerBound
    var subtrees = [(level: Int, index: Int)]()
    while start < range.upperBound {
      let level = min(
        start.trailingZeroBitCount,
        Int.bitWidth - 1 - (range.upperBound - start).leadingZeroBitCount)
      subtrees.append((level, start >> level))
      start += 1 << level
    }
    return subtrees
  }

  private func root(of range: Range<Int>) throws -> Digest {
    let roots = try cover(range)
    return roots.dropLast().reversed().reduce(roots[roots.count - 1]) { Self.node($1, $0) }
  }

  private static func split(_ range: Range<Int>) -> (Range<Int>, Range<Int>) {
    let middle = range.lowerBound + 1 << (Int.bitWidth - 1 - (range.count - 1).leadingZeroBitCount)
    return (range.lowerBound..<middle, middle..<range.upperBound)
  }
}
