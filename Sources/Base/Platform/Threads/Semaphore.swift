import Dispatch

/// Wakes one waiting thread for each signal. A signal that nobody waits for is kept.
package final class Semaphore: Sendable {
  private let signals = DispatchSemaphore(value: 0)

  package init() {}
  package func signal() { signals.signal() }
  package func wait() { signals.wait() }
}
