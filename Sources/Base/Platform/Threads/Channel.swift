import SatchelCore
import Synchronization

/// Hands values from one thread to another, in order. The sender waits while it is full, which
/// keeps memory flat.
package final class Channel<Element: Sendable>: Sendable {
  private let elements = Mutex<[Element]>([])
  private let isClosed = Atomic(false)
  private let room = Semaphore()
  private let filled = Semaphore()
  private let arrivals: Semaphore

  /// - Parameter arrivals: Signalled for each value, for a receiver that watches several channels.
  package init(capacity: Int, arrivals: Semaphore) {
    self.arrivals = arrivals
    for _ in 0..<capacity { room.signal() }
  }

  package var isEmpty: Bool { elements.withLock { $0.isEmpty } }
  package var isOpen: Bool { !isClosed.load(ordering: .acquiring) }

  /// - Throws: `cancelled` once it is closed.
  package func send(_ element: Element) throws {
    if isOpen { room.wait() }
    guard isOpen else { throw SatchelError.cancelled }
    elements.withLock { $0.append(element) }
    filled.signal()
    arrivals.signal()
  }

  /// Waits for the next value.
  package func receive() -> Element {
    filled.wait()
    defer { room.signal() }
    return elements.withLock { $0.removeFirst() }
  }

  /// The receiver says that it wants no more.
  package func close() {
    isClosed.store(true, ordering: .releasing)
    room.signal()
  }
}
