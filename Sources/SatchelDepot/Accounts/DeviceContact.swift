import SatchelCore
import SatchelFormat
import SatchelStorage

/// What the depot has learnt of a device from its bundles.
struct DeviceContact: Sendable, StoredAsJSON {
  var exportNumber = 0
  var appVersion: String?
  var reads = 1
  var understands: [Addition] = []
  var lastHeard: Timestamp?
  /// The checkpoints returned in its latest import (R2), by whether the ledger has them (R7).
  var returned: [Checkpoint] = []
  var lost: [Checkpoint] = []
  var sequences = SequenceLog()
  var isClockAhead = false
  /// Assignments on which it made a second report.
  var doubledAssignments: [String] = []

  init() {}

  init(json: JSONValue) throws {
    exportNumber = try json.get("exportNumber")
    appVersion = try json.optional("appVersion")
    reads = try json.get("reads")
    lastHeard = try json.optional("lastHeard")
    returned = try json.get("returned")
    lost = try json.get("lost")
    sequences = try json.get("sequences")
    isClockAhead = try json.get("clockAhead")
    doubledAssignments = try json.get("doubledAssignments")
    understands = try json.optional("understands") ?? []
  }

  var json: JSONValue {
    .record([
      "exportNumber": exportNumber, "appVersion": appVersion, "reads": reads,
      "lastHeard": lastHeard,
      "returned": returned, "lost": lost, "sequences": sequences, "clockAhead": isClockAhead,
      "doubledAssignments": doubledAssignments, "understands": understands,
    ])
  }
}

/// Which of a device's sequence numbers have arrived (V16), kept as the highest and the gaps.
struct SequenceLog: Sendable, JSONConvertible {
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
    if gaps.count > 20_000 {
      gaps.replaceSubrange(0...10_000, with: [gaps[0].lowerBound..<gaps[10_000].upperBound])
    }
  }
}
