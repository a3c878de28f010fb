import SatchelApp
import SatchelCore
import SatchelDepot
import SatchelHTML
import SatchelHTTP
import SatchelTables

/// Forms and assignments.
extension ConsoleScreen {
  static let encodingChoice = Parts.select(
    "Saved in", name: "encoding",
    options: [
      ("", "Unicode or Western European"), ("windows-1256", "Arabic (Windows)"),
      ("windows-1251", "Cyrillic (Windows)"),
      ("windows-1250", "Central European (Windows)"), ("windows-1253", "Greek (Windows)"),
      ("windows-1255", "Hebrew (Windows)"),
      ("windows-1254", "Turkish (Windows)"), ("windows-1257", "Baltic (Windows)"),
      ("windows-1258", "Vietnamese (Windows)"),
      ("windows-874", "Thai (Windows)"), ("gb18030", "Chinese, simplified"),
      ("big5", "Chinese, traditional"), ("cp932", "Japanese"),
      ("cp949", "Korean"), ("macintosh", "Western European (Mac)"),
      ("cp850", "Western European (DOS)"),
    ])

  func work() throws -> Response {
    func uploader(_ kind: String, _ title: String, options: HTML, more: HTML = "") -> HTML {
      #"<form data-upload action="\#(link("upload", ["kind": kind]))"><div class="row">\#(options)<label class="button">\#(title)<input type="file"></label>\#(more)</div><div class="preview" role="status"></div></form>"#
    }
    let forms = try depot.forms.catalog().entries.map { entry -> [HTML] in
      [
        "<bdi>\(entry.form.title)</bdi>", "<bdi>\(entry.form.id)</bdi>",
        "\(entry.form.version)\(entry.source.map { ["", "\(entry.version)"].contains($0.version) ? "" : " (\($0.version) in ODK)" } ?? "")",
        entry.isRetired ? "Retired" : "In use",
      ]
    }
    let (assignments, damage) = try depot.assignments.all()
    let page = try Parts.paged(assignments, request)
    let jobs = page.items.map { item -> [HTML] in
      let job = item.assignment
      return [
        "<bdi>\(job.id)</bdi>", "<bdi>\(job.title ?? "")</bdi>", "<bdi>\(job.account)</bdi>",
        "\(job.due?.description ?? "")",
        "\(item.isCancelled ? "Cancelled" : item.isOpen ? "Open" : "Reported")",
      ]
    }
    let media: HTML = """
      <label class="button">Choose its lists and pictures<input type="file" multiple></label>\(Self.encodingChoice)\
      \(Parts.select("A missing list or picture", name: "missing", options: [("", "Refuses the form"), ("1", "Is left out")]))\
      \(Parts.select("For devices on Satchel 1.0.0", name: "skip", options: [("", "Leave nothing out"), ("1", "Leave out what they cannot run")]))
      """
    let order = Parts.select(
      "Dates like 03/04/2027", name: "order",
      options: [("", "Tell from the column"), ("dmy", "Day first"), ("mdy", "Month first")])
    return try show(
      "Forms and assignments", "<h2>Forms</h2>",
      Parts.table(["Title", "ID", "Version", "State"], forms, whenEmpty: "No forms yet."),
      uploader("form", "Choose an XLSForm, XForm or JSON", options: "", more: media),
      "<h2>Assignments</h2>\(Parts.warnings(damage))",
      uploader(
        "assignments", "Upload a table of assignments", options: "\(order)\(Self.encodingChoice)"),
      Parts.table(["ID", "Title", "For", "Due", "State"], jobs, whenEmpty: "No assignments yet."),
      page.links)
  }

  /// A preview of the changes, or with `apply` the changes themselves.
  func upload() throws -> Response {
    let isDryRun = request["apply"] == nil
    let summary: HTML
    if request["kind"] == "form" {
      summary = try uploadForm(isDryRun: isDryRun)
    } else {
      let table = try Table.assignments(
        saved: request.body.allBytes(), encoding: request.filled("encoding"),
        dateOrder: request.value("order", expecting: "an order of dates", DateOrder.init))
      let changes = try depot.assignments.save(table.rows, isDryRun: isDryRun)
      let replaced = changes.replaced.map { value -> [HTML] in
        [value.id, value.column, value.old].map { "<bdi>\($0)</bdi>" } + [
          value.new.map { "<bdi>\($0)</bdi>" } ?? Parts.badge("Cleared", kind: "warn")
        ]
      }
      let losses: HTML =
        "<h3>Values that this clears or replaces</h3>\(Parts.table(["ID", "Column", "Now", "After"], replaced, whenEmpty: ""))"
      let lists = [
        ("Added", changes.added), ("Changed", changes.changed),
        ("Reassigned", changes.reassigned.map { "\($0.id) from \($0.from) to \($0.to)" }),
        ("No longer cancelled", changes.reopened), ("New accounts", changes.newAccounts),
      ]
      let rows = lists.filter { !$1.isEmpty }.map {
        "<dt>\($0) (\($1.count))</dt><dd>\($1.joined(separator: ", ").abridged(to: $0 == "Reassigned" ? .max : 2000))</dd>"
          as HTML
      }
      summary =
        "<p>Read as \(table.assumptions.joined(separator: ", ")). \(changes.unchanged.grouped) unchanged.</p><dl>\(rows)</dl>\(if: !replaced.isEmpty, losses)\(Parts.warnings(table.warnings + changes.warnings))"
    }
    let html: HTML =
      #"\#(summary)<button type="button" class="primary" data-apply>Apply these changes</button>"#
    return Response(json: .record(["html": html.bytes.text]))
  }

  private func uploadForm(isDryRun: Bool) throws -> HTML {
    // With media the body has parts, of which the form is the first.
    let type = request.headers["content-type"] ?? ""
    let parts =
      type.hasPrefix("multipart/")
      ? try FormPart.parts(
        of: request.body, contentType: type, maxParts: Limit.formFiles.maximum + 1) : []
    var file = try FormFile(
      (parts.first?.content ?? request.body).allBytes(), named: request.require("name"))
    file.media = FormMedia(parts.dropFirst().map { ($0.fileName ?? "", $0.content.allBytes) })
    file.media.encoding = request.filled("encoding")
    file.allowsMissingMedia = request.filled("missing") != nil
    file.skipsUnsupported = request.filled("skip") != nil
    let prepared = try file.prepare(depot.environment)
    let added = try prepared.publish(in: depot.forms, isDryRun: isDryRun)
    guard isDryRun else { return "" }
    let trial = try console.trials.start(prepared, console.environment)
    let questions = added.form.root.leaves.filter {
      $0.schema["title"] != nil || !added.form.needsEngine
    }
    let headline =
      added.isNew ? "This publishes \(added.form.name)." : "This version is already published."
    return """
      \(Parts.notice(headline, "It asks: \(questions.map(\.title).joined(separator: ", ").abridged(to: 600))"))\
      \(Parts.warnings(added.warnings))<a class="button" target="_blank" href="\(link("try-report", ["id": trial]))">Try it first</a>
      """
  }
}
