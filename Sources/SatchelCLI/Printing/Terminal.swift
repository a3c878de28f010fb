import Glibc
import SatchelCore
import Synchronization

/// The process's standard streams.
enum Terminal: Int32 {
  case output = 1
  case errors = 2

  var isInteractive: Bool { isatty(rawValue) == 1 && variable("TERM") != "dumb" }
  static var hasKeyboard: Bool { isatty(0) == 1 }

  /// A closed stream's number would go to the next file that is opened, and output into that file.
  /// In its place goes one that takes no writing, so that the loss is noticed.
  static func plugClosedStreams() {
    for number: Int32 in 0...2 where fcntl(number, F_GETFD) < 0 { _ = open("/dev/null", O_RDONLY) }
  }

  var columns: Int {
    var size = winsize()
    return ioctl(rawValue, UInt(TIOCGWINSZ), &size) == 0 && size.ws_col > 0 ? Int(size.ws_col) : 80
  }

  /// Returns false if output was lost. A reader that has seen enough, such as `head`, loses none.
  @discardableResult
  func write(_ bytes: Bytes) -> Bool {
    var rest = bytes[...]
    while !rest.isEmpty {
      let count = rest.withUnsafeBytes { Glibc.write(rawValue, $0.baseAddress, $0.count) }
      if count < 0, errno != EINTR, errno != EAGAIN { return errno == EPIPE }
      rest = rest.dropFirst(max(0, count))
    }
    return true
  }

  static func ask(_ question: String, isSecret: Bool = false) throws -> String {
    var usual = termios()
    tcgetattr(0, &usual)
    var silent = usual
    silent.c_lflag = silent.c_lflag & ~tcflag_t(ECHO) | tcflag_t(ECHONL)
    if isSecret { tcsetattr(0, TCSANOW, &silent) }
    defer { if isSecret { tcsetattr(0, TCSANOW, &usual) } }
    errors.write(Bytes(Screen.safe(question)))
    return Bytes(try read(0, untilNewline: true).prefix { $0 != 10 }).text
  }

  /// Reads a pipe to its end, or standard input for nil.
  static func readStream(_ path: String?) throws -> Bytes {
    guard let path else { return try read(0, untilNewline: false) }
    let descriptor = open(path, O_RDONLY)
    defer { close(descriptor) }
    return try read(descriptor, untilNewline: false)
  }

  private static func read(_ descriptor: Int32, untilNewline: Bool) throws -> Bytes {
    var (all, piece) = (Bytes(), Bytes(repeating: 0, count: untilNewline ? 1 : 1 << 16))
    while !untilNewline || all.last != 10 {
      let count = Glibc.read(descriptor, &piece, piece.count)
      if Signals.wasInterrupted { throw SatchelError.cancelled }
      if count == 0 { break }
      if count < 0, errno != EINTR {
        throw SatchelError(
          .ioError, "Could not read the input: \(String(cString: strerror(errno))).",
          hint: "Give it as a file.")
      }
      all += piece.prefix(max(0, count))
      try Limit.inputBytes.check(all.count)
    }
    return all
  }
}

/// The first Ctrl-C asks the work to stop cleanly. A second ends it at once, which is also safe.
enum Signals {
  private static let flag = Atomic(false)

  static var wasInterrupted: Bool { flag.load(ordering: .relaxed) }

  static func install() {
    // A handler must not be the one to initialise the flag.
    _ = wasInterrupted
    var action = sigaction()
    action.__sigaction_handler.sa_handler = { _ in Signals.flag.store(true, ordering: .relaxed) }
    action.sa_flags = Int32(bitPattern: UInt32(SA_RESETHAND))
    for number in [SIGINT, SIGTERM] { sigaction(number, &action, nil) }
    // As errors, these get a proper message.
    for number in [SIGPIPE, SIGXFSZ] { signal(number, SIG_IGN) }
  }
}
