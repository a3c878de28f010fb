import SatchelCore
import SatchelFormat
import SatchelPlatform

/// A bundle whose members are checked and whose photos are durable.
///
/// It is unchecked for the same reason as `PlannedBundle`.
struct PreparedBundle: @unchecked Sendable {
  /// Small enough that all cores have work even in a bundle of one page.
  private static let bytesInBatch = 40_000

  let plan: PlannedBundle
  let delivery: any Delivery
  var photos: [(hash: Digest, size: Int)] = []
  var erasureNotices: [SignedLine] = []
  /// Whether it was stopped among the photos. Those that it lists are durable all the same.
  var isCancelled = false

  /// Verifies the operations on all cores, and hands them over in order, a batch at a time.
  func verifyOperations(_ consume: ([VerifiedLine]) throws -> Void) throws {
    guard let verifier = plan.verifier, !isCancelled else { return }
    var page = ArraySlice<SignedLine>()
    func nextBatch() throws -> ArraySlice<SignedLine>? {
      while page.isEmpty {
        guard let lines = try delivery.nextPage() else { return nil }
        page = lines[...]
      }
      var bytes = 0
      let batch = page.prefix { signed in
        defer { bytes += signed.line.count }
        return bytes < Self.bytesInBatch
      }
      page = page.dropFirst(batch.count)
      return batch
    }
    try workInOrder(
      next: nextBatch, work: { $0.map(verifier.verify) }, consume: consume)
  }
}
