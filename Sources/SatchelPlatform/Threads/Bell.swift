import Dispatch

/// Wakes one thread that waits for any of several things. A ring that nobody waits for is kept.
package final class Bell: Sendable {
  private let rings = DispatchSemaphore(value: 0)

  package init() {}
  package func ring() { rings.signal() }
  package func wait() { rings.wait() }
}
