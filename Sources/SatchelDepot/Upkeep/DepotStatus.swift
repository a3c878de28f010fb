import SatchelCore
import SatchelFormat

/// Who has gone quiet, which photos are missing, and what waits for a decision.
package struct DepotStatus: Sendable {
  package let reports: Int
  package let openAssignments: Int
  package let awaitingDecision: Int
  package let missingPhotoCount: Int
  package let devices: [DeviceSummary]
  package let waiting: [WaitingDevice]
  package let openInvites: [AccountToken]
  package let checkpoint: Checkpoint
  package let lastBackup: Timestamp?
  package let warnings: [Warning]

  package var quietDevices: [DeviceSummary] { devices.filter(\.isQuiet) }

  /// Proposals and unknown devices together.
  package var toDecide: Int { awaitingDecision + waiting.count }

}
