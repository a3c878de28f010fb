import SatchelCore

/// Tries a request again while its failure may pass, with a longer pause each time.
package struct Backoff: Sendable {
  package enum Attempt<Value> {
    case done(Value)
    /// The error is thrown if this was the last attempt. `after` is what the server asked for.
    case tryAgain(any Error, after: Duration? = nil)
  }

  package static let defaultRetries = 4
  private static let ceiling = Duration.seconds(30)
  /// A server that asks for more is obeyed by giving up for now.
  private static let longestRequest = Duration.seconds(120)

  private let retries: Int

  package init(retries: Int = defaultRetries) { self.retries = retries }

  /// - Parameter activity: What the progress says during a pause.
  package func retrying<Value>(
    _ environment: Environment, waitingAs activity: String, _ attempt: () throws -> Attempt<Value>
  ) throws -> Value {
    var failures = 0
    while true {
      switch try attempt() {
      case .done(let value): return value
      case .tryAgain(let error, let asked):
        failures += 1
        guard
          let pause = pause(afterFailures: failures, retryAfter: asked, random: environment.random)
        else { throw error }
        try environment.wait(pause, as: activity)
      }
    }
  }

  /// Nil if it is time to give up. The pause doubles from a second up to the ceiling, and up to
  /// half of it is left out at random, so that devices which failed together do not return together.
  package func pause(afterFailures count: Int, retryAfter: Duration?, random: RandomSource)
    -> Duration?
  {
    let asked = retryAfter ?? .zero
    guard count <= retries, asked <= Self.longestRequest else { return nil }
    let full = min(Self.ceiling, .seconds(1 << min(count - 1, 16)))
    let jitter = full / 2 * Int(random(1)[0]) / 255
    return max(full / 2, asked) + jitter
  }
}
