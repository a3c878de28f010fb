/// Lets threads take turns at something that serves one at a time, such as an open transaction.
package final class Turns: Sendable {
  private let isFree = Semaphore()

  package init() { isFree.signal() }

  package func take<Value>(_ body: () throws -> Value) rethrows -> Value {
    isFree.wait()
    defer { isFree.signal() }
    return try body()
  }
}
