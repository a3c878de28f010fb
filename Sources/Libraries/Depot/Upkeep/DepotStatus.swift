import SatchelCore
import SatchelFormat

/// Who has gone quiet, which photos are missing, and what waits for a decision.
package struct DepotStatus: Sendable {
  package let reports: Int
  package let openAssignments: Int
  package let awaitingDecision: Int
  package let missingPhotoCount: Int
  /// The inspectors from whom nothing has ever come. They count as quiet.
  package let neverHeard: [String]
  package let devices: [DeviceSummary]
  package let waiting: [WaitingDevice]
  package let openInvites: [AccountToken]
  package let checkpoint: Checkpoint
  package let lastBackup: Timestamp?
  /// By the authority's clock.
  package let lastStamp: Timestamp?
  package let warnings: [Warning]

  package var quietDevices: [DeviceSummary] { devices.filter(\.isQuiet) }

  package var quietCount: Int { quietDevices.count + neverHeard.count }
  /// Proposals and unknown devices together.
  package var toDecide: Int { awaitingDecision + waiting.count }

}
