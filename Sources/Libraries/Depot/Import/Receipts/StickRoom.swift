import SatchelFormat
import SatchelPlatform

/// Shares the room on one stick among the receipts that are to go onto it.
struct StickRoom {
  private let volume: Volume
  private var freeBytes: Int
  /// The receipts still to come, and the room that their verdicts need.
  private var waitingCount: Int
  private var waitingBytes: Int

  /// - Parameter verdictBytes: For each receipt, about how much its verdicts come to.
  init(_ volume: Volume, verdictBytes: [Int]) {
    self.volume = volume
    // The staging folders take blocks too.
    freeBytes = volume.freeBytes - 3 * volume.blockBytes
    waitingCount = verdictBytes.count
    waitingBytes = verdictBytes.reduce(0) { $0 + Self.need(verdictBytes: $1, on: volume) }
  }

  /// What is left once every receipt has room for its verdicts.
  var spareBytes: Int { freeBytes - waitingBytes }

  /// How large the next receipt may be. It leaves the later ones room for their verdicts, or if
  /// there is not enough for that, takes an even share.
  func largestReceipt(verdictBytes: Int) -> Int {
    let generous = spareBytes + Self.need(verdictBytes: verdictBytes, on: volume)
    let even = freeBytes / max(1, waitingCount)
    let least = min(freeBytes, Self.need(verdictBytes: 0, on: volume))
    return ReceiptRoom.largestReceipt(in: max(generous, even, least), on: volume)
  }

  mutating func reserve(forReceiptOf size: Int, verdictBytes: Int) {
    freeBytes -= ReceiptRoom.needed(forReceiptOf: size, on: volume)
    waitingCount -= 1
    waitingBytes -= Self.need(verdictBytes: verdictBytes, on: volume)
  }

  private static func need(verdictBytes: Int, on volume: Volume) -> Int {
    ReceiptRoom.needed(forReceiptOf: ReceiptRoom.leastBytes + verdictBytes, on: volume)
  }
}
