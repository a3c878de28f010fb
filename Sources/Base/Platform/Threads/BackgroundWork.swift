import Dispatch
import Synchronization

/// Work that runs on a thread of its own, and never outlives its handle.
package final class BackgroundWork: Sendable {
  private final class Failure: Sendable {
    let error = Mutex<(any Error)?>(nil)
  }

  private let group = DispatchGroup()
  private let failure = Failure()

  package init(_ work: @escaping @Sendable () throws -> Void) {
    DispatchQueue(label: "satchel.worker").inherit(group: group) { [failure] in
      do { try work() } catch { failure.error.withLock { $0 = error } }
    }
  }

  deinit { group.wait() }

  /// Throws what the work threw.
  package func wait() throws {
    group.wait()
    if let error = failure.error.withLock({ $0 }) { throw error }
  }
}
