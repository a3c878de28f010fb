import SatchelCore
import SatchelCrypto
import Testing

@testable import TestSupport

@Suite(.failsOnHang) struct MerkleTests {
  private let leaves = (0..<40).map { MerkleTree.leaf([UInt8($0)]) }

  /// Straight from the definition in RFC 9162.
  private func root(_ leaves: ArraySlice<Digest>) -> Digest {
    guard leaves.count > 1 else { return leaves[leaves.startIndex] }
    var split = 1
    while split * 2 < leaves.count { split *= 2 }
    return MerkleTree.node(root(leaves.prefix(split)), root(leaves.dropFirst(split)))
  }

  @Test func theKnownRootComesOut() {
    var frontier = MerkleFrontier()
    for data: Bytes in [[], [0], [0x10]] { frontier.append(MerkleTree.leaf(data)) }
    #expect(
      frontier.root.description
        == "aeb6bcfe274b70a14fb067a5e5578264db0fa9b51af5e0ba159158f329e06e77")
  }

  @Test func everyLeafProvesItsPlaceAndNoOther() throws {
    let tree = MerkleTree { level, index in root(leaves[index << level..<(index + 1) << level]) }
    var frontier = MerkleFrontier()
    for length in 1...leaves.count {
      frontier.append(leaves[length - 1])
      let expected = root(leaves[..<length])
      #expect(frontier.root == expected)
      #expect(try tree.root(length: length) == expected)
      for index in 0..<length {
        let proof = try tree.inclusionProof(of: index, length: length)
        #expect(
          MerkleTree.root(ofLeaf: leaves[index], at: index, length: length, proof: proof)
            == expected)
        #expect(
          MerkleTree.root(ofLeaf: leaves[index], at: index + 1, length: length, proof: proof)
            != expected)
      }
    }
  }
}
