import SatchelApp
import SatchelCore
import SatchelDepot
import SatchelFormat

/// What a form's versions have changed, and which questions are the same under another name (A5).
struct QuestionsPage: ConsolePart {
  let screen: ConsoleScreen

  private static func lists(of changes: VersionChanges) -> HTML {
    func names(_ questions: [TableLayout.Question]) -> [String] { questions.map(\.name) }
    let lists = [
      (tr("Added"), names(changes.added)), (tr("Removed"), names(changes.removed)),
      (tr("Of another type"), names(changes.retyped.map(\.question))),
    ]
    let rows = lists.filter { !$0.1.isEmpty }.map {
      "<dt>\($0) (\($1.count))</dt><dd><bdi>\($1.joined(separator: ", ").abridged(to: 3000))</bdi></dd>"
        as HTML
    }
    return "<dl>\(rows)</dl>"
  }

  /// With a box to tick for each question that seems only to be renamed.
  static func describe(_ changes: VersionChanges) -> HTML {
    let ticks = changes.proposed.map { rename -> HTML in
      let words = Parts.sentence(
        tr("%1 is now %2"), Parts.codes(rename.oldName), Parts.codes(rename.newName))
      return
        #"<label class="tick"><input type="checkbox" name="rename" value="\#([rename.oldName, rename.newName].json)"> <span>\#(words)</span></label>"#
    }
    let proposals: HTML = """
      <div class="notice warn"><strong>\(tr("These seem only to be moved or renamed. Tick each that is the same question, and it keeps one column."))</strong>\(ticks)</div>
      """
    return "\(lists(of: changes))\(if: !ticks.isEmpty, proposals)"
  }

  func tickedRenames() throws -> [(old: String, new: String)] {
    try request.all("rename").map { try [String](json: JSONValue(parsing: Bytes($0))) }.map {
      ($0.first ?? "", $0.last ?? "")
    }
  }

  func questions() throws -> Response {
    let forms = try depot.forms.catalog()
    let form = try forms.id(matching: request.require("form"))
    let address = link("questions", ["form": form])
    let versions = try depot.forms.changes(toForm: form)
    let renamed = (forms.renames[form] ?? []).map { rename -> [HTML] in
      let undo = Parts.button(
        tr("Take it back"),
        posting: link("questions", ["form": form, "rename": [rename.oldName, ""].json]))
      return [
        Parts.codes(rename.oldName), Parts.codes(rename.newName), screen.offer("questions", undo),
      ]
    }
    let sections = versions.reversed().map { version, changes -> HTML in
      let isSame = changes.added.isEmpty && changes.removed.isEmpty && changes.retyped.isEmpty
      let button: HTML =
        #"<div class="buttons"><button class="primary">\#(tr("Keep one column"))</button></div>"#
      let form: HTML =
        #"<form method="post" action="\#(address)">\#(Self.describe(changes))\#(if: !changes.proposed.isEmpty, button)</form>"#
      return """
        <h2>\(tr("Version \(version)"))</h2>\(if: isSame, "<p>\(tr("It has the questions of the version before."))</p>")
        \(screen.mayPost("questions") ? form : Self.lists(of: changes))
        """
    }
    return try screen.show(
      tr("Questions of \(forms.title(of: form))"),
      """
      <p>\(tr("A question that has been moved or renamed can keep one column in every table. No signed answer changes."))</p>
      \(Parts.table([tr("Question"), tr("Is in the column"), ""], renamed, whenEmpty: tr("No question is renamed.")))
      \(chooser(among: versions.map(\.changes), posting: address))\(sections)
      """)
  }

  func rename() throws -> Response {
    let form = try request.require("form")
    let chosen =
      try request.filled("old").map { [(old: $0, new: try request.require("new"))] } ?? []
    let pairs = try tickedRenames() + chosen
    guard !pairs.isEmpty else {
      throw SatchelError.invalid(
        tr("No choice was made. Nothing was changed."), hint: tr("Go back, and choose."))
    }
    _ = try depot.forms.rename(pairs, on: form)
    return screen.go(
      to: link("questions", ["form": form]), saying: tr("The tables follow that from now on."))
  }

  private func chooser(among changes: [VersionChanges], posting address: String) -> HTML {
    func options(_ questions: [TableLayout.Question]) -> [(value: String, title: String)] {
      questions.map { ($0.name, "\($0.name): \($0.heading.abridged(to: 80))") }
    }
    let (removed, added) = (changes.flatMap(\.removed), changes.flatMap(\.added))
    guard !removed.isEmpty, !added.isEmpty, screen.mayPost("questions") else { return "" }
    return """
      <form class="row" method="post" action="\(address)">\(Parts.select(tr("The question"), name: "old", options: options(removed)))
      \(Parts.select(tr("Is the same as"), name: "new", options: options(added)))<button>\(tr("Keep one column for these"))</button></form>
      """
  }
}
