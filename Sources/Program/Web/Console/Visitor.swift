import SatchelCore
import Synchronization

/// What the console remembers for one browser, so that colleagues do not sign each other's work.
final class Visitor: Sendable {
  static let keeperMinutes = 15

  let edits = OpenDrafts<OfficeEdit>(keeping: 50)
  let trials = OpenDrafts<Trial>(keeping: 3)
  /// The name that was last signed with.
  let clerk: Mutex<String>
  /// What came of the last button, until the page that it leads to has shown it.
  let outcome = Mutex<HTML?>(nil)

  private let gaveRecoveryCode = Mutex<Timestamp?>(nil)

  init(clerk: String) { self.clerk = Mutex(clerk) }

  func noteRecoveryCode(at time: Timestamp) { gaveRecoveryCode.withLock { $0 = time } }

  func isKeeper(at time: Timestamp) -> Bool {
    guard let given = gaveRecoveryCode.withLock({ $0 }) else { return false }
    return (0..<Self.keeperMinutes * 60_000).contains(
      time.millisecondsSince1970 - given.millisecondsSince1970)
  }
}
