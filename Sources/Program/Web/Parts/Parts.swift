import SatchelApp
import SatchelCore
import SatchelDevice

/// Markup that both sides use.
enum Parts {
  static let pageSize = 50

  /// A translated sentence with markup in the places of `%1` to `%9`.
  static func sentence(_ pattern: String, _ parts: HTML...) -> HTML {
    "\(pattern.filling(parts) { "\($0)" })"
  }

  /// Names that are typed just so, whatever the language.
  static func codes(_ names: String...) -> HTML {
    "\(names.enumerated().map { "\(if: $0 > 0, ", ")<code>\($1)</code>" as HTML })"
  }

  /// A fault beside its own field.
  static func fault(_ reason: String) -> String {
    tr("This \(reason.hasSuffix(".") ? String(reason.dropLast()) : reason).")
  }

  static func notice(_ title: String, _ text: String = "", kind: String = "") -> HTML {
    #"<div class="notice \#(kind)"><strong>\#(title)</strong>\#(if: !text.isEmpty, "<p>\(text)</p>")</div>"#
  }

  static func warnings(_ warnings: [Warning]) -> [HTML] {
    warnings.map { notice(tr("Note"), $0.forScreens.message, kind: "warn") }
  }

  /// The first words on what was done to a stick. They say "Done" only if nothing needs a person.
  static func stickOutcome(_ headline: String?, _ text: String, warnings: [Warning]) -> HTML {
    let unplug =
      warnings.allowUnplugging
      ? tr("It is safe to unplug.") : tr("Eject the stick before you unplug it.")
    let problem = headline ?? (warnings.tellOfWorkLeft ? tr("Not all of it worked.") : nil)
    return notice(
      "\(problem ?? tr("✓ Done.")) \(unplug)", text, kind: problem == nil ? "good" : "warn")
  }

  static func failure(_ error: SatchelError) -> HTML {
    let error = error.forScreens
    let faults = error.faults.map { "<li>\($0)</li>" as HTML }
    return
      #"<div class="notice bad" role="alert"><strong>\#(error.message)</strong>\#(if: !faults.isEmpty, "<ul>\(faults)</ul>")<p>\#(error.hint)</p></div>"#
  }

  /// What a check of a store has found.
  static func findings(of check: CheckResult) -> HTML {
    guard !check.faults.isEmpty else {
      return notice(tr("✓ Nothing is damaged."), check.sentence, kind: "good")
    }
    let faults = Array(check.faults.prefix(pageSize))
    let count = tr("The check has found \(check.faults.count, "fault").")
    return failure(SatchelError(.storeDamaged, count, hint: check.sentence, faults: faults))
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

  /// For `Request.newPassphrase`.
  static var passphraseFields: HTML {
    "\(input(tr("Passphrase"), name: "passphrase", type: "password"))\(input(tr("The same again"), name: "again", type: "password"))"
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

  static func qrCode(of text: String) throws -> HTML {
    let rows = try QRCode(text).rows
    let squares = rows.enumerated().flatMap { y, row in
      row.indices.filter { row[$0] }.map { "M\($0) \(y)h1v1h-1z" }
    }
    return
      #"<svg class="qr" viewBox="0 0 \#(rows.count) \#(rows.count)" role="img" aria-label="\#(tr("QR code"))"><path d="\#(squares.joined())"/></svg>"#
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

  static func pager(_ request: Request, start: Int, hasMore: Bool, size: Int = pageSize) -> HTML {
    func step(_ title: String, _ start: Int) -> HTML {
      #"<a class="button" href="\#(request.link(changing: ["start": start]))">\#(title)</a>"#
    }
    return
      #"<div class="buttons">\#(if: start > 0, step(tr("Previous"), max(0, start - size)))\#(if: hasMore, step(tr("Next"), start + size))</div>"#
  }
}
