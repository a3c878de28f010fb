import SatchelCore
import Synchronization

/// Runs blocking work for async callers, each call on a thread of its own, so that none of Swift's
/// cooperative threads ever waits for a disk or a lock.
///
/// An engine serves one call at a time, and another is opened when all are busy. So calls wait for
/// each other only at the store's own locks.
package final class EnginePool<Engine>: Sendable {
  /// Only the thread that took it from `idle` touches it.
  private struct Worker: @unchecked Sendable {
    let engine: Engine
    let slot: Slot
  }

  /// Holds the call that an engine's environment answers to.
  private final class Slot: Sendable { let call = Mutex<Call?>(nil) }

  private let open: @Sendable (Environment) throws -> Engine
  private let isCurrent: @Sendable (Engine) -> Bool
  private let forms = FormCache()
  private let idle = Mutex<[Worker]>([])

  /// - Parameter isCurrent: Whether an idle engine can serve again.
  package init(
    open: @escaping @Sendable (Environment) throws -> Engine,
    isCurrent: @escaping @Sendable (Engine) -> Bool = { _ in true }
  ) {
    self.open = open
    self.isCurrent = isCurrent
  }

  package func run<Value: Sendable>(
    _ progress: ProgressHandler? = nil, _ work: @escaping @Sendable (Engine) throws -> Value
  ) async throws -> Value {
    try await Call(progress).run { [self] call in
      let last = idle.withLock { $0.popLast() }
      let worker = try last.flatMap { isCurrent($0.engine) ? $0 : nil } ?? makeWorker()
      worker.slot.call.withLock { $0 = call }
      defer {
        worker.slot.call.withLock { $0 = nil }
        idle.withLock { if $0.count < 4 { $0.append(worker) } }
      }
      return try work(worker.engine)
    }
  }

  private func makeWorker() throws -> Worker {
    let slot = Slot()
    var environment = Call.environment { slot.call.withLock { $0 } }
    environment.forms = forms
    return Worker(engine: try open(environment), slot: slot)
  }
}

/// Runs blocking work that needs no engine, in the same way.
package func runBlocking<Value: Sendable>(
  _ progress: ProgressHandler? = nil, _ work: @escaping @Sendable (Environment) throws -> Value
) async throws -> Value {
  try await Call(progress).run { call in try work(Call.environment { call }) }
}

/// Carries a task's cancellation to its thread, and the thread's progress back.
private final class Call: Sendable {
  private static let limiter = CallLimiter()

  private let progress: ProgressHandler?
  private let isCancelled = Atomic(false)

  init(_ progress: ProgressHandler?) { self.progress = progress }

  static func environment(for current: @escaping @Sendable () -> Call?) -> Environment {
    var environment = Environment()
    environment.progress = { current()?.progress?($0) }
    environment.isCancelled = { current()?.isCancelled.load(ordering: .relaxed) ?? false }
    return environment
  }

  /// It waits for the work to stop, so that nothing is still being written when it throws.
  func run<Value: Sendable>(_ work: @escaping @Sendable (Call) throws -> Value) async throws
    -> Value
  {
    await Self.limiter.enter()
    defer { Self.limiter.leave() }
    try Task.checkCancellation()
    do {
      return try await withTaskCancellationHandler {
        try await withCheckedThrowingContinuation { continuation in
          runInBackground { continuation.resume(with: Result { try work(self) }) }
        }
      } onCancel: {
        isCancelled.store(true, ordering: .relaxed)
      }
    } catch let error as SatchelError where error.code == .cancelled {
      throw CancellationError()
    }
  }
}
