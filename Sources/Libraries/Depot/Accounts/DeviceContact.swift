import SatchelCore
import SatchelFormat
import SatchelStorage

/// What the depot has learnt of a device from its bundles.
struct DeviceContact: Sendable, StoredAsJSON {
  var exportNumber = 0
  var appVersion: String?
  /// The newest format of receipt that it reads.
  var reads = FileKind.receipt.format
  /// Whether the release that read its invite took every section of it.
  var hasReadWholeInvite = false
  /// The position in the ledger at which its latest import began.
  var latestImport = 0
  var lastHeard: Timestamp?
  /// The checkpoints returned in its latest import (R2), by whether the ledger has them (R7).
  var returned: [Checkpoint] = []
  var lost: [Checkpoint] = []
  var sequences = SequenceLog()
  var isClockAhead = false
  /// Nil if it has not said.
  var isLocked: Bool?
  /// The hash of the newest change of keys that it has followed.
  var keyChange: Digest?
  /// Assignments on which it made a second report.
  var doubledAssignments: [String] = []
  /// It has carried out every erasure before this position in the ledger.
  var erasuresConfirmed = 0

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
    let enrolledWith: [String] = try json.optional("enrolledWith") ?? []
    hasReadWholeInvite = try json.optional("readWholeInvite") ?? enrolledWith.contains("xforms")
    isLocked = try json.optional("locked")
    keyChange = try json.optional("keyChange")
    latestImport = try json.optional("latestImport") ?? 0
    erasuresConfirmed = try json.optional("erasuresConfirmed") ?? 0
  }

  var json: JSONValue {
    .record([
      "exportNumber": exportNumber, "appVersion": appVersion, "reads": reads,
      "lastHeard": lastHeard,
      "returned": returned, "lost": lost, "sequences": sequences, "clockAhead": isClockAhead,
      "doubledAssignments": doubledAssignments, "readWholeInvite": hasReadWholeInvite,
      "latestImport": latestImport, "erasuresConfirmed": erasuresConfirmed, "locked": isLocked,
      "keyChange": keyChange,
    ])
  }
}

extension DeviceContact {
  mutating func noteSecondReport(on assignment: String) {
    let mostKept = 10
    guard !doubledAssignments.contains(assignment) else { return }
    doubledAssignments = (doubledAssignments + [assignment]).suffix(mostKept)
  }

  mutating func startImport(at position: Int) {
    latestImport = position
    returned = []
    lost = []
  }

  /// Makes its next receipt a full refresh, even one that is written unasked.
  mutating func doubtCheckpoints() {
    lost += returned
    returned = []
  }

  /// Takes in what a bundle says of its device.
  mutating func note(_ header: BundleHeader, isLost: Bool, at time: Timestamp) {
    let checkpoint = header.checkpoint.checkpoint
    if !(returned + lost).contains(checkpoint) {
      if isLost { lost.append(checkpoint) } else { returned.append(checkpoint) }
    }
    // Only a higher number is news of the device itself (F4).
    guard header.exportNumber > exportNumber else { return }
    exportNumber = header.exportNumber
    appVersion = header.appVersion
    reads = header.reads
    isLocked = header.isLocked
    keyChange = header.keyChanges.last.map { Digest(of: $0.text) }
    hasReadWholeInvite = header.hasReadWholeInvite
    isClockAhead = header.deviceTime > time.adding(days: 1)
  }
}
