import SatchelCore
import SatchelHTML
import SatchelHTTP

/// A file is shown as what it would change, and then applied. `previews.js` is the other half.
enum Uploader {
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

  /// - Parameter options: What is seldom needed, and so folded away.
  static func form(
    _ title: String, posting page: String, first: HTML = "", beside: HTML = "", options: HTML
  ) -> HTML {
    """
    <form data-upload action="\(page)">\(first)<div class="row"><label class="button primary">\(title)<input type="file"></label>\(beside)</div>
    <details><summary>Options</summary><div class="row">\(options)</div></details><div class="preview" role="status"></div></form>
    """
  }

  static func preview(_ summary: HTML, applying title: String = "Apply these changes") -> Response {
    result(#"\#(summary)<button type="button" class="primary" data-apply>\#(title)</button>"#)
  }

  /// With nothing to show, the page is loaded again.
  static func result(_ html: HTML = "") -> Response {
    Response(json: .record(["html": html.bytes.text]))
  }
}
