import SatchelCore
import Synchronization

/// SplitMix64, so that a random test does the same every time.
final class Seeded: Sendable {
  private let state: Mutex<UInt64>

  init(_ seed: Int) { state = Mutex(UInt64(seed)) }

  func next() -> UInt64 {
    var value = state.withLock {
      $0 &+= 0x9e37_79b9_7f4a_7c15
      return $0
    }
    value = (value ^ value >> 30) &* 0xbf58_476d_1ce4_e5b9
    value = (value ^ value >> 27) &* 0x94d0_49bb_1331_11eb
    return value ^ value >> 31
  }

  func below(_ limit: Int) -> Int { Int(next() % UInt64(limit)) }
  func chance(_ percent: Int) -> Bool { below(100) < percent }
  func pick<Element>(_ items: [Element]) -> Element? {
    items.isEmpty ? nil : items[below(items.count)]
  }

  @Sendable func bytes(_ count: Int) -> Bytes {
    var words = [UInt64](repeating: 0, count: count / 8 + 1)
    var word = next() | 1
    var index = 0
    // A plain loop, since a debug build is asked for megabytes too.
    while index < words.count {
      word ^= word << 13
      word ^= word >> 7
      word ^= word << 17
      words[index] = word
      index += 1
    }
    return words.withUnsafeBytes { Bytes($0.part(0..<count)) }
  }
}

final class TestClock: Sendable {
  static let start = Timestamp(milliseconds: 1_800_000_000_000)

  private let time = Mutex(start)

  @Sendable func now() -> Timestamp { time.withLock { $0 } }
  func set(_ new: Timestamp) { time.withLock { $0 = new } }
  func advance(days: Int) { set(now().adding(days: days)) }
}
