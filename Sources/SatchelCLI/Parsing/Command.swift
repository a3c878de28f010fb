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
    (self.summary, ownOptions, self.choices, self.run) = (summary, options, choices, run)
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
    [("depot", "At the depot"), ("device", "On a device"), (nil, "With no store")].map {
      side, title in
      (title, filter { side == (["depot", "device"].contains($0.words[0]) ? $0.words[0] : nil) })
    }.filter { !$1.isEmpty }
  }
}

struct Option: Sendable {
  let name: String
  /// What its value is called, or nil for a flag. With `…` it may be given again.
  let valueName: String?
  let help: String
  private(set) var isRequired = false

  /// - Parameter signature: Such as `--out FILE`.
  init(_ signature: String, _ help: String) {
    let parts = signature.split(separator: " ").map(String.init)
    (name, valueName, self.help) = (parts[0], parts.dropFirst().first, help)
  }

  var usage: String { [name, valueName].compactMap { $0 }.joined(separator: " ") }
  /// The words that its value can be, if its name lists them.
  var choices: [String] {
    valueName?.first?.isLowercase == true
      ? valueName?.split(separator: "|").map(String.init) ?? [] : []
  }
  var isRepeatable: Bool { valueName?.hasSuffix("…") == true }

  var required: Option {
    var option = self
    option.isRequired = true
    return option
  }

  static let json = Option("--json", "Print one JSON object, and never prompt")
  static let quiet = Option("--quiet", "Print no progress and no summary")
  static let help = Option("--help", "Show this help")
  static let store = Option(
    "--store DIR",
    "The store (default: $SATCHEL_DEPOT or $SATCHEL_DEVICE, then the XDG data folder)")
  static let passphraseFile = Option(
    "--passphrase-file FILE",
    "A locked store's passphrase (default: $SATCHEL_PASSPHRASE, then a prompt)")
  static let by = Option("--by NAME", "Who does this, for the report's history")
  static let yes = Option("--yes", "Go ahead without asking")
  static let dryRun = Option("--dry-run", "Say what would happen, and change nothing")

  /// What every command under these words takes.
  static func common(under words: [String]) -> [Option] {
    let own: [Option] =
      words.first == "device" ? [.store, .passphraseFile] : words.first == "depot" ? [.store] : []
    return own + [.json, .quiet, .help]
  }
}
