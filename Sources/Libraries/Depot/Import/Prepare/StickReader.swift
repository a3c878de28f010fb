import SatchelCore
import SatchelPlatform

/// Does step 1 for one stick's bundles, in order, on a thread of its own.
///
/// It verifies each bundle's operations only a little ahead of their being recorded, which keeps
/// memory flat. It goes straight on to the next bundle, so the cores work while the database commits.
final class StickReader {
  private enum Output: Sendable {
    case prepared(PreparedBundle)
    case lines([VerifiedLine])
    case endOfBundle
    /// It ends the bundle too.
    case failed(any Error)
  }

  /// Those that the recording thread has not yet taken.
  private(set) var waiting: ArraySlice<PlannedBundle>
  private let channel: Channel<Output>
  private var reading: BackgroundWork?
  private var isInBundle = false

  /// - Parameter batchesAhead: How many batches of verified operations may wait.
  init(_ bundles: [PlannedBundle], batchesAhead: Int, arrivals: Semaphore) {
    waiting = bundles[...]
    channel = Channel(capacity: batchesAhead, arrivals: arrivals)
  }

  /// Starts its own thread. All else here is for the thread that records.
  func start(_ preparer: BundlePreparer, _ progress: ImportProgress) {
    reading = BackgroundWork { [channel, bundles = waiting] in
      for plan in bundles where channel.isOpen {
        do {
          let environment = progress.environment(reading: plan) { !channel.isOpen }
          let prepared = try preparer.prepare(plan, environment)
          try channel.send(.prepared(prepared))
          try prepared.verifyOperations { try channel.send(.lines($0)) }
          try channel.send(.endOfBundle)
        } catch {
          try? channel.send(.failed(error))
        }
      }
    }
  }

  /// Whether its next bundle is prepared, or has failed.
  var isReady: Bool { !channel.isEmpty }

  func takeBundle() throws -> PreparedBundle {
    waiting.removeFirst()
    switch channel.receive() {
    case .prepared(let bundle):
      isInBundle = true
      return bundle
    case .failed(let error): throw error
    case .lines, .endOfBundle: preconditionFailure("The last bundle was not read to its end")
    }
  }

  /// The next of the bundle's operations, or nil at its end.
  func nextLines() throws -> [VerifiedLine]? {
    guard isInBundle else { return nil }
    let output = channel.receive()
    if case .lines(let lines) = output { return lines }
    isInBundle = false
    if case .failed(let error) = output { throw error }
    return nil
  }

  func skipRestOfBundle() {
    while (try? nextLines()) != nil {}
  }

  /// Stops its thread, and waits for it.
  func stop() {
    channel.close()
    try? reading?.wait()
  }
}
