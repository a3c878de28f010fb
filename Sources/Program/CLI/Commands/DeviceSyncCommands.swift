import SatchelApp
import SatchelCore
import SatchelDepot
import SatchelDevice
import SatchelFormat
import SatchelPlatform
import SatchelProcess
import SatchelSync

/// Sticks out and in, and keeping the device sound.
enum DeviceSyncCommands {
  static let all = [export, receive, sync, cleanup, check]

  private static let keep = Option(
    "--keep", "Leave answered bundles and used receipts on the stick")
  private static let watch = Option(
    "--watch", "Keep running, and sync each stick as it appears in DIR")
  private static let retries = Option(
    "--retries N", "How often to try a failing network again (default: \(Backoff.defaultRetries))")
  private static let allSynced = Option(
    "--all-synced", "Remove every confirmed report now, not only those past their retention")
  private static let giveUp = Option(
    "--give-up", "Stop waiting for lost photos, and reopen damaged reports as drafts")

  private static let export = Command(
    "device export DIR", "Write the waiting reports and photos to a stick",
    options: [.maxBytes, .parity]
  ) { call in
    let options = try call.exportOptions()
    let result = try call.device().exporter.export(to: call.paths[0], options: options)
    return Outcome(
      result.json, warnings: result.warnings, status: result.remainingReportCount > 0 ? 3 : 0
    ) {
      draw(result, $0)
      $0.unplugAdvice(after: result.warnings)
    }
  }

  private static let receive = Command(
    "device receive PATH…", "Apply the depot's receipts from a stick", options: [keep]
  ) { call in
    let result = try call.device().receiver.receive(from: call.paths, keepingFiles: call.has(keep))
    return Outcome(result.json, warnings: result.warnings, status: result.refused.isEmpty ? 0 : 3) {
      draw(result, $0)
      $0.unplugAdvice(after: result.warnings, stickCount: call.paths.count)
    }
  }

  private static let sync = Command(
    "device sync DIR|URL", "Receive, then export: with a stick, or with the depot over a network",
    options: [.maxBytes, .parity, keep, watch, retries]
  ) { call in
    let isNetwork = DepotAddress.isMeant(by: call.arguments[0])
    if !isNetwork, Endpoint(call.arguments[0]) != nil, !call.environment.files.exists(call.paths[0])
    {
      throw call.command.misuse("For a depot, start the address with https:// or http://.")
    }
    if let option = (isNetwork ? [.maxBytes, .parity, keep, watch] : [retries]).first(
      where: call.has)
    {
      throw call.command.misuse(
        "\(option.name) is only for \(isNetwork ? "a stick" : "a network").")
    }
    let options = try call.exportOptions()
    if call.has(watch) { return try keepSyncing(call, options) }
    let backoff = Backoff(retries: try call.number(retries) ?? Backoff.defaultRetries)
    let link = isNetwork ? try call.depotAddress(call.arguments[0]).link() : nil
    let device = try call.device()
    let result =
      try link.map { try device.networkSync.sync(over: $0, backoff: backoff) }
      ?? device.stickSync.sync(with: call.paths[0], options: options, keepingFiles: call.has(keep))
    return outcome(of: result, isNetwork: isNetwork)
  }

  /// With `--json` the one object comes at the end, and tells of all the syncs.
  private static func keepSyncing(_ call: Invocation, _ options: ExportOptions) throws -> Outcome {
    let (folder, files) = (call.paths[0], call.environment.files)
    guard files.isFolder(folder) else { throw Medium.missing(folder) }
    let device = try call.device()
    let errors = Screen(.errors, isQuiet: call.has(.quiet))
    var watch = StickWatch(files)
    var syncs: [JSONValue] = []
    errors.summary("Watching \(folder) for sticks. Ctrl-C stops.")
    while !Signals.wasInterrupted {
      for stick in watch.due(among: StickFinder(files).sticks(at: folder)) {
        watch.noteSyncing(stick)
        do {
          let result = try device.stickSync.sync(
            with: stick, options: options, keepingFiles: call.has(keep))
          call.progressBar.clear()
          syncs.append(JSONValue.record(["stick": stick]).adding(result.json))
          if !call.has(.json) {
            outcome(of: result, isNetwork: false).print(asJSON: false, isQuiet: call.has(.quiet))
          }
        } catch let error as SatchelError {
          if error.code != .cancelled { errors.problem("error", error.located(in: "\(stick)")) }
        }
      }
      errors.flush()
      if !Signals.wasInterrupted { call.environment.sleep(.milliseconds(500)) }
    }
    return Outcome(.record(["syncs": syncs]), summary: "Stopped watching.")
  }

