import Glibc
import SatchelCore
import SatchelCrypto

/// How far a long piece of work has come.
package struct ProgressEvent: Equatable, Sendable {
  package let activity: String
  package let done: Int
  /// Zero if it is not known.
  package let total: Int
  /// Otherwise the amounts count reports, operations or files.
  package let countsBytes: Bool

  package init(_ activity: String, done: Int = 0, of total: Int = 0, countsBytes: Bool = true) {
    (self.activity, self.done, self.total, self.countsBytes) = (activity, done, total, countsBytes)
  }
}

/// All that the libraries take from the world outside, as values that a test can replace.
package struct Environment: Sendable {
  package var files: any FileSystem = LocalFileSystem()
  package var random: RandomSource = systemRandom
  package var now: @Sendable () -> Timestamp = {
    var time = timespec()
    clock_gettime(CLOCK_REALTIME, &time)
    return Timestamp(milliseconds: time.tv_sec * 1000 + time.tv_nsec / 1_000_000)
  }
  package var appVersion = AppVersion.current
  package var progress: @Sendable (ProgressEvent) -> Void = { _ in }
  package var isCancelled: @Sendable () -> Bool = { false }

  package init() {}

  /// Tells of progress. Long work stops here if it has been cancelled.
  package func report(_ event: ProgressEvent) throws {
    if isCancelled() { throw SatchelError.cancelled }
    progress(event)
  }

  package func newID<Subject>() -> Identifier<Subject> { Identifier(at: now(), random: random) }
}
