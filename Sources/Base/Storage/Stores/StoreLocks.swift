import SatchelPlatform

/// The locks by which processes and threads share a store. One that takes several takes them in
/// the order backup, transfer, write.
package final class StoreLocks {
  static let writeLockName = "write.lock"
  private let folder: Path
  private let scratch: ScratchFolder
  private var environment: Environment

  init(inStore folder: Path, scratch: ScratchFolder, _ environment: Environment) {
    self.folder = folder
    self.scratch = scratch
    self.environment = environment
  }

  /// How long to wait for another holder before giving up. Nil is for ever.
  package var timeout: Duration? {
    get { environment.lockTimeout }
    set { environment.lockTimeout = newValue }
  }

  var writeLock: FileLock { FileLock(folder / Self.writeLockName) }

  /// Lets one transaction at a time write. It also keeps SQLite from writing and checkpointing in
  /// two processes at once, which before 3.51.3 can corrupt a WAL.
  func writing<Value>(_ body: () throws -> Value) throws -> Value {
    try writeLock.holding(environment, body)
  }

  /// Lets one long job at a time move files in or out, while short writes go on beside it.
  package func transferring<Value>(_ body: () throws -> Value) throws -> Value {
    try FileLock(folder / "transfer.lock").holding(environment) {
      try scratch.removeLeftovers()
      return try body()
    }
  }

  package func backingUp<Value>(_ body: () throws -> Value) throws -> Value {
    try FileLock(folder / "backup.lock").holding(environment, body)
  }
}
