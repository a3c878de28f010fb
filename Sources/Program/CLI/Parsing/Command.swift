import SatchelCore

/// The one declaration of a command, which drives parsing, help, completion and the manual page.
struct Command: Sendable {
  let words: [String]
  /// Such as `REPORT`, `PATH…` for one or more, or `[DIR]` if it may be left out.
  let arguments: [String]
  let summary: String
  let ownOptions: [Option]
  /// The words that its argument can be, if there are only a few.
  let choices: [String]
  let run: @Sendable (Invocation) throws -> Outcome

  /// - Parameter signature: The words in lower case, then the arguments in upper case.
  init(
    _ signature: String, _ summary: String, options: [Option] = [], choices: [String] = [],
    run: @escaping @Sendable (Invocation) throws -> Outcome
  ) {
    let parts = signature.split(separator: " ").map(String.init)
    words = Array(parts.prefix { $0.first?.isLowercase == true })
    arguments = Array(parts.dropFirst(words.count))
    self.summary = summary
    ownOptions = options
    self.choices = choices
    self.run = run
  }

  var name: String { words.joined(separator: " ") }
  var options: [Option] { ownOptions + Option.common(under: words) }

  var usage: String {
    (["satchel"] + words + arguments + ownOptions.map { $0.isRequired ? $0.usage : "[\($0.usage)]" })
      .joined(separator: " ")
  }

  func misuse(_ message: String) -> SatchelError {
    SatchelError(.usage, message, hint: "Usage: \(usage)")
  }
}

extension [Command] {
  /// In the order of their declaration.
  func nextWords(after words: [String]) -> [String] {
    var seen = Set<String>()
    return filter { $0.words.starts(with: words) }.compactMap {
      $0.words.dropFirst(words.count).first
    }.filter { seen.insert($0).inserted }
  }

  /// Under the headings that help and the manual page use.
  var sections: [(title: String, commands: [Command])] {
    [
      ("depot", "At the depot"), ("device", "On a device"), ("archive", "At the head office"),
      (nil, "With no store"),
    ].map {
      side, title in
      (
        title,
        filter {
          side == (["depot", "device", "archive"].contains($0.words[0]) ? $0.words[0] : nil)
        }
      )
    }.filter { !$1.isEmpty }
  }
}
