import SatchelApp
import SatchelCore

/// Filling in a form before it is published, as an inspector would.
struct TrialPage: ConsolePart {
  let screen: ConsoleScreen

  static let prefix = "try-"

  func trial() throws -> Response? {
    guard let trial = visitor.trials[try request.require("id")] else {
      throw SatchelError(
        .notFound, tr("That trial has ended."), hint: tr("Choose the form again under Forms."))
    }
    let links = DraftLinks(prefix: Self.prefix, id: trial.id.description)
    let pages = DraftPages(
      keeper: trial, links: links, request: request,
      language: trial.language.withLock { $0 } ?? console.frame.languages.formLanguage(for: request)
    )
    let again = Parts.button(tr("Start the trial again"), posting: links("discard"))
    switch (request.method, String(request.page.dropFirst(Self.prefix.count))) {
    case ("GET", "report"):
      let (title, body) = try pages.page(discard: again, savedNote: tr("A trial: nothing is kept"))
      return try screen.show(title, #"<div class="filling">\#(body)</div>"#)
    case ("GET", "photo"):
      return try trial.photo(withHash: request.require("hash")).map {
        try Response(photo: $0.photo, content: MemorySource($0.bytes), thumbnailBy: nil)
      }
    case ("POST", "complete"):
      return try pages.goToFirstFault()
        ?? screen.show(
          tr("The trial is over"),
          Parts.notice(
            tr("✓ This report could be finished."),
            tr(
              "Nothing was kept, and the form is not published by this. Close this tab to go back to its preview."
            ),
            kind: "good"),
          again)
    case ("POST", "language"): trial.language.withLock { $0 = request.filled("language") }
    case ("POST", "discard"): try trial.startAgain()
    case (_, let action): return try pages.respond(to: action)
    }
    return pages.show()
  }
}
