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

  /// The pages are followed in one shell, in the order in which a team would come to them.
  @Test func everyCommandThatThePagesShowRuns() throws {
    var unused = Dictionary(
      uniqueKeysWithValues: try pages.dropFirst().map { ($0, try codeBlocks(in: $0)[...]) })
    func next(_ page: String, _ count: Int = 1) throws -> String {
      let blocks = try #require(unused["docs/\(page).md"]).prefix(count)
      try #require(blocks.count == count, "\(page)")
      unused["docs/\(page).md"]?.removeFirst(count)
      return blocks.joined()
    }
    let otherDisk = try Scratch(inMemory: true)
    let script = try [
      """
      STICK=$PWD/stick OTHER_STICK=$PWD/other DISK=\(otherDisk.path); mkdir stick other
      # A server is stopped once it has printed its address, and takes any free port.
      start() { rm -f address; command satchel "${@/*:875[012]/127.0.0.1:0}" >address & until [ -s address ]; do kill -0 $!; sleep 0.05; done; }
      satchel() { if [ "${2:-}" = serve ]; then start "$@"; kill $!; wait $!; else command satchel "$@"; fi; }
      """,
      "{ \(next("depot")) } >setup", "CODE=$(awk '$1 == \"north\" { print $3 }' setup)",
      "export SATCHEL_RECOVERY_CODE=$(sed -n 's/^Recovery code: //p' setup) SATCHEL_PASSPHRASE='made up'",
      next("inspector", 3), next("courier", 2), next("depot", 3),
      "FINGERPRINT=$(satchel depot keys | awk '/Fingerprint/ { print $2 }')", next("auditor", 2),
      next("head-office", 2),
      "ARCHIVE_FINGERPRINT=$(satchel archive keys | awk '/Fingerprint/ { print $2 }')",
      next("head-office", 5),
      next("tables"), next("office"), next("cleaning"), next("screens"), next("colleagues"),
      next("box"), next("network"),
      "start depot serve --sync 127.0.0.1:0; sync=$!; trap \"kill $!\" EXIT; URL=$(tail -1 address)",
      next("network", 2),
      next("forms"), next("lists"), next("json-forms", 2), next("depot", 2), next("install"),
      """
      kill $sync; wait $sync; satchel depot form add samples/tank.form.xml
      satchel depot import "$STICK"; satchel device sync "$STICK"
      """, next("phones", 3),
      """
      satchel device export "$STICK"; satchel depot import "$STICK"
      start device serve --phones 127.0.0.1:0; trap "kill $!" EXIT
      SERVER=$(satchel device phone add server | grep ^http)
      """, next("phones"),
      "satchel device reports; satchel depot reports --json",
    ]
    let output = try scratchWithSamples().shell(script.joined(separator: "\n"))
    #expect(try otherDisk.path.files("age").count == 3)
    #expect(unused.filter { !$1.isEmpty }.keys.sorted() == [])
    #expect(output.matches(of: /VERIFIED/).count == 3)
    #expect(!output.contains("NOT VERIFIED"))
    #expect(output.contains("Took in a receipt from the head office"))
    #expect(output.contains("Confirmed"))
    #expect(output.contains("Sent 1 submission"))
    #expect(output.contains(#""name":"pump.jpg""#))
    #expect(output.contains(#""assignmentId":"P-002""#))
  }

  @Test func whatThePagesNameExists() throws {
    let scratch = try Scratch()
    let manual = try scratch.shell("satchel manual").replacing(#"\-"#, with: "-")
    let commands = try scratch.commandNames()
    for page in try pages
      + (projectFolder / "Formats").files("md").map({ $0.relative(to: projectFolder) })
    {
      let text = try (projectFolder / page).bytes.text
      #expect(!text.contains("\n    satchel "), "\(page) shows a command outside an sh block")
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
