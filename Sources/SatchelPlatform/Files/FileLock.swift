import Glibc
import SatchelCore

/// A lock across processes and threads. The system lets go of it if its holder dies.
package struct FileLock: Sendable {
  private let path: Path

  package init(_ path: Path) { self.path = path }

  /// Waits for the lock, unless the work is cancelled meanwhile, and holds it during `body`.
  package func holding<Value>(_ environment: Environment, _ body: () throws -> Value) throws
    -> Value
  {
    let file = try Descriptor(path, flags: O_RDWR | O_CREAT)
    var pause: UInt32 = 500
    let deadline = environment.lockTimeout.map { ContinuousClock.now + $0 }
    while try !take(file) {
      try environment.report(ProgressEvent(tr("Waiting for another Satchel command")))
      if let deadline, .now > deadline { throw SatchelError.busy }
      usleep(pause)
      pause = min(2 * pause, 20_000)
    }
    defer { flock(file.number, LOCK_UN) }
    return try body()
  }

  /// Nil if another holds it.
  package func holdingIfFree<Value>(_ body: () throws -> Value) throws -> Value? {
    let file = try Descriptor(path, flags: O_RDWR | O_CREAT)
    guard try take(file) else { return nil }
    defer { flock(file.number, LOCK_UN) }
    return try body()
  }

  private func take(_ file: Descriptor) throws -> Bool {
    try systemCall(.lock, path, tolerating: [EWOULDBLOCK]) { flock(file.number, LOCK_EX | LOCK_NB) }
      == 0
  }
}
