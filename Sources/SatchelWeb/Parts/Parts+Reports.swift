import SatchelCore
import SatchelDepot
import SatchelHTML

extension Parts {
  /// What the form worked out or noted by itself is folded away.
  static func answers(_ payload: JSONValue, in wording: AnswerWording) -> HTML {
    func list(_ lines: [AnswerWording.Line]) -> HTML {
      "<dl>\(lines.map { #"<dt><bdi>\#($0.label)</bdi></dt><dd dir="auto">\#($0.text)</dd>"# as HTML })</dl>"
    }
    let lines = wording.lines(of: payload)
    let (asked, noted) = (lines.filter(\.isAsked), lines.filter { !$0.isAsked })
    return """
      \(asked.isEmpty ? #"<p class="empty">No answers.</p>"# : list(asked))\
      \(if: !noted.isEmpty, "<details><summary>Noted by the form</summary>\(list(noted))</details>")
      """
  }

  static func figure(
    _ photo: Photo, at address: String, isHere: Bool, slot: String?, action: HTML = ""
  ) -> HTML {
    let view: HTML =
      !isHere
      ? badge("Not here", kind: "bad")
      : MediaType.named(photo.mediaType).isViewable
        ? #"<a href="\#(address)"><img src="\#(address + "&small=1")" alt="\#(photo.caption ?? photo.name)" loading="lazy"></a>"#
        : #"<a class="button" href="\#(address)">Save this file</a>"#
    let lines = [slot, photo.caption].compactMap { $0 }.map {
      "<bdi>\($0)</bdi><br>" as HTML
    }
    return
      "<figure>\(view)<figcaption>\(lines)<small><bdi>\(photo.name)</bdi>, \(photo.size.asByteSize)\(photo.isReduced ? ", reduced copy" : "")</small></figcaption>\(action)</figure>"
  }

  /// Both versions side by side against their base (C1).
  ///
  /// - Parameter isChoosing: Whether each field that differs can be taken from either side.
  static func comparison(
    _ comparison: Comparison, in wording: AnswerWording, proposal: String, head: String,
    isChoosing: Bool
  ) -> HTML {
    let rows = comparison.rows.enumerated().map { index, row -> HTML in
      // Of a repeat that differs, only the answers that do are shown.
      let versions = [row.proposal, row.head].map { wording.lines(of: $0 ?? .null, at: row.path) }
      let shared = row.proposal == row.head ? [] : Set(versions[0]).intersection(versions[1])
      func text(_ value: JSONValue?) -> String {
        let text =
          value.map { wording.summary(of: $0, at: row.path, without: shared) } ?? "(no answer)"
        return text.isEmpty && !shared.isEmpty ? "(nothing more)" : text
      }
      // What the form notes by itself is nobody's to choose.
      guard wording.isAsked(at: row.path) else {
        let side = row.isChangedInProposal ? "mine" : "theirs"
        return "\(if: isChoosing, #"<input type="hidden" name="f\#(index)" value="\#(side)">"#)"
      }
      let title = row.field == Comparison.photosField ? "Photos" : wording.label(at: row.path)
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
          #"<label class="choice">\#(if: isChoosing && row.field != Comparison.photosField, radio)<span><small>\#(name)</small><br><b><bdi class="text">\#(text(value))</bdi></b>\#(if: isChanged, "<br><small>changed</small>")</span></label>"#
      }
      return """
        <fieldset class="versus"><legend><bdi>\(title)</bdi> \(if: row.isChangedOnBothSides, badge("Changed on both sides", kind: "bad"))</legend>
        <div class="sides\(if: text(row.proposal).count + text(row.head).count > 30, " long")">\(sides)</div><small>Before: <bdi class="text">\(text(row.base))</bdi></small></fieldset>
        """
    }
    return "\(rows)"
  }

  /// - Parameter rules: Give their words to the versions that are on their form.
  static func history(_ items: [HistoryItem], forms: FormCatalog, rules: ReportRules?) -> HTML {
    let entries = items.reversed().map { item -> HTML in
      let operation = item.operation
      let title =
        item.verdict?.revision.map { "Revision \($0)" }
        ?? (operation.kind == .concede
          ? "Gave up a proposal"
          : item.verdict.map { "Not applied: \(reason($0.code))" } ?? "No verdict yet")
      let wording =
        rules.flatMap {
          $0.form.hash == operation.formHash ? $0.wording(of: operation.content) : nil
        }
        ?? AnswerWording(forms[operation.formHash]?.form, language: rules?.context.screen?.language)
      let decision = item.decision.map {
        "<p>\($0.by) \($0.outcome.rawValue) it at the depot, \($0.time.readable): <bdi>\($0.reason)</bdi></p>"
          as HTML
      }
      return """
        <details><summary>\(title) <small>by <bdi>\(operation.author.by)</bdi>\(operation.isSignedByDepot || operation.submission != nil ? ", signed by \(item.signer)" : ""), \(operation.author.time.readable)</small></summary>
        \(decision ?? "")\(answers(operation.payload, in: wording))</details>
        """
    }
    return entries.isEmpty ? "" : "<h2>History</h2>\(entries)"
  }

  /// A verdict's code in a person's words.
  static func reason(_ code: ErrorCode?) -> String {
    let words: [ErrorCode: String] = [
      .reportConflict: "someone else changed the report too",
      .assignmentChanged: "its assignment was cancelled or moved",
      .baseUnknown: "an earlier version has not reached the depot",
      .accessRevoked: "its device is revoked",
      .schemaUnsupported: "its form has been replaced",
      .reportRejected: "some answers are not valid", .dismissed: "the depot dismissed it",
      .submissionHeld: "it came from a phone, and failed a check",
    ]
    return code.map { words[$0] ?? $0.rawValue } ?? ""
  }
}
