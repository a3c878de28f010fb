import SatchelCore

/// What all of a package's pages have round their content. They hold no script.
struct PageFrame {
  /// Who has drawn the pages.
  enum Origin {
    case depot
    case verifier(hasFingerprint: Bool)
  }

  static let styleName = BagName.pages + "style.css"
  /// Leads from any page but the first to the top of the package.
  static let toTop = "../../"

  static let style = """
    body { font: 11pt/1.45 system-ui, sans-serif; color: #111; max-width: 52rem; margin: 1.5rem auto; padding: 0 1rem; }
    h1 { font-size: 1.6em; } h2 { font-size: 1.25em; margin: 1.5em 0 .4em; } h3 { font-size: 1em; margin: 0 0 .3em; }
    h1, h2, h3 { break-after: avoid; } tr, figure { break-inside: avoid; }
    table { border-collapse: collapse; width: 100%; } th { font-weight: 600; } tbody th { width: 32%; }
    th, td { text-align: left; vertical-align: top; padding: .2em .6em .2em 0; border-bottom: 1px solid #ccc; }
    td, th, p, figcaption, h1 { overflow-wrap: anywhere; } td, .text { white-space: pre-wrap; unicode-bidi: plaintext; }
    code { font-size: .85em; } .origin { border: 2px solid; padding: .5em .8em; }
    .operation { border-left: 4px solid #999; padding-left: 1em; margin: 1em 0; }
    figure { display: inline-block; vertical-align: top; width: 46%; margin: .5em 2% .5em 0; }
    img { max-width: 100%; max-height: 20rem; } figcaption { font-size: .9em; }
    .mark { font-weight: 700; border: 1px solid; padding: 0 .3em; }
    .blank { border-bottom: 1px solid; padding-top: 1.8em; }
    @media print { body { margin: 0; max-width: none; } nav { display: none; } section + section { break-before: page; } a { color: inherit; } }

    """

  let depotName: String
  let origin: Origin

  func page(_ title: String, _ content: HTML, isFirst: Bool = false) -> Bytes {
    let top = isFirst ? "" : Self.toTop
    let back: HTML =
      #"<nav><a href="\#(top)\#(BagName.index)">Evidence from <bdi>\#(depotName)</bdi></a></nav>"#
    let html: HTML = """
      <!DOCTYPE html>
      <html lang="en"><head><meta charset="utf-8">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <meta http-equiv="Content-Security-Policy" content="script-src 'none'; object-src 'none'; base-uri 'none'">
      <title>\(title)</title><link rel="stylesheet" href="\(top)\(Self.styleName)"></head><body>
      \(if: !isFirst, back)<p class="origin">\(notice)</p>
      <main><h1><bdi>\(title)</bdi></h1>
      \(content)</main></body></html>

      """
    return html.bytes
  }

  private var notice: HTML {
    switch origin {
    case .depot:
      "<strong>This page is only the depot's word.</strong> To draw it again from the signed records, run <code>satchel verify</code> with <code>--view</code>."
    case .verifier(hasFingerprint: true):
      "<strong>Drawn by the verifier</strong> from the signed records, which are from the depot whose fingerprint was given."
    case .verifier(hasFingerprint: false):
      "<strong>Whole, but not verified.</strong> No fingerprint was given, and anyone can make such a package."
    }
  }
}

/// One line of a table of facts.
func row(_ label: String, _ text: String) -> HTML {
  "<tr><th><bdi>\(label)</bdi></th><td>\(text)</td></tr>\n"
}

func table(_ headings: [String], _ rows: [[HTML]]) -> HTML {
  let lines = rows.map { cells -> HTML in "<tr>\(cells.map { "<td>\($0)</td>" as HTML })</tr>\n" }
  return
    "<table><thead><tr>\(headings.map { "<th>\($0)</th>" as HTML })</tr></thead>\n\(lines)</table>\n"
}
