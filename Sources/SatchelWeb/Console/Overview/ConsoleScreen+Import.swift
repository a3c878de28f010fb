import SatchelCore
import SatchelDepot
import SatchelHTML
import SatchelHTTP
import SatchelPlatform

/// Importing sticks, and writing receipts to them.
extension ConsoleScreen {
  var importPanel: HTML {
    let buttons: HTML =
      #"<button class="primary">Import</button><button name="news" value="1">Only write receipts</button>"#
    return
      "<h2>Sticks</h2>\(console.sticks.chooser(allowingSeveral: true, posting: "./", buttons: buttons))"
  }

  func startImport() throws -> Response {
    let sticks = try console.sticks.chosen(in: request)
    let isOnlyNews = request["news"] != nil
    let job = console.job
    return try startJob(shownAt: "./", caution: "Do not unplug a stick until it is finished.") {
      depot in
      guard isOnlyNews else {
        var options = ImportOptions()
        options.onStickFinished = { stick, warnings in
          job.note(Parts.stickOutcome("\(stick.name) is finished.", "", warnings: warnings))
        }
        let result = try depot.importer.importBundles(under: sticks, options: options)
        return Self.describe(result, try People(at: depot))
      }
      let written = try sticks.map { try depot.receipts.write(to: $0) }
      let warnings = written.flatMap(\.warnings)
      let text = "Wrote \(written.flatMap(\.receipts).count.counted("receipt"))."
      return "\(Parts.stickOutcome(nil, text, warnings: warnings))\(Parts.warnings(warnings))"
    }
  }

  private static func describe(_ result: ImportResult, _ people: People) -> HTML {
    let rows = result.files.map { file -> [HTML] in
      let tally = file.tally
      let status: HTML =
        "\(Parts.badge(file.status.rawValue.capitalised, kind: file.problem == nil ? "good" : "bad")) \(file.problem.map { "\($0.message) \($0.forScreens.hint)" } ?? "")"
      return [
        "<bdi>\(file.medium.name)</bdi>",
        "<bdi>\(file.account.map { people[$0] } ?? file.path.name)</bdi>",
      ]
        + [tally.accepted, tally.conflicts, tally.rejected, tally.duplicates, tally.photosStored]
        .map { "\($0.grouped)" as HTML } + [status]
    }
    let text = "\(result.tally.phrase) Wrote \(result.receipts.count.counted("receipt"))."
    let review: HTML = #"<p><a class="button" href="review">Decide what waits</a></p>"#
    return """
      \(Parts.stickOutcome(problem(with: result), text, warnings: result.warnings))\(if: result.tally.awaitingDecision > 0, review)
      \(Parts.warnings(result.warnings))\(Parts.table(["Stick", "From", "Accepted", "Conflicts", "Rejected", "Repeats", "Photos", "File"], rows, whenEmpty: "No bundles were found."))
      """
  }

  /// What stands in place of "Done", if anything was not simply accepted.
  static func problem(with result: ImportResult) -> String? {
    let tally = result.tally
    let counts = [
      (tally.conflicts, "conflict"), (tally.rejected, "rejection"),
      (result.files.count { $0.status == .refused }, "refused file"),
      (result.files.count { $0.status == .partial }, "damaged file"),
    ]
    let parts = counts.filter { $0.0 > 0 }.map { $0.counted($1) }
    if result.files.isEmpty { return "There was nothing to import." }
    return parts.isEmpty ? nil : "Imported, with \(parts.joined(separator: ", "))."
  }
}
