import SatchelCore
import SatchelDepot
import SatchelPlatform
import SatchelProcess

/// One command with what was given to it.
struct Invocation {
  let command: Command
  let arguments: [String]
  let progressBar: ProgressBar
  private let values: [String: [String]]

  init(command: Command, arguments: [String], values: [String: [String]]) {
    self.command = command
    self.arguments = arguments
    self.values = values
    progressBar = ProgressBar(
      isOn: values[Option.quiet.name] == nil && Terminal.errors.isInteractive)
  }

  var environment: Environment {
    var environment = Environment()
    environment.progress = progressBar.show
    environment.isCancelled = { Signals.wasInterrupted }
    return environment
  }

  var paths: [Path] { arguments.map(Path.init(argument:)) }

  func has(_ option: Option) -> Bool { values[option.name] != nil }
  func all(_ option: Option) -> [String] { values[option.name] ?? [] }
  func path(_ option: Option) -> Path? { self[option].map(Path.init(argument:)) }

  subscript(option: Option) -> String? { values[option.name]?.first }

  func require(_ option: Option) throws -> String {
    guard let value = self[option] else { throw command.misuse("\(option.usage) is missing.") }
    return value
  }

  /// An option's value as `read` makes it out.
  func value<Value>(_ option: Option, expecting expected: String, _ read: (String) -> Value?) throws
    -> Value?
  {
    try self[option].map { text in
      guard let value = read(text.withPlainDigits) else {
        throw command.misuse("\(option.name) needs \(expected), not \(text).")
      }
      return value
    }
  }

  func number(_ option: Option) throws -> Int? {
    try value(option, expecting: "a whole number") { Int(typed: $0) }
  }

  /// The name of the one option, of those that exclude each other, that was given.
  @discardableResult
  func exactlyOne(of options: Option...) throws -> String {
    let given = options.filter(has)
    guard given.count == 1 else {
      throw command.misuse("Give exactly one of: \(options.map(\.usage).joined(separator: ", ")).")
    }
    return given[0].name
  }

  /// Reads a person's file, or standard input for `-`, and leads any error with its name.
  func withFile<Value>(_ name: String, _ body: (Bytes) throws -> Value) throws -> Value {
    let path = Path(argument: name)
    let isPipe = try name == "-" || environment.files.status(of: path)?.kind == .other
    let bytes =
      isPipe ? try Terminal.readStream(name == "-" ? nil : path) : try environment.files.read(path)
    return try locatingErrors(in: name == "-" ? "standard input" : "\(path)") { try body(bytes) }
  }

  /// What `--answers` and `--set` ask for.
  func edits() throws -> [AnswerEdit] {
    let patch = try self[.answers].map {
      try withFile($0) { file in
        let answers = try JSONValue(parsing: file.savedText(in: self[.encoding]))
        return AnswerEdit.patch(try JSONObject(json: answers).json)
      }
    }
    return try (patch.map { [$0] } ?? []) + pairs(.set).map { .set(field: $0, text: $1) }
  }

  /// The values of an option such as `--set FIELD=VALUE`.
  func pairs(_ option: Option) throws -> [(String, String)] {
    try pairs(all(option), demanding: "\(option.name) needs \(option.valueName?.dropLast() ?? "")")
  }

  func pairs(_ given: [String], demanding demand: String) throws -> [(String, String)] {
    try given.map { pair in
      guard let equals = pair.firstIndex(of: "=") else {
        throw command.misuse("\(demand), not \(pair).")
      }
      return (pair[..<equals].trimmed, String(pair[equals...].dropFirst()))
    }
  }

  /// Whether a person is there to answer a question.
  var canPrompt: Bool { !has(.json) && Terminal.hasKeyboard }

  /// Runs `body`, and again as confirmed if it needs a person's yes and gets one.
  func confirming<Value>(_ body: (_ isConfirmed: Bool) throws -> Value) throws -> Value {
    do { return try body(has(.yes)) } catch let error as SatchelError
      where error.code == .confirmationNeeded && canPrompt
    {
      let lines = [error.message] + error.faults.map { "  \($0)" } + ["Go ahead?"]
      let question = lines.map { Screen.safe($0) }.joined(
        separator: error.faults.isEmpty ? " " : "\n")
      guard try Terminal.agrees(to: question)
      else {
        throw SatchelError(.cancelled, "Nothing was changed.", remedy: error.remedy)
      }
      return try body(true)
    }
  }
}
