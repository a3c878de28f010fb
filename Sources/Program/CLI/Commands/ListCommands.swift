import SatchelApp
import SatchelArchive
import SatchelCore
import SatchelDepot
import SatchelDevice
import SatchelPlatform
import SatchelTables

/// Entity lists as wholes, at a depot, on a device and at a head office.
enum ListCommands {
  static let all = [
    list, show, load, export, share, plan, showOnDevice, listAtArchive, showAtArchive,
    exportAtArchive,
  ]

  private static let out = Option("--out FILE", "Where to write it, ending in .csv or .xlsx")
    .required
  private static let search = Option("--search TEXT", "Only the rows that have all these words")
  private static let form = Option("--form ID", "The form that each visit fills in").required
  private static let round = Option(
    "--round NAME", "Leads the ID of each assignment, such as 2027-q2"
  ).required
  private static let account = Option(
    "--to ACCOUNT", "Whom to give them to (default: whoever had each row last, or made it)")
  private static let due = Option("--due DATE", "When they are due")

  private static let list = Command("depot entities list", "List the entity lists") { call in
    let all = try call.depot().entities.lists()
    return Outcome(.record(["lists": all])) { screen in
      screen.table(
        ["LIST", "ROWS", "GOES TO", "PROPERTIES"],
        all.map {
          [
            $0.list.name, $0.rowCount.grouped, $0.list.isShared ? "all" : "own",
            properties(of: $0.list),
          ]
        })
      screen.summary(
        all.isEmpty
          ? "No lists yet. A form with a sheet entities makes one."
          : "\(all.count.counted("list")).")
    }
  }

  private static let show = Command(
    "depot entities show LIST", "List a list's rows", options: [search]
  ) { call in
    let entities = try call.depot().entities
    let list = try entities.list(named: call.arguments[0])
    guard let words = call[search] else {
      return try print(list, for: call) { visit in
        try entities.forEachRow(in: list) { try visit($0, nil) }
      }
    }
    let rows = try entities.rows(in: list, having: words).rows
    return try print(list, for: call) { visit in for row in rows { try visit(row, nil) } }
  }

  private static let load = Command(
    "depot entities import LIST FILE", "Add and change a list's rows from a table",
    options: [
      .dryRun, .by, .reason, .dateOrder, .decimalMark, .worksheet, .hiddenColumns, .encoding, .yes,
    ]
  ) { call in
    let depot = try call.depot()
    let isDryRun = call.has(.dryRun)
    let (load, assumptions) = try call.withFile(call.arguments[1]) { bytes in
      try call.confirming {
        try depot.load(
          bytes, call.readingOptions(), intoList: call.arguments[0], by: call.clerk,
          reason: call[.reason], isDryRun: isDryRun, isConfirmed: $0)
      }
    }
    return Outcome(
      load.json.adding(.record(["assumptions": assumptions, "dryRun": isDryRun])),
      warnings: load.warnings
    ) { screen in
      screen.summary("Read as \(assumptions.joined(separator: ", ")).")
      screen.table(
        ["ROW", "PROPERTY", "FROM", "TO"],
        load.replaced.map { [$0.label, $0.property, $0.old, $0.new].map { $0.abridged(to: 60) } })
      if !load.newProperties.isEmpty {
        screen.summary("New properties: \(load.newProperties.joined(separator: ", ")).")
      }
      let counts =
        "\(load.added.count.grouped) added, \(load.changedCount.grouped) changed, \(load.unchangedCount.grouped) unchanged."
      screen.summary(
        isDryRun ? "Dry run, so nothing was changed. There would be \(counts)" : counts)
    }
  }

  private static let export = Command(
    "depot entities export LIST", "Write a list as a table", options: [out, .yes]
  ) { call in
    let depot = try call.depot()
    let list = try depot.entities.list(named: call.arguments[0])
    return try export(list, for: call) { try depot.export(list, to: $0, mayReplace: $1) }
  }

  private static let share = Command(
    "depot entities share LIST WHOM", "Give a list's rows to all accounts, or to each only its own",
    choices: ["all", "own"]
  ) { call in
    guard let isShared = ["all": true, "own": false][call.arguments[1].lowercased()] else {
      throw call.command.misuse("WHOM must be all or own.")
    }
    let list = try call.depot().entities.share(call.arguments[0], withAll: isShared)
    return Outcome(
      .record(["name": list.name, "shared": list.isShared]),
      summary: "\(list.audience.problem) The next receipts carry it out.")
  }

