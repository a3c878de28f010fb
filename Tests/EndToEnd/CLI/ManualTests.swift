import SatchelCore
import SatchelPlatform
import Testing

@testable import TestSupport

/// The `sh` blocks of one of the project's pages.
func codeBlocks(in page: String) throws -> [String] {
  try (projectFolder / page).bytes.text.split(separator: "```sh\n").dropFirst().map {
    String($0.split(separator: "```")[0])
  }
}

@Suite(.failsOnHang) struct ManualTests {
  private var pages: [String] {
    get throws {
      try ["README.md"] + (projectFolder / "docs").files("md").map { "docs/\($0.name)" }
    }
  }

  private func scratchWithSamples() throws -> Scratch {
    let scratch = try Scratch()
    try (projectFolder / "samples").copy(to: scratch.path / "samples")
    return scratch
  }

  @Test func theReadmesLoopEndsConfirmed() throws {
    let loop = try #require(codeBlocks(in: "README.md").first { $0.contains("depot init") })
    #expect(try scratchWithSamples().shell("export TMPDIR=$PWD\n" + loop).contains("Confirmed"))
  }

  @Test func everyCommandPrintsWhatThePagesShow() throws {
    let output = try Scratch().shell(
      "python3 \(projectFolder)/Tools/manual.py \"$(command -v satchel)\"")
    #expect(output == "")
    #expect(
      try pages.dropFirst().filter { try !codeBlocks(in: $0).isEmpty } == [], "Use a console block")
  }

  /// Bold words that do not end a sentence are those of a button, a link or a state.
  @Test func everyButtonThatThePagesNameIsOnAScreen() throws {
    let words = try (projectFolder / "Languages/satchel.pot").bytes.text
    let icons = ["Satchel field app", "Satchel depot console"]
    for page in try pages {
      let bold = try (projectFolder / page).bytes.text.matches(of: /\*\*([^*\n]+)\*\*/).map {
        String($0.1)
      }
      let buttons = bold.filter { !".,:".contains($0.last ?? ".") && !icons.contains($0) }
      #expect(buttons.filter { !words.contains("msgid \"\($0)\"") } == [], "\(page)")
    }
  }

  @Test func whatThePagesNameExists() throws {
    let scratch = try Scratch()
    let manual = try scratch.shell("satchel manual").replacing(#"\-"#, with: "-")
    let commands = try scratch.commandNames()
    for page in try pages
      + (projectFolder / "Formats").files("md").map({ $0.relative(to: projectFolder) })
    {
      let text = try (projectFolder / page).bytes.text
      #expect(!text.contains("\n    satchel "), "\(page) shows a command that no test runs")
      for quoted in text.matches(of: /`([^`\n]+)`/).map({ String($0.1) }) {
        if quoted.hasPrefix("satchel "), !quoted.contains("--help") {
          #expect(commands.contains { quoted.hasPrefix("satchel \($0)") }, "\(page): \(quoted)")
        }
        #expect(
          quoted.matches(of: /--[a-z-]+/).map(\.0).filter { !manual.contains($0) } == [], "\(page)")
      }
      for link in text.matches(of: /\]\(([^)#:]*)(?:#([^)]*))?\)/) {
        let target =
          link.1.isEmpty ? projectFolder / page : (projectFolder / page).folder / String(link.1)
        try #require(disk.exists(target), "\(page): \(link.0)")
        guard let anchor = link.2 else { continue }
        #expect(
          try target.bytes.text.lowercased().contains("# \(anchor.replacing("-", with: " "))\n"),
          "\(page): \(link.0)")
      }
    }
  }

  @Test func everyCommandAndCodeIsListed() throws {
    let listed =
      try (projectFolder / "docs/commands.md").bytes.text
      + (projectFolder / "docs/rules.md").bytes.text
    let commands = try Scratch().commandNames().map {
      $0.replacing(/^(depot|device|archive)\s/, with: "")
    }
    let codes = try (projectFolder / "Sources/Base/Core/Errors/ErrorCode.swift").bytes.text
      .matches(of: /Self\("(\w+)"\)/).map { String($0.1) }
    #expect(codes.count > 40)
    #expect((commands + codes).filter { !listed.contains("`\($0)`") } == [])
  }
}
