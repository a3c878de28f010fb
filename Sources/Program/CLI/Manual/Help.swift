struct Help {
  let commands: [Command]

  static let tagline =
    "Field reports and photos, carried on sticks between devices with no signal and a depot."
  static let exitStatuses =
    "Exit status: 0 done, 1 failed, 3 done with something left over, 64 bad usage."

  func lines(for words: [String]) -> [String] {
    let below = commands.filter { $0.words.starts(with: words) && $0.words != words }
    var lines: [String] = []
    if let command = commands.first(where: { $0.words == words }) {
      lines =
        ["Usage: \(command.usage)", "", "\(command.summary).", "", "Options:"]
        + columns(command.options.map { ($0.usage, $0.help) })
    } else {
      lines = [
        Self.tagline, "",
        "Usage: \((["satchel"] + words).joined(separator: " ")) COMMAND [OPTIONS]",
      ]
    }
    for (title, group) in below.sections {
      lines += ["", title + ":"] + columns(group.map { ($0.name, $0.summary) })
    }
    guard !below.isEmpty else { return lines }
    return lines + [
      "", "Every command takes --json and --help. `satchel --version` prints the version.",
      Self.exitStatuses,
    ]
  }

  private func columns(_ rows: [(String, String)]) -> [String] {
    let width = rows.map(\.0.count).max() ?? 0
    return rows.map { "  \($0)\(String(repeating: " ", count: width - $0.count))  \($1)" }
  }
}
