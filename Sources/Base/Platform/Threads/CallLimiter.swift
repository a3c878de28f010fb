import Synchronization

/// Bounds the calls that run at once, since each takes a thread and several descriptors.
final class CallLimiter: Sendable {
  private struct State {
    var running = 0
    var waiting = ArraySlice<CheckedContinuation<Void, Never>>()
  }

  private static let maxRunning = 64
  private let state = Mutex(State())

  /// Returns once the call may run. It must then `leave`.
  func enter() async {
    await withCheckedContinuation { continuation in
      let mayRun = state.withLock { state in
        guard state.running < Self.maxRunning else {
          state.waiting.append(continuation)
          return false
        }
        state.running += 1
        return true
      }
      if mayRun { continuation.resume() }
    }
  }

  /// Hands its place to the call that has waited longest.
  func leave() {
    let successor = state.withLock { state in
      if state.waiting.isEmpty { state.running -= 1 }
      return state.waiting.popFirst()
    }
    successor?.resume()
  }
}
