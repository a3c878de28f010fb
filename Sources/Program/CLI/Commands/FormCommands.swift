import SatchelApp
import SatchelCore
import SatchelDepot
import SatchelForms
import SatchelPlatform
import SatchelProcess

/// A depot's forms and their versions.
enum FormCommands {
  static let all = [addForm, renameQuestions, listForms, retireForm]

  private static let media = Option(
    "--media DIR", "The folder with the form's lists, pictures and sound")
  private static let allowMissingMedia = Option(
    "--allow-missing-media", "Publish it even if some of those are missing")
  private static let rename = Option(
    "--rename OLD=NEW…", "A question of earlier versions that this one has moved or renamed")

  private static let addForm = Command(
    "depot form add FILE", "Publish a form version, from an XLSForm workbook, an XForm or JSON",
    options: [media, .encoding, allowMissingMedia, rename, .dryRun]
  ) { call in
    let depot = try call.depot()
    let files = try call.path(media).map { try FormMedia(in: $0, call.environment.files) }
    let added = try call.withFile(call.arguments[0]) {
      var file = FormFile($0, named: call.paths[0].name)
      file.media = files ?? FormMedia()
      file.entityLists = try depot.forms.listNames()
      file.encoding = call[.encoding]
      file.allowsMissingMedia = call.has(allowMissingMedia)

      let prepared = try file.prepare(call.environment)
      return try prepared.publish(
        in: depot.forms, renaming: confirmedRenames(in: prepared, at: depot, call),
        isDryRun: call.has(.dryRun))
    }
    let form = added.form
    let isNew = added.isNew
    let changes = added.changes
    let result = JSONValue.sparse([
      "id": form.id, "version": form.version, "hash": form.hash,
      "published": isNew && !call.has(.dryRun), "form": call.has(.dryRun) ? form.json : nil,
      "notForPhones": added.phoneObstacles, "added": changes.added.map(\.name),
      "removed": changes.removed.map(\.name),
      "retyped": changes.retyped.map(\.question.name), "renamed": json(of: added.renames),
      "proposed": json(of: changes.proposed),
    ])
    return Outcome(result, warnings: added.warnings) { screen in
      guard !call.has(.dryRun) else {
        let errors = Screen(.errors, isQuiet: call.has(.quiet))
        show(changes, on: errors)
        errors.summary("The form \(form.name) is valid. Dry run, so nothing was published.")
        errors.flush()
        // An XForm's own file is what runs, and what is made of it would only bury the changes.
        guard !form.needsEngine else { return }
        return screen.lines(form.json.pretty.text.split(separator: "\n"))
      }
      if isNew, !call.has(.quiet) { show(changes, on: screen) }
      screen.summary(
        isNew
          ? "Published the form \(form.name)."
          : "The form \(form.name) is already published, just like this.")
      if !added.phoneObstacles.isEmpty {
        screen.summary(
          "It is not offered to phones. \(added.phoneObstacles.joined(separator: " "))")
      }
    }
  }

  private static let listForms = Command("depot form list", "List the forms and their versions") {
    call in
    let entries = try call.depot().forms.catalog().entries
    let list = entries.map {
      JSONValue.record([
        "id": $0.form.id, "version": $0.form.version, "title": $0.form.title, "hash": $0.form.hash,
        "retired": $0.isRetired, "xformVersion": $0.source?.version,
      ])
    }
    return Outcome(.record(["forms": list])) { screen in
      screen.table(
        ["FORM", "VERSION", "IN ODK", "TITLE", ""],
        entries.map {
          [
            $0.form.id, String($0.form.version), $0.source?.version ?? "", $0.form.title,
            $0.isRetired ? "retired" : "",
          ]
        })
      screen.summary(
        entries.isEmpty
          ? "No forms yet. Add one with `satchel depot form add FILE`."
          : "\(entries.count.counted("form version")).")
    }
  }

  private static let retireForm = Command(
    "depot form retire ID VERSION", "Stop a form version from being used", options: [.yes]
  ) { call in
    guard let version = Int(typed: call.arguments[1]) else {
      throw call.command.misuse("VERSION must be a whole number.")
    }
    let depot = try call.depot()
    let form = try call.confirming {
      try depot.forms.retire(call.arguments[0], version: version, isConfirmed: $0)
    }
    return Outcome(
      .record(["id": form.id, "version": form.version, "retired": true]),
      summary: "Retired the form \(form.name).")
  }

  private static let renameQuestions = Command(
    "depot form rename FORM OLD=NEW…",
    "Keep one column for a question that has moved or been renamed; OLD= takes that back"
  ) { call in
    let pairs = try call.pairs(
      Array(call.arguments.dropFirst()), demanding: "Each rename needs OLD=NEW")
    let renames = try call.depot().forms.rename(pairs, on: call.arguments[0])
    return Outcome(.record(["renamed": json(of: renames)])) { screen in
      screen.table(["QUESTION", "IS IN THE COLUMN"], renames.map { [$0.oldName, $0.newName] })
      screen.summary(
        "The form has \(renames.count.counted("renamed question")). No answer has changed.")
    }
  }

  /// At a keyboard, a person first sees what the version changes, and says which questions are the same.
  private static func confirmedRenames(
    in form: PreparedForm, at depot: DepotEngine, _ call: Invocation
  ) throws -> [(String, String)] {
    let given = try call.pairs(rename)
    guard call.canPrompt, !call.has(.dryRun) else { return given }
    let trial = try form.publish(in: depot.forms, renaming: given, isDryRun: true)
    guard trial.isNew, !trial.changes.proposed.isEmpty else { return given }
    let screen = Screen(.errors, isQuiet: false)
    show(trial.changes, on: screen)
    screen.flush()
    return try given
      + trial.changes.proposed.map { ($0.oldName, $0.newName) }.filter {
        try Terminal.agrees(to: Screen.safe("Is \($1) the same question as \($0)?"))
      }
  }

  private static func show(_ changes: VersionChanges, on screen: Screen) {
    let rows =
      changes.added.map { ["added", $0.name, $0.column.label ?? ""] }
      + changes.removed.map { ["removed", $0.name, $0.column.label ?? ""] }
      + changes.retyped.map {
        ["retyped", $0.name, "from \($1.rawValue) to \($0.column.kind.rawValue)"]
      }
    screen.table(nil, rows.map { $0.map { $0.abridged(to: 100) } })
  }

  private static func json(of renames: [QuestionRename]) -> [JSONValue] {
    renames.map { .record(["from": $0.oldName, "to": $0.newName]) }
  }
}
