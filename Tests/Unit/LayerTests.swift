import SatchelCore
import SatchelDevice
import SatchelPlatform
import Testing

@testable import SatchelCLI
@testable import TestSupport

/// The rules of docs/architecture.md that the compiler cannot enforce.
@Suite(.failsOnHang) struct LayerTests {
  /// The source files, by their paths below `Sources`, with code that `matches`.
  private func files(where matches: (Substring) -> Bool) throws -> [String] {
    let sources = projectFolder / "Sources"
    let matching = try sources.files("swift").filter { file in
      try file.bytes.text.split(separator: "\n").contains {
        !$0.trimmed.hasPrefix("//") && matches($0)
      }
    }
    return matching.map { $0.relative(to: sources) }
  }

  private func folders(of files: [String], depth: Int) -> Set<String> {
    Set(files.map { $0.split(separator: "/").prefix(depth).joined(separator: "/") })
  }

  @Test func theLibrariesReachLibcThroughOneFile() throws {
    let names = ["import Glibc", "import CLinux", "import Foundation"]
    let importers = try files { line in names.contains(where: line.hasSuffix) }
    #expect(importers.filter { !$0.hasPrefix("Base/Process/") } == ["Base/Platform/System.swift"])
  }

  @Test func onlyThePlatformMakesThreads() throws {
    let importers = try files { $0.hasSuffix("import Dispatch") }
    #expect(folders(of: importers, depth: 2) == ["Base/Platform"])
  }

  @Test func allSQLIsInTheStores() throws {
    let users = try files {
      $0.contains("SELECT ") || $0.contains("INSERT ") || $0.contains("UPDATE ")
    }
    #expect(
      users.filter { !$0.contains("/Store/") && !$0.hasPrefix("Base/Storage/Database/") } == [])
  }

  @Test func onlyTheCommandLineNamesCommandsAndFlags() throws {
    let flags = Set(Program.commands.flatMap(\.options).map(\.name))
    let naming = try files {
      $0.contains("`satchel ") || ($0.contains("--") && flags.contains(where: $0.contains))
    }
    // These write files that a person reads years later, with no Satchel running.
    let allowed = [
      "Libraries/Depot/Backup/BackupLabel.swift", "Libraries/Evidence/Pages/PageFrame.swift",
      "Libraries/Evidence/Pages/Sheets.swift",
    ]
    #expect(naming.filter { !$0.hasPrefix("Program/CLI/") && !allowed.contains($0) } == [])
  }

  @Test func eachFrontEndWordsARemedyItsOwnWay() {
    let fault = FieldFault("due", "It could be either.", remedy: .giveDateOrder)
    let error = SatchelError(
      .confirmationNeeded, "It removes 3 reports.", remedy: .confirm, faults: [fault])
    #expect(error.hint == "Confirm it to go ahead.")
    #expect(error.located(in: "Here").forCommandLine.hint == "Add --yes to go ahead.")
    #expect(
      error.forCommandLine.faults[0].reason
        == "It could be either. Say which with --date-order dmy or mdy.")
    #expect(Warning(error).forCommandLine.message == "It removes 3 reports. Add --yes to go ahead.")
  }
}
