import SatchelApp
import SatchelCore
import SatchelDepot
import SatchelForms

/// Publishing and retiring forms.
struct FormsPage: ConsolePart {
  let screen: ConsoleScreen

  func forms() throws -> Response {
    let catalog = try depot.forms.catalog()
    let rows = catalog.entries.map { entry -> [HTML] in
      let form = entry.form
      let ownVersion = entry.source.map {
        ["", "\(form.version)"].contains($0.version) ? "" : tr(" (\($0.version) in ODK)")
      }
      let changes: HTML =
        #"<a href="\#(link("questions", ["form": form.id]))">\#(tr("What changed"))</a>"#
      let retire = Parts.button(
        tr("Retire"), posting: link("retire", ["form": form.id, "version": form.version]),
        confirming: tr("Retire version \(form.version) of \(form.title)? It cannot be undone."))
      return [
        #"<a href="\#(link("reports", ["form": form.id]))"><bdi>\#(form.title)</bdi></a>"#,
        "<bdi>\(form.id)</bdi>",
        "\(form.version)\(ownVersion ?? "") \(if: catalog.versions(of: form.id).first?.form !== form, changes)",
        entry.isRetired
          ? Parts.badge(tr("Retired"), kind: "void") : Parts.badge(tr("In use"), kind: "good"),
        entry.isRetired ? "" : screen.offer("retire", retire),
      ]
    }
    let options: HTML = """
      \(Uploader.encodingChoice)\
      \(Parts.select(tr("A missing list or picture"), name: "missing", options: [("", tr("Refuses the form")), ("1", tr("Is left out"))]))
      """
    let media: HTML =
      #"<label class="button">\#(tr("Choose its lists and pictures"))<input type="file" multiple></label>"#
    let publishing: HTML = """
      <h2>\(tr("Publish a form, or a new version"))</h2><p>\(tr("You can try it before it is published."))</p>
      \(Uploader.form(tr("Choose an XLSForm, XForm or JSON"), posting: "form-upload", beside: media, options: options))
      """
    return try screen.show(
      tr("Forms"),
      Parts.table(
        [tr("Form"), tr("Its name in the plan"), tr("Version"), tr("State"), ""], rows,
        whenEmpty: tr("No forms yet.")),
      screen.offer("form-upload", publishing))
  }

  func retireForm() throws -> Response {
    let (id, version) = try (request.require("form"), request.number("version") ?? 0)
    do {
      let form = try depot.forms.retire(id, version: version, isConfirmed: request["anyway"] != nil)
      return screen.go(
        to: "forms", saying: tr("Version \(form.version) of \(form.title) is retired."))
    } catch let error as SatchelError where error.code == .confirmationNeeded {
      let anyway = Parts.button(
        tr("Retire it all the same"), posting: request.link(changing: ["anyway": 1]))
      return try screen.show(
        tr("Before you retire it"),
        #"\#(Parts.warnings([Warning(error)]))<div class="buttons">\#(anyway)<a class="button" href="forms">\#(tr("Do not retire it"))</a></div>"#
      )
    }
  }

  func uploadForm() throws -> Response {
    let isDryRun = request["apply"] == nil
    // With media the body has parts, of which the form is the first.
    let type = request.headers["content-type"] ?? ""
    let parts =
      type.hasPrefix("multipart/")
      ? try FormPart.parts(
        of: request.body, contentType: type, maxParts: Limit.formFiles.maximum + 1) : []
    var file = try FormFile(
      (parts.first?.content ?? request.body).allBytes(), named: request.require("name"))
    file.media = FormMedia(parts.dropFirst().map { ($0.fileName ?? "", $0.content.allBytes) })
    file.encoding = request.filled("encoding")
    file.entityLists = try depot.forms.listNames()
    file.allowsMissingMedia = request.filled("missing") != nil

    let prepared = try file.prepare(depot.environment)
    let added = try prepared.publish(
      in: depot.forms, renaming: isDryRun ? [] : QuestionsPage(screen: screen).tickedRenames(),
      isDryRun: isDryRun)
    guard isDryRun else {
      screen.say(
        tr("\(added.form.title) is published. Devices get it with their next receipt or invite."),
        added.changes.warnings)
      return Uploader.result()
    }
    let trial = try Trial(
      prepared, lists: depot.entities.tables(for: prepared.source), console.environment)
    visitor.trials.keep(trial, as: trial.id)
    let questions = added.form.root.leaves.filter {
      $0.schema["title"] != nil || !added.form.needsEngine
    }
    let headline =
      added.isNew
      ? tr("This publishes \(added.form.name).") : tr("This version is already published.")
    return Uploader.preview(
      """
      \(Parts.notice(headline, tr("It asks: \(questions.map(\.title).joined(separator: ", ").abridged(to: 600))")))\
      \(Parts.warnings(added.warnings.filter { !added.changes.warnings.contains($0) }))\(QuestionsPage.describe(added.changes))<a class="button" target="_blank" href="\(link("try-report", ["id": trial.id]))">\(tr("Try it first"))</a>
      """)
  }
}
