import SatchelApp
import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelPlatform

/// Importing sticks, and writing receipts to them.
struct ImportPanel: ConsolePart {
  let screen: ConsoleScreen

  func importPanel() throws -> HTML {
    // A refill needs it, and so does a bundle for keys that a restore has lost.
    let code: HTML = """
      <details><summary>\(tr("With the recovery code"))</summary>\(Parts.input(tr("Recovery code"), name: "code"))
      <p>\(Parts.tick(tr("Take back work that the old keys signed"), name: "old-keys"))</p></details>
      """
    let fields = try depot.overview.wasRestored() ? code : ""
    let buttons: HTML =
      #"<button class="primary">\#(tr("Import"))</button><button name="news" value="1">\#(tr("Only write receipts"))</button>"#
    return
      "<h2>\(tr("Sticks"))</h2>\(console.sticks.chooser(allowingSeveral: true, posting: "./", fields: fields, buttons: buttons))\(console.sticks.ejectButtons(returningTo: "./"))"
  }

  func startImport() throws -> Response {
    let sticks = try console.sticks.chosen(in: request)
    let isOnlyNews = request["news"] != nil
    let code = try request.filled("code").map(RecoveryCode.init(typed:))
    let isAgreed = request["old-keys"] != nil
    let job = console.job
    return try screen.startJob(
      shownAt: "./", on: sticks, caution: tr("Do not unplug a stick until it is finished.")
    ) {
      depot in
      guard isOnlyNews else {
        var options = ImportOptions()
        options.agreesToOldKeys = { _ in isAgreed }
        options.onStickFinished = { stick, warnings in
          job.note(Parts.stickOutcome(tr("\(stick.name) is finished."), "", warnings: warnings))
        }
        let result = try depot.alsoOpening(with: code).importer.importBundles(
          under: sticks, options: options)
        return Self.describe(result, try People(at: depot))
      }
      let written = try sticks.map { try depot.receipts.write(to: $0) }
      let warnings = written.flatMap(\.warnings)
      let text = tr("Wrote \(written.flatMap(\.receipts).count, "receipt").")
      return "\(Parts.stickOutcome(nil, text, warnings: warnings))\(Parts.warnings(warnings))"
    }
  }

  private static func describe(_ result: ImportResult, _ people: People) -> HTML {
    let rows = result.files.map { file -> [HTML] in
      let tally = file.tally
      let status: HTML =
        "\(Parts.badge(file.status.title, kind: file.problem == nil ? "good" : "bad")) \(file.problem.map { "\($0.message) \($0.forScreens.hint)" } ?? "")"
      return [
        "<bdi>\(file.medium.name)</bdi>",
        "<bdi>\(file.account.map { people[$0] } ?? file.path.name)</bdi>",
      ]
        + [tally.accepted, tally.conflicts, tally.rejected, tally.duplicates, tally.photosStored]
        .map { "\($0.grouped)" as HTML } + [status]
    }
    let fromHeadOffice =
      result.refilled.sentence
      ?? (result.archiveReceipts == 0 ? nil : tr("A receipt from the head office is taken in."))
    if let fromHeadOffice, result.files.isEmpty {
      return
        "\(Parts.stickOutcome(nil, fromHeadOffice, warnings: result.warnings))\(Parts.warnings(result.warnings))"
    }
    let text = tr("\(result.tally.phrase) Wrote \(result.receipts.count, "receipt").").followed(
      by: fromHeadOffice)
    let review: HTML = #"<p><a class="button" href="review">\#(tr("Decide what waits"))</a></p>"#
    return """
      \(Parts.stickOutcome(problem(with: result), text, warnings: result.warnings))\(if: result.tally.awaitingDecision > 0, review)
      \(Parts.warnings(result.warnings))\(Parts.table([tr("Stick"), tr("From"), tr("Accepted"), tr("Conflicts"), tr("Rejected"), tr("Repeats"), tr("Photos"), tr("File")], rows, whenEmpty: tr("No bundles were found.")))
      """
  }

  /// What stands in place of "Done", if anything was not simply accepted.
  static func problem(with result: ImportResult) -> String? {
    let tally = result.tally
    let refused = result.files.count { $0.status == .refused }
    let damaged = result.files.count { $0.status == .partial }
    let counts = [
      (tally.conflicts, tally.conflicts.counted("conflict")),
      (tally.rejected, tally.rejected.counted("rejection")),
      (refused, refused.counted("refused file")), (damaged, damaged.counted("damaged file")),
    ]
    let parts = counts.filter { $0.0 > 0 }.map(\.1)
    if result.files.isEmpty {
      return result.hasHeardFromHeadOffice
        ? tr("Not all of it worked.") : tr("There was nothing to import.")
    }
    return parts.isEmpty ? nil : tr("Imported, with \(parts.joined(separator: ", ")).")
  }
}
