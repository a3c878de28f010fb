import SatchelCore
import SatchelDepot

extension Parts {
  /// What the form worked out or noted by itself is folded away.
  static func answers(
    _ payload: JSONValue, in wording: AnswerWording,
    drawing draw: (AnswerWording.Line) -> HTML = { "\($0.text)" }
  ) -> HTML {
    func list(_ lines: [AnswerWording.Line]) -> HTML {
      "<dl>\(lines.map { #"<dt><bdi>\#($0.label)</bdi></dt><dd dir="auto">\#(draw($0))</dd>"# as HTML })</dl>"
    }
    let lines = wording.lines(of: payload)
    let (asked, noted) = (lines.filter(\.isAsked), lines.filter { !$0.isAsked })
    return """
      \(asked.isEmpty ? #"<p class="empty">\#(tr("No answers."))</p>"# : list(asked))\
      \(if: !noted.isEmpty, "<details><summary>\(tr("Noted by the form"))</summary>\(list(noted))</details>")
      """
  }

  /// Each answer that an edit changes, those that the form works out too.
  static func changes(_ changes: [AnswerChange], in wording: AnswerWording) -> HTML {
    let rows = changes.map { change -> [HTML] in
      let isPhotos = change.field == Comparison.photosField
      let label = isPhotos ? tr("Photos") : wording.label(at: change.path)
      let note = badge(tr("Noted by the form"), kind: "")
      let texts = [change.from, change.to].map { value -> HTML in
        value.map { #"<bdi class="text">\#(wording.text(of: $0, at: change.path))</bdi>"# }
          ?? "<i>\(tr("No answer"))</i>"
      }
      return ["<bdi>\(label)</bdi> \(if: !isPhotos && !wording.isAsked(at: change.path), note)"]
        + texts
    }
    return """
      <section class="changes"><h2>\(tr("What changes"))</h2>
      \(table([tr("Question"), tr("Now"), tr("After")], rows, whenEmpty: tr("No answer differs.")))</section>
      """
  }

  static func figure(
    _ photo: Photo, at address: String, isHere: Bool, slot: String?, action: HTML = ""
  ) -> HTML {
    let view: HTML =
      !isHere
      ? badge(tr("Not here"), kind: "bad")
      : MediaType.named(photo.mediaType).isViewable
        ? #"<a href="\#(address)"><img src="\#(address + "&small=1")" alt="\#(photo.caption ?? photo.name)" loading="lazy"></a>"#
        : #"<a class="button" href="\#(address)">\#(tr("Save this file"))</a>"#
    let lines = [slot, photo.caption].compactMap { $0 }.map {
      "<bdi>\($0)</bdi><br>" as HTML
    }
    return
      "<figure>\(view)<figcaption>\(lines)<small><bdi>\(photo.name)</bdi>, \(photo.size.asByteSize)\(photo.isReduced ? tr(", reduced copy") : "")</small></figcaption>\(action)</figure>"
  }

  /// Both versions side by side against their base (C1).
  ///
  /// - Parameter isChoosing: Whether each field that differs can be taken from either side.
  static func comparison(
    _ comparison: Comparison, in wording: AnswerWording, proposal: String, head: String,
    isChoosing: Bool
  ) -> HTML {
    let rows = comparison.rows.enumerated().map { index, row -> HTML in
      let words = RowWords(row, in: wording)
      let (title, text) = (words.title, words.text)
      // What the form notes by itself is nobody's to choose.
      guard wording.isAsked(at: row.path) else {
        let side = row.isChangedInProposal ? "mine" : "theirs"
        return "\(if: isChoosing, #"<input type="hidden" name="f\#(index)" value="\#(side)">"#)"
      }

      guard row.proposal != row.head else {
        return
          #"<div class="same"><b><bdi>\#(title)</bdi></b> <span class="text" dir="auto">\#(text(row.head))</span></div>"#
      }
      let sides = [
        ("mine", proposal, row.proposal, row.isChangedInProposal),
        ("theirs", head, row.head, row.isChangedInHead),
      ].map { side, name, value, isChanged -> HTML in
        let radio: HTML =
          #"<input type="radio" name="f\#(index)" value="\#(side)" \#(if: (side == "mine") == row.isChangedInProposal, "checked")>"#
        return
          #"<label class="choice">\#(if: isChoosing && row.field != Comparison.photosField, radio)<span><small>\#(name)</small><br><b><bdi class="text">\#(text(value))</bdi></b>\#(if: isChanged, "<br><small>\(tr("changed"))</small>")</span></label>"#
      }
      return """
        <fieldset class="versus"><legend><bdi>\(title)</bdi> \(if: row.isChangedOnBothSides, badge(tr("Changed on both sides"), kind: "bad"))</legend>
        <div class="sides\(if: text(row.proposal).count + text(row.head).count > 30, " long")">\(sides)</div><small>\(tr("Before:")) <bdi class="text">\(text(row.base))</bdi></small></fieldset>
        """
    }
    return "\(rows)"
  }

  /// A verdict's code in a person's words.
  static func reason(_ code: ErrorCode?) -> String {
    let words: [ErrorCode: String] = [
      .reportConflict: tr("someone else changed the report too"),
      .assignmentChanged: tr("its assignment was cancelled or moved"),
      .baseUnknown: tr("an earlier version has not reached the depot"),
      .accessRevoked: tr("its device is revoked"),
      .schemaUnsupported: tr("its form has been replaced"),
      .reportRejected: tr("some answers are not valid"), .dismissed: tr("the depot dismissed it"),
      .keysReplaced: tr("it is signed with the depot's old keys, which a thief may have"),
      .submissionHeld: tr("it came from a phone, and failed a check"),
    ]
    return code.map { words[$0] ?? $0.rawValue } ?? ""
  }

  /// - Parameter state: Nil if no version of the report is accepted.
  static func badge(_ state: ReviewState?) -> HTML {
    let kinds: [ReviewState: String] = [.approved: "good", .returned: "warn", .void: "void"]
    return state.map { badge($0.title, kind: kinds[$0] ?? "") }
      ?? badge(tr("Not accepted"), kind: "bad")
  }
}
