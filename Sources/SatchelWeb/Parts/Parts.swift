import SatchelCore
import SatchelDevice
import SatchelHTML
import SatchelHTTP

/// Markup that both sides use.
enum Parts {
  static let pageSize = 50

  static func page(
    _ title: String, side: String, menu: [(page: String, title: String)], current: String,
    strip: HTML, body: HTML
  ) -> HTML {
    """
    <!DOCTYPE html>
    <html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
    <title>\(title) · Satchel</title><link rel="stylesheet" href="style.css">\
    \(if: side == "depot", #"<link rel="stylesheet" href="console.css">"#)<script type="module" src="app.js"></script></head>
    <body data-side="\(side)"><header><nav>\(menu.map { #"<a href="\#($0.page)" \#(if: $0.page == current, #"aria-current="page""#)>\#($0.title)</a>"# as HTML })</nav>
    <p id="strip">\(strip)</p></header><main><div id="news" role="status"></div><h1><bdi>\(title)</bdi></h1>\(body)</main></body></html>
    """
  }

  static func notice(_ title: String, _ text: String = "", kind: String = "") -> HTML {
    #"<div class="notice \#(kind)"><strong>\#(title)</strong>\#(if: !text.isEmpty, "<p>\(text)</p>")</div>"#
  }

  static func warnings(_ warnings: [Warning]) -> [HTML] {
    warnings.map { notice("Note", $0.forScreens.message, kind: "warn") }
  }

  /// The first words on what was done to a stick. They say "Done" only if nothing needs a person.
  static func stickOutcome(_ headline: String?, _ text: String, warnings: [Warning]) -> HTML {
    let unplug =
      warnings.allowUnplugging ? "It is safe to unplug." : "Eject the stick before you unplug it."
    let problem = headline ?? (warnings.tellOfWorkLeft ? "Not all of it worked." : nil)
    return notice("\(problem ?? "✓ Done.") \(unplug)", text, kind: problem == nil ? "good" : "warn")
  }

  static func failure(_ error: SatchelError) -> HTML {
    let error = error.forScreens
    let faults = error.faults.map { "<li>\($0)</li>" as HTML }
    return
      #"<div class="notice bad" role="alert"><strong>\#(error.message)</strong>\#(if: !faults.isEmpty, "<ul>\(faults)</ul>")<p>\#(error.hint)</p></div>"#
  }

  /// Each kind has a sign of its own, so that colour never tells a state alone.
  static func badge(_ text: String, kind: String) -> HTML {
    #"<span class="badge \#(kind)"><span aria-hidden="true">\#(["good": "✓", "bad": "!", "warn": "→", "void": "×"][kind] ?? "○")</span> \#(text)</span>"#
  }

  static func button(
    _ title: String, posting address: String, kind: String = "", confirming question: String? = nil
  ) -> HTML {
    #"<form method="post" action="\#(address)" data-confirm="\#(question ?? "")"><button class="\#(kind)">\#(title)</button></form>"#
  }

  static func input(
    _ title: String, name: String, value: String? = nil, type: String = "text",
    isRequired: Bool = false
  ) -> HTML {
    #"<label class="field">\#(title)<input type="\#(type)" name="\#(name)" value="\#(value ?? "")" \#(if: isRequired, "required")></label>"#
  }

  static func select(
    _ title: String, name: String, options: [(value: String, title: String)], chosen: String? = nil
  ) -> HTML {
    let list = options.map {
      #"<option value="\#($0.value)" \#(if: $0.value == chosen, "selected")>\#($0.title)</option>"#
        as HTML
    }
    return #"<label class="field">\#(title)<select name="\#(name)">\#(list)</select></label>"#
  }

  static func tick(_ title: String, name: String, isOn: Bool = false) -> HTML {
    #"<label class="tick"><input type="checkbox" name="\#(name)" value="1" \#(if: isOn, "checked")> \#(title)</label>"#
  }

  static func hidden(_ fields: [(name: String, value: String)]) -> [HTML] {
    fields.map { #"<input type="hidden" name="\#($0.name)" value="\#($0.value)">"# }
  }

  /// One of a row of links to the parts of a list.
  static func tab(_ title: String, count: Int, at address: String, isCurrent: Bool) -> HTML {
    #"<a href="\#(address)" \#(if: isCurrent, #"aria-current="true""#)><bdi>\#(title)</bdi> <b>\#(count.grouped)</b></a>"#
  }

  /// As a form's first button, this stops Enter from pressing one that the person did not choose.
  static let noDefaultButton: HTML = "<button disabled hidden></button>"

  static func table(_ headings: [String], _ rows: [[HTML]], whenEmpty empty: String) -> HTML {
    guard !rows.isEmpty else { return #"<p class="empty">\#(empty)</p>"# }
    let body = rows.map {
      "<tr>\(zip(headings, $0).map { #"<td data-title="\#($0)">\#($1)</td>"# as HTML })</tr>"
        as HTML
    }
    return
      #"<table class="list"><thead><tr>\#(headings.map { "<th>\($0)</th>" as HTML })</tr></thead><tbody>\#(body)</tbody></table>"#
  }

  /// One page of a list that is all at hand, and links to its neighbours.
  static func paged<Item>(_ items: [Item], _ request: Request) throws -> (
    items: ArraySlice<Item>, links: HTML
  ) {
    let start = try request.number("start") ?? 0
    return (
      items.dropFirst(start).prefix(pageSize),
      pager(request, start: start, hasMore: items.count > start + pageSize)
    )
  }

  static func pager(_ request: Request, start: Int, hasMore: Bool) -> HTML {
    func step(_ title: String, _ start: Int) -> HTML {
      #"<a class="button" href="\#(request.link(changing: ["start": start]))">\#(title)</a>"#
    }
    return
      #"<div class="buttons">\#(if: start > 0, step("Previous", max(0, start - pageSize)))\#(if: hasMore, step("Next", start + pageSize))</div>"#
  }
}
