import SatchelApp
import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelDevice
import SatchelPlatform
import SatchelProcess

/// Bundles in, and receipts out.
enum DepotWorkCommands {
  static let all = [importBundles, writeReceipts, recover]

  static let receipts = Option("--receipts DIR", "Write the receipts there")
  private static let account = Option("--account ACCOUNT", "Only for this account's devices")
  private static let watch = Option("--watch", "Keep running, and import each stick as it appears")
  private static let drafts = Option("--drafts DIR", "Save its drafts there, to be entered again")

  private static let importBundles = Command(
    "depot import PATH…", "Import the bundles on sticks, and write receipts beside them",
    options: [receipts, .dryRun, watch, .codeForLostKeys, .yes]
  ) { call in
    var options = ImportOptions(
      receipts: call.path(receipts).map(ImportOptions.ReceiptPlace.on) ?? .besideBundles,
      isDryRun: call.has(.dryRun))
    options.onStickFinished = {
      [bar = call.progressBar, asJSON = call.has(.json), isQuiet = call.has(.quiet)] stick, warnings
      in
      bar.clear()
      // With --json, standard output holds nothing but the one object at the end.
      let screen = Screen(asJSON ? .errors : .output, isQuiet: isQuiet)
      screen.unplugAdvice(for: "\(stick) is", after: warnings)
      screen.flush()
    }
    let (isAgreed, canPrompt) = (call.has(.yes), call.canPrompt && !call.has(watch))
    options.agreesToOldKeys = {
      try isAgreed || (canPrompt && Terminal.agrees(to: "\($0) Take it?"))
    }
    options.askForRecoveryCode = {
      let typed =
        canPrompt
        ? try Terminal.ask("The head office has sent back lost work. The recovery code: ") : ""
      return typed.trimmed.isEmpty ? nil : try RecoveryCode(typed: typed)
    }
    if call.has(watch) { return try keepImporting(call, options) }
    return outcome(
      of: try depot(call).importer.importBundles(under: call.paths, options: options),
      media: call.paths,
      isDryRun: options.isDryRun)
  }

  private static func depot(_ call: Invocation) throws -> DepotEngine {
    try call.depot().alsoOpening(with: call.recoveryCode(asking: nil))
  }

  /// With `--json` the one object comes at the end, and tells of all the imports.
  private static func keepImporting(_ call: Invocation, _ options: ImportOptions) throws -> Outcome
  {
    var engine = try depot(call)
    let watcher = try Watcher(engine.importer, paths: call.paths, options: options)
    let errors = Screen(.errors, isQuiet: call.has(.quiet))
    let isQuiet = call.has(.quiet)
    var total = ImportResult()
    errors.summary("Watching \(call.arguments.joined(separator: ", ")) for sticks. Ctrl-C stops.")
    errors.flush()
    while !Signals.wasInterrupted {
      do {
        if !engine.isCurrent {
          engine = try depot(call)
          watcher.importer = engine.importer
        }
        let result = try watcher.look(warn: Screen.warn)
        call.progressBar.clear()
        if let result, call.has(.json) { total = total + result }
        if let result, !call.has(.json) {
          outcome(of: result, media: call.paths, isDryRun: options.isDryRun).print(
            asJSON: false, isQuiet: isQuiet)
        }
      } catch let error as SatchelError {
        if error.code != .cancelled {
          errors.problem("error", error)
        }
        errors.flush()
      }
      if !Signals.wasInterrupted { call.environment.sleep(.seconds(1)) }
    }
    return Outcome(total.json, summary: "Stopped watching.")
  }

  private static let writeReceipts = Command(
    "depot receipts DIR", "Write receipts unasked, to carry news outward", options: [account]
  ) { call in
    let written = try call.depot().receipts.write(to: call.paths[0], account: call[account])
    let paths = written.receipts
    let warnings = written.warnings
    return Outcome(
      .record(["receipts": paths]), warnings: warnings,
      status: warnings.contains { $0.code == .receiptNotWritten } ? 3 : 0
    ) { screen in
      guard !paths.isEmpty || !warnings.isEmpty else {
        return screen.summary(
          "No receipts to write: a device can get one only after its first bundle has come in.")
      }
      screen.summary("Wrote \(paths.count.counted("receipt")).")
      screen.unplugAdvice(after: warnings)
    }
  }

