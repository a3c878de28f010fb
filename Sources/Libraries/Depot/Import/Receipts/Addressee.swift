import SatchelCore
import SatchelPlatform

/// A device that is to get a receipt, and the folders that are to have a copy.
struct Addressee: Sendable {
  let device: PartyID
  var folders: [Path]
  /// About how much the verdicts and holdings for what it has just sent come to.
  var verdictBytes = 0
}
