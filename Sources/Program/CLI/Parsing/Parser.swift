import SatchelCore
import SatchelPlatform
import SatchelProcess

struct Parser {
  enum Request {
    case version
    /// For a command, or for all under these words.
    case help([String])
    case run(Invocation)
  }

  let commands: [Command]

  func parse(_ arguments: [String]) throws -> Request {
    var rest = arguments[...]
    var words: [String] = []
    var positionals: [String] = []
    var values = [String: [String]]()
    while let argument = rest.popFirst() {
      let command = commands.first { $0.words == words }
      if argument == "--" {
        positionals += rest
        break
      } else if argument == "--version" && words.isEmpty {
        return .version
      } else if argument == "-h" || (argument == "help" && command == nil) {
        values[Option.help.name] = []
      } else if argument.hasPrefix("-"), argument.count > 1,
        argument.dropFirst().first?.isNumber == false
      {
        try read(argument, from: &rest, into: &values, words: words, command: command)
      } else if positionals.isEmpty, commands.nextWords(after: words).contains(argument) {
        words.append(argument)
      } else if command != nil {
        positionals.append(argument)
      } else {
        throw unknown(argument, after: words)
      }
    }
    if values[Option.help.name] != nil || arguments.isEmpty { return .help(words) }
    guard let command = commands.first(where: { $0.words == words }) else {
      let name = (["satchel"] + words).joined(separator: " ")
      throw SatchelError(
        .usage,
        "`\(name)` needs a command: \(commands.nextWords(after: words).joined(separator: ", ")).",
        hint: "See `\(name) --help`.")
    }
    try check(positionals, values, for: command)
    return .run(Invocation(command: command, arguments: positionals, values: values))
  }

  private func read(
    _ argument: String, from rest: inout ArraySlice<String>, into values: inout [String: [String]],
    words: [String], command: Command?
  ) throws {
    let parts = argument.split(separator: "=", maxSplits: 1, omittingEmptySubsequences: false).map(
      String.init)
    let options = command?.options ?? Option.common(under: words)
    func misuse(_ message: String) -> SatchelError {
      command?.misuse(message)
        ?? SatchelError(.usage, message, hint: "Options follow the command. See `satchel --help`.")
    }
    guard
      let option = options.first(where: {
        $0.name == (parts[0] == "-q" ? Option.quiet.name : parts[0])
      })
    else {
      throw misuse(
        "There is no option \(parts[0]) here.\(parts[0].suggestion(among: options.map(\.name)))")
    }
    guard let valueName = option.valueName else {
      guard parts.count == 1 else { throw misuse("\(option.name) takes no value.") }
      values[option.name] = []
      return
    }
    let isForgotten = parts.count == 1 && options.contains { $0.name == rest.first }
    guard !isForgotten, let value = parts.count == 2 ? parts[1] : rest.popFirst() else {
      throw misuse("\(option.name) needs a value: \(option.usage).")
    }
    guard values[option.name] == nil || option.isRepeatable else {
      throw misuse("\(option.name) is given twice.")
    }
    // An unset shell variable must not turn into the current folder, or the root.
    guard !value.isEmpty || valueName == "TEXT" else {
      throw misuse("The value of \(option.name) is empty.")
    }
    values[option.name, default: []].append(value)
    // `--set a=1 b=2`, and `--photo *.jpg`
    while option.isRepeatable, let next = rest.first, !next.hasPrefix("-"), !next.isEmpty,
      next.contains("=") || !valueName.contains("=")
    {
      values[option.name, default: []].append(rest.removeFirst())
    }
  }

  /// A path may be any bytes. Text that is not UTF-8 would be signed or stored with holes in it.
  private func refuseBrokenText(_ texts: [String], named name: String, in place: String) throws {
    let isPath = ["FILE", "DIR", "PATH", "PACKAGE", "OLDER"].contains { name.contains($0) }
    guard !isPath, let broken = texts.first(where: { !$0.wasUTF8 }) else { return }
    throw SatchelError.invalid(
      "\(place) is not UTF-8 text: \(Path(argument: broken).description.abridged(to: 100)). Nothing was changed.",
      hint: "Set the terminal or the script to UTF-8, and try again.")
  }

  private func check(_ positionals: [String], _ values: [String: [String]], for command: Command)
    throws
  {
    if let missing = command.arguments.dropFirst(positionals.count).first(where: {
      !$0.hasPrefix("[")
    }) {
      throw command.misuse("\(missing.filter { $0 != "…" }) is missing.")
    }
    if !command.arguments.contains(where: { $0.contains("…") }),
      let extra = positionals.dropFirst(command.arguments.count).first
    {
      throw command.misuse(
        "\(extra) is one argument too many.\(extra.suggestion(among: commands.nextWords(after: command.words)))"
      )
    }
    for (index, text) in positionals.enumerated() {
      let name =
        command.arguments.prefix(index + 1).first { $0.contains("…") } ?? command.arguments[index]
      try refuseBrokenText([text], named: name, in: name.filter { !"[]…".contains($0) })
    }
    for option in command.options {
      try refuseBrokenText(
        values[option.name] ?? [], named: option.valueName ?? "", in: "The value of \(option.name)")
    }
    if positionals.contains("") { throw command.misuse("An argument is empty.") }
    if let option = command.options.first(where: { $0.isRequired && values[$0.name] == nil }) {
      throw command.misuse("\(option.usage) is missing.")
    }
  }

  private func unknown(_ word: String, after words: [String]) -> SatchelError {
    let name = (["satchel"] + words).joined(separator: " ")
    // The word may be right, and the side wrong or left out.
    let elsewhere = commands.filter { $0.words.dropFirst().first == word }.map {
      "`satchel \($0.words[0]) \(word)`"
    }
    let suggestion =
      elsewhere.isEmpty
      ? word.suggestion(among: commands.nextWords(after: words))
      : " Did you mean \(Set(elsewhere).sorted().joined(separator: " or "))?"
    return SatchelError(
      .usage, "`\(name)` has no command \(word).\(suggestion)", hint: "See `\(name) --help`.")
  }
}
