import Foundation
import Synchronization
import Testing

/// Makes a hang a failure. Swift Testing's own time limit waits for a test to notice that it is
/// cancelled, which one that is blocked in a lock or a system call never does.
///
/// Tests queue for the cores, so the time that one has taken says little. The run is stopped
/// instead when no test at all has ended for five minutes, and those still running are named.
struct FailsOnHang: TestTrait, SuiteTrait {
  private struct State {
    var running: [String] = []
    var lastChange = ContinuousClock.now
  }

  private static let limit = Duration.seconds(300)
  private static let state = Mutex(State())
  private static let watchdog: Void = Thread.detachNewThread {
    while true {
      Thread.sleep(forTimeInterval: 5)
      let state = state.withLock { $0 }
      guard !state.running.isEmpty, .now - state.lastChange > limit else { continue }
      FileHandle.standardError.write(Data("✘ These tests hang: \(state.running)\n".utf8))
      _exit(1)
    }
  }

  var isRecursive: Bool { true }

  func provideScope(
    for test: Test, testCase: Test.Case?, performing function: @Sendable () async throws -> Void
  ) async throws {
    Self.watchdog
    Self.state.withLock {
      $0.running.append(test.name)
      $0.lastChange = .now
    }
    defer {
      Self.state.withLock { state in
        if let index = state.running.firstIndex(of: test.name) { state.running.remove(at: index) }
        state.lastChange = .now
      }
    }
    try await function()
  }
}

// Swift 6.0 has no way to wrap a test, and so runs them unwatched.
#if compiler(>=6.1)
  extension FailsOnHang: TestScoping {}
#endif

extension Trait where Self == FailsOnHang {
  static var failsOnHang: Self { Self() }
}
