import SatchelApp
import SatchelCore
import SatchelDevice
import SatchelFormat
import SatchelPlatform

/// Commands that need no store.
enum StorelessCommands {
  static let all = [demo, checkMedia, completions, manual]

  private static let repairTo = Option("--repair-to DIR", "Write repaired copies there")

  private static var temporaryFolder: Path {
    Variables.path("TMPDIR") ?? Path("/tmp")
  }

  private static let completions = Command(
    "completions SHELL", "Print the completion script for bash, zsh or fish",
    choices: Completions.Shell.allCases.map(\.rawValue)
  ) { call in
    guard let shell = Completions.Shell(rawValue: call.arguments[0]) else {
      throw call.command.misuse("SHELL must be bash, zsh or fish.")
    }
    return Outcome(text: Completions(Program.commands).script(for: shell), named: "script")
  }

  private static let manual = Command("manual", "Print the manual page, for `man -l -`") { _ in
    Outcome(text: ManualPage(commands: Program.commands).roff, named: "manual")
  }

  private static let demo = Command(
    "demo [DIR]", "Run the whole loop on made-up samples, and leave the stores to explore"
  ) { call in
    let folder =
      call.paths.first ?? temporaryFolder / "satchel-demo-\(Hex.encode(call.environment.random(4)))"
    let screen = Screen(.output)
    let demo = Demo(in: folder, call.environment) { narration in
      guard !call.has(.json), !call.has(.quiet) else { return }
      call.progressBar.clear()
      switch narration {
      case .heading(let text): screen.heading(text)
      case .line(let text): screen.line("  \(text)")
      case .reports(let reports): screen.reports(reports, indent: "    ")
      }
      screen.flush()
    }
    let reports = try demo.run()
    return Outcome(
      .record([
        "folder": folder, "depot": demo.depotFolder, "device": demo.deviceFolder,
        "reports": reports,
      ])
    ) { screen in
      screen.heading("Explore what it left in \(folder)")
      screen.line("  satchel depot --store \(demo.depotFolder) show \(reports[0].id.short)")
      screen.line("  satchel device --store \(demo.deviceFolder) status")
      screen.line("  \(demo.evidence)/index.html")
    }
  }

  private static let checkMedia = Command(
    "media check PATH…", "Test the files on a stick, with no keys", options: [repairTo]
  ) { call in
    let (files, warnings) = try MediaTools(call.environment, scratchFolder: temporaryFolder).check(
      call.paths, repairingTo: call.path(repairTo))
    let damaged = files.filter { $0.status == .damaged }
    return Outcome(
      .record(["files": files, "damaged": damaged.count]), warnings: warnings,
      status: damaged.isEmpty ? 0 : 3
    ) { screen in
      let rows = files.map { file -> [String] in
        switch file.status {
        case .whole:
          [
            "\(file.path)",
            file.parity == .whole ? "whole" : "whole; its parity is \(file.parity.rawValue)",
          ]
        case .unknown: ["\(file.path)", "cannot be tested: it was renamed and has no parity"]
        case .damaged:
          [
            "\(file.path)",
            file.repairedCopy.map { "DAMAGED; repaired to \($0)" }
              ?? "DAMAGED; it \(file.isRepairable ? "can" : "cannot") be repaired",
          ]
        }
      }
      screen.table(nil, rows)
      screen.summary(
        files.isEmpty
          ? "No bundles or receipts found."
          : "Tested \(files.count.counted("file")): \(damaged.count) damaged.")
      if !damaged.isEmpty {
        screen.summary(
          "Deliver the stick all the same: what is whole is used, and the rest is sent again. Then stop using it."
        )
      }
    }
  }
}
