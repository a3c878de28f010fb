import SatchelCore

/// All that the libraries take from the world outside, as values that a test can replace.
package struct Environment: Sendable {
  package var files: any FileSystem = LocalFileSystem()
  package var random: RandomSource = systemRandom
  package var now: @Sendable () -> Timestamp = { System.now }
  /// By how many minutes this machine's time zone is ahead of UTC at some time.
  package var zoneOffset: @Sendable (Timestamp) -> Int = System.minutesAheadOfUTC
  package var sleep: @Sendable (Duration) -> Void = System.sleep
  package var appVersion = AppVersion.current
  package var progress: ProgressHandler = { _ in }
  package var isCancelled: @Sendable () -> Bool = { false }

  /// How long to wait for another process's lock before giving up. Nil is for ever.
  package var lockTimeout: Duration?

  /// The most room that a store sets aside for when its disk is full.
  package var reserveBytes = 8 << 20

  /// How many receipts are written at once. With one, a seeded run always gives the same files.
  package var receiptsAtOnce = 4

  /// How many sticks an import reads side by side. With one, its order is always the same.
  package var sticksAtOnce = 8

  /// Shared by every engine that is opened with a copy of this environment.
  package var forms = FormCache()

  package init() {}

  /// Tells of progress. Long work stops here if it has been cancelled.
  package func report(_ event: ProgressEvent) throws {
    try stopIfCancelled()
    progress(event)
  }

  package func stopIfCancelled() throws {
    if isCancelled() { throw SatchelError.cancelled }
  }

  /// Waits, unless the work is cancelled meanwhile.
  package func wait(_ duration: Duration, as activity: String) throws {
    let step = Duration.milliseconds(100)
    for index in 0...Int(duration / step) {
      try report(ProgressEvent(activity))
      sleep(max(.zero, min(step, duration - step * index)))
    }
  }

  package func newID<Subject>() -> Identifier<Subject> { Identifier(at: now(), random: random) }

  /// Keeps a line's hash from being matched against guesses at its content.
  package func newSalt() -> String { Hex.encode(random(16)) }

  /// What a form's rules can know of the world, for a report that is being worked on now.
  package func context(for report: ReportID) -> FillingContext {
    let time = now()
    var context = FillingContext(
      report: report, now: LocalTime(time, offsetMinutes: zoneOffset(time)))
    context.zone = zoneOffset
    context.random = random
    return context
  }

  /// A new name for something that is never published.
  package func scratchPath(in folder: Path) -> Path {
    folder / ".satchel-\(Hex.encode(random(8))).tmp"
  }
}
