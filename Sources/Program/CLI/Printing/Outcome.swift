import SatchelCore
import SatchelPlatform
import SatchelProcess

/// A command's result, for scripts and for people.
struct Outcome {
  private let json: () -> JSONValue
  private let warnings: [Warning]
  private let status: Int32
  private let draw: (Screen) -> Void

  /// - Parameter status: 3 if something was left over. Some warnings make it so by themselves.
  init(
    _ json: @autoclosure @escaping () -> JSONValue, warnings: [Warning] = [], status: Int32 = 0,
    draw: @escaping (Screen) -> Void
  ) {
    self.json = json
    self.warnings = warnings.map(\.forCommandLine)
    self.status = status == 0 && warnings.tellOfWorkLeft ? 3 : status
    self.draw = draw
  }

  init(_ json: JSONValue, warnings: [Warning] = [], summary: String) {
    self.init(json, warnings: warnings) { $0.summary(summary) }
  }

  /// For a command whose result is one text.
  init(text: String, named key: String) {
    self.init(.object(JSONObject(unique: [(key, text.json)]))) {
      $0.lines(text.split(separator: "\n", omittingEmptySubsequences: false))
    }
  }

  /// For a command that prints its result and then goes on running.
  static var alreadyPrinted: Outcome { Outcome(.null) { _ in } }

  /// Returns the exit status.
  @discardableResult
  func print(asJSON: Bool, isQuiet: Bool) -> Int32 {
    if asJSON {
      let json = json()
      let line = json.adding(.sparse(["warnings": warnings.isEmpty ? nil : warnings])).line
      if json.isNull || Terminal.output.write(line) { return status }
      for warning in warnings { Screen.warn(warning) }
    } else {
      for warning in warnings { Screen.warn(warning) }
      let screen = Screen(.output, isQuiet: isQuiet)
      draw(screen)
      if screen.flush() { return status }
    }
    return reportLostOutput()
  }

  /// The work is committed by now. A status of 1 would have a script do it twice.
  private func reportLostOutput() -> Int32 {
    let screen = Screen(.errors)
    screen.line(
      "warning: Standard output is closed or full. The command itself was carried out, and its result follows. [\(ErrorCode.ioError)]"
    )
    draw(screen)
    screen.flush()
    return status == 0 ? 3 : status
  }
}