  private static let recover = Command(
    "depot recover DEVICE_STORE", "Import the work in a dead or locked device's folder",
    options: [drafts, receipts, .codeForLostKeys]
  ) { call in
    var (result, count) = try depot(call).recovery.recover(
      deviceStore: call.paths[0], draftsTo: call.path(drafts), receiptsTo: call.path(receipts))
    if count > 0, !call.has(drafts) {
      result.warnings.append(
        Warning(
          .wrongState,
          "It also holds \(count.counted("draft")), which cannot be imported. Run this again with --drafts DIR to save them."
        ))
    }
    let note = call.path(drafts).map {
      "Saved \(count.counted("draft")) in \($0). `satchel device add --batch` takes the batch.jsonl of each new report."
    }
    return outcome(of: result, adding: .record(["drafts": count]), note: note)
  }

  /// One table: for each stick and device, what came in and what needs a person.
  static func outcome(
    of result: ImportResult, media: [Path] = [], isDryRun: Bool = false,
    adding extra: JSONValue = .emptyObject, note: String? = nil
  ) -> Outcome {
    Outcome(
      result.json.adding(extra), warnings: result.warnings, status: result.leftSomething ? 3 : 0
    ) { screen in
      for file in result.files {
        if file.status == .repaired { screen.repaired(file.path) }
        if let problem = file.problem {
          screen.problem("\(file.status.rawValue): \(file.path)", problem)
        }
      }
      let groups = Dictionary(grouping: result.files) {
        [$0.medium.description, $0.account ?? "?", $0.deviceID?.short ?? "?"]
      }
      let rows = groups.sorted { $0.key.lexicographicallyPrecedes($1.key) }.map { key, files in
        let tally = files.reduce(ImportTally()) { $0 + $1.tally }
        let needs = [
          (tally.awaitingDecision, "to review"),
          (files.count { $0.status == .refused }, "refused"),
          (files.count { $0.status == .partial }, "partial"),
        ]
        return key
          + [tally.accepted, tally.conflicts, tally.rejected, tally.duplicates, tally.photosStored]
          .map(\.grouped)
          + [needs.filter { $0.0 > 0 }.map { "\($0) \($1)" }.joined(separator: ", ")]
      }
      screen.table(
        [
          "FROM", "ACCOUNT", "DEVICE", "ACCEPTED", "CONFLICTS", "REJECTED", "REPEATS", "PHOTOS",
          "NEEDS A PERSON",
        ], rows)
      let tally = result.tally
      let counts = tally.phrase
      if result.archiveReceipts > 0 {
        screen.summary(
          isDryRun
            ? "There is a receipt from the head office."
            : "Took in a receipt from the head office. `satchel depot status` says what it still lacks."
        )
      }
      if let sentence = result.refilled.sentence { screen.summary(sentence) }
      if result.files.isEmpty, result.hasHeardFromHeadOffice {
        if !isDryRun { screen.unplugAdvice(after: result.warnings) }
      } else if result.files.isEmpty {
        screen.summary(
          "No bundles found in \(media.map(\.description).joined(separator: ", ")). Nothing to import."
        )
      } else if isDryRun {
        screen.summary("Dry run, so nothing was changed. There would be \(counts)")
      } else {
        screen.summary("\(counts) \(result.receipts.count.counted("receipt")) written.")
        if !media.isEmpty,
          result.files.contains(where: { $0.path != $0.medium || $0.status != .refused })
        {
          let stickCount = Set(result.files.map(\.medium)).count
          screen.unplugAdvice(after: result.warnings, stickCount: stickCount)
        }
      }
      if tally.awaitingDecision > 0, !isDryRun {
        screen.summary("`satchel depot review` lists what waits for a decision.")
      }
      if let note { screen.summary(note) }
    }
  }
}
