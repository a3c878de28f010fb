import SatchelCore

/// How long to wait before trying again.
package struct Backoff: Sendable {
  package static let defaultRetries = 4
  private static let ceiling = Duration.seconds(30)
  /// A depot that asks for more is obeyed by giving up for now.
  private static let longestRequest = Duration.seconds(120)

  private let retries: Int

  package init(retries: Int = defaultRetries) { self.retries = retries }

  /// Nil if it is time to give up. The pause doubles from a second up to the ceiling, and up to
  /// half of it is left out at random, so that devices which failed together do not return together.
  package func pause(afterFailures count: Int, retryAfter: Duration?, random: RandomSource)
    -> Duration?
  {
    guard count <= retries, retryAfter ?? .zero <= Self.longestRequest else { return nil }
    let full = min(Self.ceiling, .seconds(1 << min(count - 1, 16)))
    let jitter = full / 2 * Int(random(1)[0]) / 255
    return max(full / 2, retryAfter ?? .zero) + jitter
  }
}
