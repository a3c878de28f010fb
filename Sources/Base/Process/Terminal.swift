import Glibc
import SatchelCore
import SatchelPlatform

/// The process's standard streams.
package enum Terminal: Int32 {
  case output = 1
  case errors = 2

  package var isInteractive: Bool {
    isatty(rawValue) == 1 && Variables.text("TERM") != "dumb"
  }
  package static var hasKeyboard: Bool { isatty(0) == 1 }

  /// A closed stream's number would go to the next file that is opened, and output into that file.
  /// In its place goes one that takes no writing, so that the loss is noticed.
  package static func plugClosedStreams() {
    for number: Int32 in 0...2 where fcntl(number, F_GETFD) < 0 { _ = open("/dev/null", O_RDONLY) }
  }

  package var columns: Int {
    var size = winsize()
    return ioctl(rawValue, UInt(TIOCGWINSZ), &size) == 0 && size.ws_col > 0 ? Int(size.ws_col) : 80
  }

  /// Returns false if output was lost. A reader that has seen enough, such as `head`, loses none.
  @discardableResult
  package func write(_ bytes: Bytes) -> Bool {
    var rest = bytes[...]
    while !rest.isEmpty {
      let count = rest.withUnsafeBytes { Glibc.write(rawValue, $0.baseAddress, $0.count) }
      if count < 0, errno != EINTR, errno != EAGAIN { return errno == EPIPE }
      rest = rest.dropFirst(max(0, count))
    }
    return true
  }

  /// - Parameter question: It is written as it is, so it must have no control characters.
  package static func ask(_ question: String, isSecret: Bool = false) throws -> String {
    var usual = termios()
    tcgetattr(0, &usual)
    var silent = usual
    silent.c_lflag = silent.c_lflag & ~tcflag_t(ECHO) | tcflag_t(ECHONL)
    if isSecret { tcsetattr(0, TCSANOW, &silent) }
    defer { if isSecret { tcsetattr(0, TCSANOW, &usual) } }
    errors.write(Bytes(question))
    return Bytes(try read(0, untilNewline: true).prefix { $0 != .lineFeed }).text
  }

  package static func agrees(to question: String) throws -> Bool {
    ["y", "yes"].contains(try ask("\(question) [y/N] ").folded)
  }

  /// Reads a pipe to its end, or standard input for nil.
  package static func readStream(_ path: Path?) throws -> Bytes {
    guard let path else { return try read(0, untilNewline: false) }
    let descriptor = open(path.cString, O_RDONLY)
    guard descriptor >= 0 else {
      throw SatchelError(
        .ioError, "Could not open \(path): \(String(cString: strerror(errno))).",
        hint: "Check its name, and who may read it.")
    }
    defer { close(descriptor) }
    return try read(descriptor, untilNewline: false)
  }

  private static func read(_ descriptor: Int32, untilNewline: Bool) throws -> Bytes {
    var all = Bytes()
    var piece = Bytes(repeating: 0, count: untilNewline ? 1 : 1 << 16)
    while !untilNewline || all.last != .lineFeed {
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
