import SatchelCore

/// Which of a device's sequence numbers have arrived (V16), kept as the highest and the gaps.
struct SequenceLog: Sendable, JSONConvertible {
  private static let maxGaps = 20_000

  private var highest = 0
  /// In order.
  private var gaps: [Range<Int>] = []
  /// Whether two operations had the same number.
  var hasRepeat = false

  init() {}

  init(json: JSONValue) throws {
    highest = try json.get("highest")
    hasRepeat = try json.get("repeat")
    gaps = try (json.get("gaps") as [[Int]]).filter { $0.count == 2 && $0[0] < $0[1] }.map {
      $0[0]..<$0[1]
    }
  }

  var json: JSONValue {
    .record([
      "highest": highest, "repeat": hasRepeat, "gaps": gaps.map { [$0.lowerBound, $0.upperBound] },
    ])
  }

  var next: Int { highest + 1 }
  var missingCount: Int { gaps.reduce(0) { $0 + $1.count } }

  /// For an operation that is not kept, and so cannot be told from one that is sent again.
  mutating func addIfMissing(_ number: Int) {
    if number > highest || gaps.contains(where: { $0.contains(number) }) { add(number) }
  }

  mutating func add(_ number: Int) {
    if number > highest {
      if number > highest + 1 { gaps.append(highest + 1..<number) }
      highest = number
    } else if let index = gaps.firstIndex(where: { $0.contains(number) }) {
      gaps.replaceSubrange(
        index...index,
        with: [gaps[index].lowerBound..<number, number + 1..<gaps[index].upperBound].filter {
          !$0.isEmpty
        })
    } else {
      hasRepeat = true
    }
    // Joining the oldest gaps overstates what is missing, but keeps the record small.
    if gaps.count > Self.maxGaps {
      let half = Self.maxGaps / 2
      gaps.replaceSubrange(0...half, with: [gaps[0].lowerBound..<gaps[half].upperBound])
    }
  }
}
