import SatchelCore
import SatchelPlatform
import Synchronization

/// Sums the work on all of an import's bundles up into one figure, so that a bar can show the time
/// that is left. Threads share it.
final class ImportProgress: Sendable {
  private struct State {
    var doneByFile: [Path: Int] = [:]
    var done = 0
  }

  private let environment: Environment
  private let totalBytes: Int
  private let state = Mutex(State())

  init(of bundles: [PlannedBundle], _ environment: Environment) {
    self.environment = environment
    totalBytes = bundles.reduce(0) { $0 + $1.size }
  }

  /// For preparing one bundle. That is also cancelled once it `isStopped`.
  func environment(reading bundle: PlannedBundle, isStopped: @escaping @Sendable () -> Bool)
    -> Environment
  {
    var reading = environment
    reading.isCancelled = { [environment] in environment.isCancelled() || isStopped() }
    reading.progress = { [self] event in
      guard event.countsBytes else { return environment.progress(event) }
      note(bundle, done: min(event.done, bundle.size))
    }
    return reading
  }

  /// Takes the bar back from other work, such as a finished stick's receipts.
  func showAgain() {
    state.withLock {
      environment.progress(ProgressEvent(tr("Importing"), done: $0.done, of: totalBytes))
    }
  }

  private func note(_ bundle: PlannedBundle, done: Int) {
    // Under the lock, so that the figure never goes back.
    state.withLock { state in
      let before = state.doneByFile[bundle.path] ?? 0
      state.doneByFile[bundle.path] = max(before, done)
      state.done += max(0, done - before)
      environment.progress(ProgressEvent(tr("Importing"), done: state.done, of: totalBytes))
    }
  }
}
