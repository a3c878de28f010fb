import SatchelCore
import SatchelPlatform
import SatchelProcess

/// Text for people. Everything passes through here, so no control character reaches a terminal.
final class Screen {
  private let terminal: Terminal
  let isQuiet: Bool
  private let isStyled: Bool
  private var pending = Bytes()

  init(_ terminal: Terminal, isQuiet: Bool = false) {
    self.terminal = terminal
    self.isQuiet = isQuiet
    isStyled = terminal.isInteractive && Variables.text("NO_COLOR") == nil
  }

  func line(_ text: String = "", isBold: Bool = false) {
    pending +=
      (isBold && isStyled ? "\u{1b}[1m\(Self.safe(text))\u{1b}[0m\n" : Self.safe(text) + "\n").utf8
  }

  func lines(_ lines: [some StringProtocol]) {
    for text in lines { line(String(text)) }
  }

  /// What happened, in a line. `--quiet` leaves it out.
  func summary(_ text: String) { if !isQuiet { line(text) } }

  /// Said last, by a command that has written to a stick.
  func unplugAdvice(after warnings: [Warning], stickCount: Int = 1) {
    unplugAdvice(for: stickCount == 1 ? "The stick is" : "The sticks are", after: warnings)
  }

  func unplugAdvice(for subject: String, after warnings: [Warning]) {
    if warnings.allowUnplugging {
      summary("\(subject) safe to unplug.")
    } else {
      line("\(subject) not fully flushed. Eject before you unplug.")
    }
  }

  func heading(_ text: String) {
    line()
    line(text, isBold: true)
  }

  /// Aligned columns. With no rows it prints nothing.
  func table(_ headings: [String]?, _ rows: [[String]], indent: String = "") {
    guard !rows.isEmpty else { return }
    var columns = Columns()
    for row in (headings.map { [$0] } ?? []) + rows { columns.fit(row) }
    if let headings { line(indent + columns.align(headings), isBold: true) }
    for row in rows { line(indent + columns.align(row)) }
  }

  /// Names and their values. A nil value is left out.
  func facts(_ pairs: KeyValuePairs<String, String?>) {
    table(nil, pairs.compactMap { name, value in value.map { [name + ":", $0] } })
  }

  /// Two rows to a line. A phone reads it only as black on white, whatever the terminal's own colours.
  func qrCode(_ rows: [[Bool]]) {
    let blocks = [" ", "▄", "▀", "█"]
    for y in stride(from: 0, to: rows.count, by: 2) {
      let text = rows[y].indices.map { x in
        blocks[(rows[y][x] ? 2 : 0) + (y + 1 < rows.count && rows[y + 1][x] ? 1 : 0)]
      }.joined()
      pending +=
        (terminal.isInteractive ? "\u{1b}[38;5;16;48;5;231m\(text)\u{1b}[0m\n" : text + "\n").utf8
    }
  }

  /// Returns whether it could be written.
  @discardableResult
  func flush() -> Bool {
    defer { pending = [] }
    return terminal.write(pending)
  }

  /// A failure that does not end the command, on one line.
  func problem(_ label: String, _ error: SatchelError) {
    line("\(label): \(error.message) \(error.forCommandLine.hint) [\(error.code)]")
  }

  func faults(_ faults: [FieldFault]) {
    for fault in faults.map(\.forCommandLine) {
      line("fault: \(fault)\(fault.reason.hasSuffix(".") ? "" : ".")")
    }
  }

  /// Writes a warning to standard error at once.
  @Sendable static func warn(_ warning: Warning) {
    let screen = Screen(.errors)
    screen.line("warning: \(warning.forCommandLine.message) [\(warning.code)]")
    screen.flush()
  }

  /// Shows control characters, and those that reorder text, as escapes.
  static func safe(_ text: String) -> String {
    func isUnsafe(_ scalar: Unicode.Scalar) -> Bool {
      scalar < " " || ("\u{7f}"..."\u{9f}").contains(scalar)
        || ("\u{2028}"..."\u{202e}").contains(scalar) || ("\u{2066}"..."\u{2069}").contains(scalar)
    }
    guard text.unicodeScalars.contains(where: isUnsafe) else { return text }
    return text.unicodeScalars.map {
      $0 == "\n" ? "\\n" : isUnsafe($0) ? "\\u{\(String($0.value, radix: 16))}" : String($0)
    }.joined()
  }

}
