import Glibc
import Synchronization

/// The first Ctrl-C asks the work to stop cleanly. A second ends it at once, which is also safe.
package enum Signals {
  private static let flag = Atomic(false)

  package static var wasInterrupted: Bool { flag.load(ordering: .relaxed) }

  package static func install() {
    // A handler must not be the one to initialise the flag.
    _ = wasInterrupted
    var action = sigaction()
    action.__sigaction_handler.sa_handler = { _ in Signals.flag.store(true, ordering: .relaxed) }
    action.sa_flags = Int32(bitPattern: UInt32(SA_RESETHAND))
    for number in [SIGINT, SIGTERM] { sigaction(number, &action, nil) }
    // As errors, these get a proper message.
    for number in [SIGPIPE, SIGXFSZ] { signal(number, SIG_IGN) }
  }
}
