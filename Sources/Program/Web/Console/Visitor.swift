import SatchelCore
import Synchronization

/// What the console remembers for one browser, so that colleagues do not sign each other's work.
final class Visitor: Sendable {
  let edits = OpenDrafts<OfficeEdit>(keeping: 50)
  /// The name that was last signed with.
  let clerk: Mutex<String>
  /// What came of the last button, until the page that it leads to has shown it.
  let outcome = Mutex<HTML?>(nil)

  init(clerk: String) { self.clerk = Mutex(clerk) }
}
