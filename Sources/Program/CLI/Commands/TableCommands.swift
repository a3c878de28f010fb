import SatchelApp
import SatchelArchive
import SatchelCore
import SatchelDepot
import SatchelFormat
import SatchelPlatform
import SatchelProcess
import SatchelTables

/// Reports as tables, from one depot or from all of an archive's.
enum TableCommands {
  static let all = [atDepot, atArchive]

  private static let exported = Option("--form ID", "The form whose reports are wanted").required
  private static let format = Option(
    "--format csv|xlsx|jsonl|geojson|odk|dta|sav",
    "The kind of table (default: by the file's extension)")
  private static let out = Option("--out FILE", "Where the table goes").required
  private static let photos = Option(
    "--photos DIR", "Write the photos that the rows point to there")
  private static let since = Option(
    "--since CURSOR", "Only what has changed after the export that gave this cursor")

  private static let labels = Option(
    "--labels LANGUAGE", "Give choices by their labels, in a language of the form or its default")
  private static let splitChoices = Option(
    "--split-choices", "Add a column of 0 and 1 for each choice of a question that takes several")
  private static let splitRepeats = Option(
    "--split-repeats", "Also write a CSV file for each repeat, beside the table")
  private static let withPlan = Option(
    "--plan", "Add the plan's columns, and a row for each assignment with no report")
  private static let place = Option(
    "--place QUESTION", "For a map: the point, line or shape to show")
  private static let history = Option(
    "--history NUMBER", "With --depot: one of its histories that is kept apart or set aside")
  private static let options =
    [
      exported, format, out, photos, since, labels, splitChoices, splitRepeats, withPlan, place,
      .yes,
    ]
    + FilterOptions.all.filter { $0.name != exported.name }

  private static let atDepot = Command(
    "depot export", "Write a form's reports as a table or a map", options: options
  ) { call in
    let request = try request(of: call)
    let depot = try call.depot()
    let filter = try call.reportFilter(at: depot)
    return try export(request, call) {
      try depot.tables.export(of: call.require(exported), $0, since: call[since], filter: filter)
    }
  }

  private static let atArchive = Command(
    "archive export", "Write a form's reports from all depots as one table or map",
    options: options + [ArchiveUpkeepCommands.oneDepot, history]
  ) { call in
    let request = try request(of: call)
    let number = try call.number(history)
    let depot = call[ArchiveUpkeepCommands.oneDepot]
    guard depot != nil || number == nil else {
      throw call.command.misuse("--history needs --depot.")
    }
    let archive = try call.archive()
    return try export(request, call) {
      try archive.tables.export(
        of: call.require(exported), $0, since: call[since], filter: call.reportFilter(),
        only: depot.map { ($0, number) })
    }
  }

  private static func export(
    _ request: TableRequest, _ call: Invocation, by write: (TableRequest) throws -> TableExport
  ) throws -> Outcome {
    let result = try call.confirming { isConfirmed in
      var request = request
      request.mayReplaceAnything = isConfirmed
      return try write(request)
    }
    let isMap = request.format as? ExportFormat == .geojson
    return outcome(of: result, request, namesPlaces: isMap && !call.has(place))
  }

  private static func request(of call: Invocation) throws -> TableRequest {
    let path = Path(argument: try call.require(out))
    guard let kind = TableKind(rawValue: call[format]?.lowercased() ?? path.fileExtension)
    else {
      throw call.command.misuse(
        "End the file's name in .csv, .xlsx, .jsonl, .geojson, .dta or .sav, or give one of those or odk with --format."
      )
    }
    var options = TableOptions()
    options.labelLanguage = call[labels]
    options.splitsChoices = call.has(splitChoices)
    options.splitsRepeats = call.has(splitRepeats)
    options.includesPlan = call.has(withPlan)
    options.place = call[place]
    guard options.place == nil || kind == .geojson else {
      throw call.command.misuse("--place is for a map, which is .geojson.")
    }
    return TableRequest(kind.writer, to: path, photosTo: call.path(photos), options: options)
  }

  private static func outcome(of result: TableExport, _ request: TableRequest, namesPlaces: Bool)
    -> Outcome
  {
    Outcome(result.json, warnings: result.warnings) { screen in
      let photos = request.photoFolder.map { ", and \(result.photos.counted("photo")) to \($0)" }
      screen.summary("Wrote \(result.rowCount.counted("row")) to \(request.path)\(photos ?? "").")
      if result.unvisitedCount > 0 {
        screen.summary("It also has \(result.unvisitedCount.counted("assignment")) with no report.")
      }
      if result.goneCount > 0 {
        screen.summary(
          "Since the cursor, \(result.goneCount.counted("report")) became void or erased.")
      }
      if result.waitingCount > 0 {
        screen.summary(
          "Waiting for a decision: \(result.waitingCount.counted("report")). What waits is not in the table. See `satchel depot review`."
        )
      }
      if namesPlaces, result.places.count > 1 {
        screen.summary(
          "Choose what the map shows with --place: \(result.places.joined(separator: ", ")).")
      }
      for file in result.repeatFiles { screen.summary("Wrote a repeat to \(file).") }
      screen.line("Cursor: \(result.cursor)")
    }
  }
}
