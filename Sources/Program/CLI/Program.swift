import SatchelApp
import SatchelCore
import SatchelCrypto
import SatchelPlatform
import SatchelProcess

/// Parses the command line, runs one command and prints its outcome.
package enum Program {
  static let commands: [Command] =
    DepotSetupCommands.all + FormCommands.all + DepotWorkCommands.all + DepotReportCommands.all
    + DepotOfficeCommands.all + CleaningCommands.all + ListCommands.all + EntityCommands.all
    + DepotPeopleCommands.all + StaffCommands.all + DepotUpkeepCommands.all + BackupCommands.all
    + KeyCommands.all
    + DeviceSetupCommands.all
    + DeviceDraftCommands.all + DeviceReportCommands.all + DeviceSyncCommands.all
    + PhoneCommands.all + EvidenceCommands.all + ArchiveCommands.all + ArchiveUpkeepCommands.all
    + TableCommands.all + ServeCommands.all + StorelessCommands.all

  package static func main() -> Never {
    // The Swift runtime finds the arguments through /proc. Without them every command would print
    // the help, and seem to have succeeded.
    let arguments = ThisProcess.arguments
    guard !arguments.isEmpty else {
      Terminal.errors.write(
        Bytes("error: Satchel cannot read its command line. Mount /proc, and try again.\n"))
      ThisProcess.exit(status: 1)
    }
    ThisProcess.exit(status: run(Array(arguments.dropFirst())))
  }

  private static func run(_ arguments: [String]) -> Int32 {
    ThisProcess.returnFreedMemory()
    bulkCipher.withLock { $0 = OpenSSLCipher() }
    Terminal.plugClosedStreams()
    Signals.install()
    var wantsJSON = arguments.prefix { $0 != "--" }.contains("--json")
    do {
      let outcome: Outcome
      var isQuiet = false
      switch try Parser(commands: commands).parse(arguments) {
      case .version:
        outcome = Outcome(.record(["version": AppVersion.current])) {
          $0.line("satchel \(AppVersion.current)")
        }
      case .help(let words):
        outcome = Outcome(
          text: Help(commands: commands).lines(for: words).joined(separator: "\n"), named: "help")
      case .run(let invocation):
        wantsJSON = invocation.has(.json)
        isQuiet = invocation.has(.quiet)
        defer { invocation.progressBar.clear() }
        outcome = try invocation.command.run(invocation)
      }
      return outcome.print(asJSON: wantsJSON, isQuiet: isQuiet)
    } catch {
      return fail(SatchelError(error).forCommandLine, asJSON: wantsJSON)
    }
  }

  private static func fail(_ error: SatchelError, asJSON: Bool) -> Int32 {
    if !asJSON || !Terminal.output.write(error.json.line) {
      let screen = Screen(.errors)
      screen.line("error: \(error.message) [\(error.code)]")
      for fault in error.faults { screen.line("  \(fault)") }
      screen.line(error.hint)
      screen.flush()
    }
    return error.code == .usage ? 64 : 1
  }
}