  private static let plan = Command(
    "depot entities plan LIST", "Add an assignment to the plan for each of a list's rows",
    options: [form, round, account, due, search, .dryRun, .yes]
  ) { call in
    let depot = try call.depot()
    var visits = try Entities.Round(named: call.require(round), on: call.require(form))
    visits.account = call[account]
    visits.due = try call.value(
      due, expecting: "a date such as 2027-03-04", CalendarDay.init(typed:))
    visits.words = call[search] ?? ""
    let rows = try depot.entities.plan(visits, from: call.arguments[0])
    let changes = try call.confirming {
      try depot.assignments.save(rows, isDryRun: call.has(.dryRun), isConfirmed: $0)
    }
    return DepotSetupCommands.outcome(of: changes, assumptions: [], isDryRun: call.has(.dryRun))
  }

  private static let showOnDevice = Command(
    "device entities LIST", "List the rows of an entity list that this device has"
  ) { call in
    let (list, rows) = try call.device().entities.rows(of: call.arguments[0])
    return try print(list, for: call) { visit in for row in rows { try visit(row, nil) } }
  }

  private static let listAtArchive = Command(
    "archive entities list", "List the entity lists of all depots"
  ) { call in
    let all = try call.archive().lists.all()
    let json = all.map {
      JSONValue.record(["name": $0.name, "entities": $1, "properties": $0.properties])
    }
    return Outcome(.record(["lists": json])) { screen in
      screen.table(
        ["LIST", "ROWS", "PROPERTIES"], all.map { [$0.name, $1.grouped, properties(of: $0)] })
      screen.summary("\(all.count.counted("list")).")
    }
  }

  private static let showAtArchive = Command(
    "archive entities show LIST", "List a list's rows from all depots"
  ) { call in
    let lists = try call.archive().lists
    let list = try lists.list(named: call.arguments[0])
    return try print(list, namingDepots: true, for: call) { try lists.forEachRow(in: list, $0) }
  }

  private static let exportAtArchive = Command(
    "archive entities export LIST", "Write a list from all depots as one table",
    options: [out, .yes]
  ) { call in
    let lists = try call.archive().lists
    let list = try lists.list(named: call.arguments[0])
    return try export(list, for: call) { try lists.export(list, to: $0, mayReplace: $1) }
  }

  private static func properties(of list: EntityList) -> String {
    list.properties.joined(separator: ", ").abridged(to: 100)
  }

  private static func export(
    _ list: EntityList, for call: Invocation, by write: (Path, _ mayReplace: Bool) throws -> Int
  ) throws -> Outcome {
    let path = Path(argument: try call.require(out))
    let count = try call.confirming { try write(path, $0) }
    return Outcome(
      .record(["list": list.name, "path": path.description, "rows": count]),
      summary: "Wrote \(count.counted("row")) to \(path).")
  }

  private struct Line: JSONRepresentable {
    let list: EntityList
    let row: EntityRow
    let depot: String?

    var json: JSONValue { row.json(in: list).adding(.sparse(["depot": depot])) }
  }

  private static func print(
    _ list: EntityList, namingDepots: Bool = false, for call: Invocation,
    _ pass: @escaping EntitySheet.Pass
  ) throws -> Outcome {
    // `--json` and an export have them all.
    let shown = list.properties.prefix(8)
    let headings = (namingDepots ? ["DEPOT"] : []) + ["NAME", "LABEL", "VERSION"] + shown + [""]
    let printer = LongList<Line>(noun: "row", key: "entities", headings: headings) { line in
      let row = line.row
      let values = shown.map { row[$0].abridged(to: 40) }
      let own = [row.name, row.label.abridged(to: 60), String(row.version)]
      return [line.depot].compactMap { $0 } + own + values + [row.hasConflict ? "conflict" : ""]
    }
    return try printer.print(
      { visit in try pass { try visit(Line(list: list, row: $0, depot: $1)) } }, for: call)
  }
}
