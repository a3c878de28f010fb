import SatchelCore

/// The right edge of a Merkle tree: all that is needed to grow it and to know its root.
package struct MerkleFrontier: Sendable {
  package private(set) var length: Int
  /// The roots of the complete subtrees that cover the leaves, from left to right.
  package private(set) var roots: [Digest]

  package init() {
    length = 0
    roots = []
  }

  package init?(length: Int, roots: [Digest]) {
    guard length >= 0, roots.count == length.nonzeroBitCount else { return nil }
    self.length = length
    self.roots = roots
  }

  package var root: Digest {
    guard let last = roots.last else { return Digest(of: []) }
    return roots.dropLast().reversed().reduce(last) { MerkleTree.node($1, $0) }
  }

  /// Adds a leaf, or a whole subtree of 2^level leaves.
  package mutating func append(_ hash: Digest, level: Int = 0) {
    append(hash, level: level) { _, _, _ in }
  }

  /// The same, telling of each larger subtree that it completes.
  package mutating func append(
    _ hash: Digest, level: Int = 0,
    completed: (_ level: Int, _ index: Int, Digest) throws -> Void
  ) rethrows {
    precondition(length.trailingZeroBitCount >= level)
    var hash = hash
    var level = level
    var index = length >> level
    length += 1 << level
    while index % 2 == 1 {
      hash = MerkleTree.node(roots.removeLast(), hash)
      level = level + 1
      index = index / 2
      try completed(level, index, hash)
    }
    roots.append(hash)
  }
}
