import SatchelApp
import SatchelCore

/// What stands round every page: the menu, the strip, and the choice of language.
struct Frame: Sendable {
  let languages: Languages
  /// With no terminal behind them, the screens make their own store and have a button to close.
  let isFromIcon: Bool
  /// Whether work on a stick can begin with nobody pressing a button.
  var isUnattended = false

  func page(
    _ title: String, side: String = "", menu: [(page: String, title: String)] = [],
    current: String = "",
    strip: HTML = "", body: HTML, for request: Request
  ) -> HTML {
    let language = languages.language(for: request)
    let entries = menu.map {
      #"<a href="\#($0.page)" \#(if: $0.page == current, #"aria-current="page""#)>\#($0.title)</a>"#
        as HTML
    }
    return """
      <!DOCTYPE html>
      <html lang="\(language.code)" dir="\(language.isRightToLeft ? "rtl" : "ltr")"><head><meta charset="utf-8">\
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <title>\(tr("\(title) · Satchel"))</title><link rel="stylesheet" href="style.css">\
      \(if: side == "depot", #"<link rel="stylesheet" href="console.css">"#)<script type="module" src="app.js"></script></head>
      <body data-side="\(side)" \(if: isUnattended && side == "device", "data-unattended") data-words="\(Self.scriptWords)"><header><nav>\(entries)</nav>
      <p id="strip">\(strip)</p></header><main><div id="news" role="status"></div><h1><bdi>\(title)</bdi></h1>\(body)</main>
      <footer>\(footer(in: language, for: request))</footer></body></html>
      """
  }

  func page(for error: SatchelError, menu: [(page: String, title: String)], _ request: Request)
    -> HTML
  {
    page(
      tr("That did not work"), menu: menu,
      body: #"\#(Parts.failure(error))<button data-back>\#(tr("Go back"))</button>"#, for: request)
  }

  func offersToClose(to request: Request) -> Bool { isFromIcon && request.colleague == nil }

  private func footer(in chosen: Language, for request: Request) -> HTML {
    // The answer to a button cannot be asked for again, and what it shows may be shown only once.
    guard request.method == "GET" else { return "" }
    let choices = languages.all.map { language -> HTML in
      """
      <form method="post" action="\(link("choose-language", ["code": language.code, "back": request.link(changing: [:])]))">\
      <button lang="\(language.code)" \(if: language === chosen, #"aria-current="true""#)>\(language.name)</button></form>
      """
    }
    let origin: HTML =
      "<p><small>\(tr("This translation was made by a language model, and has not yet been checked by a speaker."))</small></p>"
    return """
      \(if: choices.count > 1, "\(choices)")\(if: offersToClose(to: request), "<div>\(Parts.button(tr("Close Satchel"), posting: "close"))</div>")\
      \(if: chosen !== Language.english, origin)
      """
  }

  private static var scriptWords: JSONValue {
    .record([
      "noAnswer": tr("Satchel is not answering. Start it again."), "saving": tr("Saving…"),
      "notSaved": tr("NOT SAVED."), "locating": tr("Finding your position…"),
      "noPosition": tr(
        "Your position is not available. Allow location for this page, or type it in."),
      "startAgain": tr("Press Start again to go on without it."),
      "noCamera": tr(
        "The camera is not available. Allow it for this page, choose files, or go on without photos."
      ),
      "reading": tr("Reading the file…"), "chooseForm": tr("Now choose the form itself."),
      "allRead": tr("All reports are read. Show them."), "zoomIn": tr("Zoom in"),
      "zoomOut": tr("Zoom out"),
    ])
  }
}
