import SatchelCore

/// A lock across processes and threads. The system lets go of it if its holder dies.
package struct FileLock: Sendable {
  private let path: Path

  package init(_ path: Path) { self.path = path }

  /// Waits for the lock, unless the work is cancelled meanwhile, and holds it during `body`.
  package func holding<Value>(_ environment: Environment, _ body: () throws -> Value) throws
    -> Value
  {
    let file = try Descriptor(path, for: .updating)
    var pause = Duration.microseconds(500)
    let deadline = environment.lockTimeout.map { ContinuousClock.now + $0 }
    while try !lockIfFree(file) {
      try environment.report(ProgressEvent(tr("Waiting for another Satchel command")))
      if let deadline, .now > deadline { throw SatchelError.busy }
      System.sleep(pause)
      pause = min(pause * 2, .milliseconds(20))
    }
    defer { System.unlock(file.number) }
    return try body()
  }

  /// Nil if another holds it.
  package func holdingIfFree<Value>(_ body: () throws -> Value) throws -> Value? {
    let file = try Descriptor(path, for: .updating)
    guard try lockIfFree(file) else { return nil }
    defer { System.unlock(file.number) }
    return try body()
  }

  private func lockIfFree(_ file: Descriptor) throws -> Bool {
    do { try System.lock(file.number) } catch {
      guard error == .wouldBlock else { throw error.error(.lock, path) }
      return false
    }
    return true
  }
}