  private static func outcome(of result: SyncResult, isNetwork: Bool) -> Outcome {
    // No network is the usual state in the field, so a script is not told that anything failed.
    let isDone =
      result.received.refused.isEmpty && result.sent.remainingReportCount == 0
      && result.setback == nil
    return Outcome(
      result.json, warnings: result.warnings,
      status: isDone || result.setback?.code == .syncOffline ? 0 : 3
    ) { screen in
      guard !isNetwork else { return draw(overNetwork: result, screen) }
      draw(result.received, screen)
      draw(result.sent, screen)
      screen.unplugAdvice(after: result.warnings)
    }
  }

  private static func draw(overNetwork result: SyncResult, _ screen: Screen) {
    let sent = result.sent
    if result.received.receiptCount > 0 {
      screen.summary(
        sent.operations + sent.photos == 0
          ? "Nothing new to send, so asked the depot for news."
          : "Sent \(sent.reports.counted("report")) and \(sent.photos.counted("photo")) (\(sent.bytes.asByteSize))."
      )
      draw(result.received, screen)
    }
    if let setback = result.setback {
      screen.line("\(setback.message) [\(setback.code)]")
      screen.summary(setback.forCommandLine.hint)
    } else if sent.remainingReportCount > 0 {
      screen.line("\(sent.remainingReportCount.counted("report")) left behind, whole or in part.")
    }
  }

  private static func draw(_ result: ExportResult, _ screen: Screen) {
    let already =
      result.alreadyThere > 0
      ? " \(result.alreadyThere.counted("report")) on the stick already." : ""
    if result.operations + result.photos > 0 {
      screen.summary(
        "Exported \(result.reports.counted("report")) and \(result.photos.counted("photo")) in \(result.files.count.counted("bundle")) (\(result.bytes.asByteSize)).\(already)"
      )
    } else if !result.files.isEmpty {
      screen.summary(
        "\(result.remainingReportCount == 0 ? "Nothing new to send, so wrote" : "Wrote only") a check-in, which asks the depot for news.\(already)"
      )
    }
    if result.remainingReportCount > 0 {
      screen.line("\(result.remainingReportCount.counted("report")) left behind, whole or in part.")
    }
  }

  private static func draw(_ result: ReceiveResult, _ screen: Screen) {
    for (path, error) in result.refused {
      screen.problem("refused: \(path)", error)
    }
    let stale = result.stale > 0 ? " (\(result.stale) already used or overtaken)" : ""
    let applied =
      result.receiptCount == 0
      ? "No new receipt for this device" : "Applied \(result.receiptCount.counted("receipt"))"
    screen.summary("\(applied)\(stale). Reports: \(result.counts.phrase).")
    if result.reportsRemoved > 0 {
      screen.summary(
        "Removed \(result.reportsRemoved.counted("confirmed report")) whose retention has ended.")
    }
    if result.counts.toSettle > 0 {
      screen.summary(Remedy.seeWhatNeedsYou.commandLineWords)
    }
  }

  private static let cleanup = Command(
    "device cleanup", "Remove confirmed reports to make room", options: [allSynced, .yes]
  ) { call in
    let device = try call.device()
    let result =
      call.has(allSynced)
      ? try call.confirming(device.cleanup.removeAllSynced) : try device.cleanup.removeExpired()
    let warning = Warning(
      .notBackedUp,
      "The depot had not backed up \(result.notBackedUp.grouped) of the reports removed.")
    return Outcome(
      result.json, warnings: result.notBackedUp > 0 && call.has(allSynced) ? [warning] : [],
      summary:
        "Removed \(result.reports.counted("confirmed report")), and freed \(result.bytesFreed.asByteSize)."
    )
  }

  private static let check = Command(
    "device check", "Check the database, and every signature and photo", options: [giveUp]
  ) { call in
    Outcome(try call.device().checker.check(givingUp: call.has(giveUp)))
  }
}
