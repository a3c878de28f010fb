import SatchelCore

struct Option: Sendable {
  let name: String
  /// What its value is called, or nil for a flag. With `…` it may be given again.
  let valueName: String?
  let help: String
  private(set) var isRequired = false

  /// - Parameter signature: Such as `--out FILE`.
  init(_ signature: String, _ help: String) {
    let parts = signature.split(separator: " ").map(String.init)
    name = parts[0]
    valueName = parts.dropFirst().first
    self.help = help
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
    "The store (default: $SATCHEL_DEPOT, $SATCHEL_DEVICE or $SATCHEL_ARCHIVE, then the XDG data folder)"
  )
  static let passphraseFile = Option(
    "--passphrase-file FILE",
    "A locked store's passphrase (default: $SATCHEL_PASSPHRASE, then a prompt)")
  static let answers = Option(
    "--answers FILE",
    "Answers as a JSON object, merged into those that are there; - is standard input")
  static let set = Option("--set FIELD=VALUE…", "One answer; an empty value clears it")
  static let by = Option("--by NAME", "Who does this, for the report's history")
  static let encoding = Option(
    "--encoding NAME",
    "What a text file was saved in, such as windows-1252 or utf-16 (default: UTF-8)")
  static let reason = Option("--reason TEXT", "Why, for the report's history")
  static let yes = Option("--yes", "Go ahead without asking")
  static let dryRun = Option("--dry-run", "Say what would happen, and change nothing")

  /// What every command under these words takes.
  static func common(under words: [String]) -> [Option] {
    let own: [Option] =
      words.first == "device"
      ? [.store, .passphraseFile] : ["depot", "archive"].contains(words.first) ? [.store] : []
    return own + [.json, .quiet, .help]
  }
}
