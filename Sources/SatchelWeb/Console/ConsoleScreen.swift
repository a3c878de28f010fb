import SatchelCore
import SatchelDepot
import SatchelDevice
import SatchelHTML
import SatchelHTTP
import SatchelPlatform

/// One request to the console: its frame, and importing.
struct ConsoleScreen {
  let console: Console
  let depot: DepotEngine
  let request: Request

  func show(_ title: String, _ body: HTML...) throws -> Response {
    Response(
      Parts.page(
        title, side: "depot", menu: Console.menu,
        current: request.page.isEmpty ? "./" : request.page,
        strip: strip(try depot.overview.status()),
        body: "\(body)"))
  }

  func strip(_ status: DepotStatus) -> HTML {
    """
    <b><bdi>\(depot.name)</bdi></b> · \(status.reports.counted("report")) · <a href="review">\(status.toDecide.grouped) to decide</a>
    · <a href="devices">\(status.quietDevices.count.grouped) quiet</a> · <a href="reports?missing=1">\(status.missingPhotoCount.counted("photo")) missing</a>
    """
  }

  func overview() throws -> Response {
    let buttons: HTML =
      #"<button class="primary">Import</button><button name="news" value="1">Only write receipts</button>"#
    return try show(
      "Import", console.sticks.chooser(allowingSeveral: true, buttons: buttons),
      #"<div id="job">\#(console.job.html)</div>"#,
      "\(Parts.warnings(depot.overview.status().warnings))")
  }

  func startImport() throws -> Response {
    let sticks = try console.sticks.chosen(in: request)
    let console = console
    let isOnlyNews = request["news"] != nil
    let hasStarted = console.job.start(
      console.environment, caution: "Do not unplug a stick until it is finished."
    ) { environment in
      let depot = try console.depot(environment)
      guard isOnlyNews else {
        var options = ImportOptions()
        options.onStickFinished = { stick, warnings in
          console.job.note(Parts.stickOutcome("\(stick.name) is finished.", "", warnings: warnings))
        }
        return Self.describe(try depot.importer.importBundles(under: sticks, options: options))
      }
      let written = try sticks.map { try depot.receipts.write(to: $0) }
      let warnings = written.flatMap(\.warnings)
      let text = "Wrote \(written.flatMap(\.receipts).count.counted("receipt"))."
      return "\(Parts.stickOutcome(nil, text, warnings: warnings))\(Parts.warnings(warnings))"
    }
    guard hasStarted else {
      throw SatchelError(
        .wrongState, "An import is already running.",
        hint: "Wait for it to end, then press the button again.")
    }
    return Response(redirect: "./")
  }

  static func describe(_ result: ImportResult) -> HTML {
    let rows = result.files.map { file -> [HTML] in
      let tally = file.tally
      let status: HTML =
        "\(Parts.badge(file.status.rawValue, kind: file.problem == nil ? "good" : "bad")) \(file.problem.map { "\($0.message) \($0.forScreens.hint)" } ?? "")"
      return ["<bdi>\(file.medium.name)</bdi>", "<bdi>\(file.account ?? file.path.name)</bdi>"]
        + [tally.accepted, tally.conflicts, tally.rejected, tally.duplicates, tally.photosStored]
        .map { "\($0.grouped)" as HTML } + [status]
    }
    let text = "\(result.tally.phrase) Wrote \(result.receipts.count.counted("receipt"))."
    let review: HTML = #"<p><a class="button" href="review">Review what waits</a></p>"#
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
