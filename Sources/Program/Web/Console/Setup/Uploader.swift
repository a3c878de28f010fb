import SatchelApp
import SatchelCore
import SatchelTables

/// A file is shown as what it would change, and then applied. `previews.js` is the other half.
enum Uploader {
  static var encodingChoice: HTML {
    Parts.select(
      tr("Saved in"), name: "encoding",
      options: [
        ("", "UTF-8"), ("windows-1252", tr("Western European (Windows)")),
        ("utf-16", tr("Unicode text (UTF-16)")), ("windows-1256", tr("Arabic (Windows)")),
        ("windows-1251", tr("Cyrillic (Windows)")),
        ("windows-1250", tr("Central European (Windows)")), ("windows-1253", tr("Greek (Windows)")),
        ("windows-1255", tr("Hebrew (Windows)")),
        ("windows-1254", tr("Turkish (Windows)")), ("windows-1257", tr("Baltic (Windows)")),
        ("windows-1258", tr("Vietnamese (Windows)")),
        ("windows-874", tr("Thai (Windows)")), ("gb18030", tr("Chinese, simplified")),
        ("big5", tr("Chinese, traditional")), ("cp932", tr("Japanese")),
        ("cp949", tr("Korean")), ("macintosh", tr("Western European (Mac)")),
        ("cp850", tr("Western European (DOS)")),
      ])
  }

  static var readingChoices: HTML {
    let order = Parts.select(
      tr("Dates like 03/04/2027"), name: "order",
      options: [
        ("", tr("Tell from the column")), ("dmy", tr("Day first")), ("mdy", tr("Month first")),
      ])
    let mark = Parts.select(
      tr("Numbers like 1.200"), name: "mark",
      options: [
        ("", tr("Tell from the column")), ("point", tr("A point before the fraction")),
        ("comma", tr("A comma before the fraction")),
      ])
    return "\(order)\(mark)"
  }

  static var tableChoices: HTML { "\(encodingChoice)\(Parts.input(tr("Sheet"), name: "sheet"))" }

  /// - Parameter options: What is seldom needed, and so folded away.
  static func form(
    _ title: String, posting page: String, first: HTML = "", beside: HTML = "", options: HTML? = nil
  ) -> HTML {
    let more = options.map {
      #"<details><summary>\#(tr("Options"))</summary><div class="row">\#($0)</div></details>"#
        as HTML
    }
    return """
      <form data-upload action="\(page)">\(first)<div class="row"><label class="button primary">\(title)<input type="file"></label>\(beside)</div>
      \(more ?? "")<div class="preview" role="status"></div></form>
      """
  }

  static func preview(_ summary: HTML, applying title: String = tr("Apply these changes"))
    -> Response
  {
    result(#"\#(summary)<button type="button" class="primary" data-apply>\#(title)</button>"#)
  }

  /// With nothing to show, the page is loaded again.
  static func result(_ html: HTML = "") -> Response {
    Response(json: .record(["html": html.bytes.text]))
  }
}

extension Request {
  func readingOptions() throws -> ReadingOptions {
    var options = ReadingOptions(encoding: filled("encoding"))
    options.dateOrder = try value("order", expecting: tr("an order of dates"), DateOrder.init)
    options.decimalMark = filled("mark").flatMap(DecimalMark.init)
    options.sheet = filled("sheet")
    options.readsHiddenColumns = filled("hidden") != nil
    return options
  }
}
