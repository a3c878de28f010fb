import SatchelCore
import SatchelXForms

/// The markup for an XForm's questions, groups and repeats.
struct PromptControls {
  /// By the names of their questions.
  let problems: [String: [Problem]]
  let searches: [String: String]
  let photos: PhotoControls

  var links: DraftLinks { photos.links }

  func html(of prompt: Prompt) throws -> HTML {
    switch prompt.kind {
    case .group: return try group(prompt)
    case .repeating(let isCounted): return try repeating(prompt, isCounted: isCounted)
    case .note, .entry:
      return
        #"<div \#(opening(prompt))><div class="notice">\#(title(prompt))\#(help(prompt))\#(shownAnswer(prompt))</div>\#(fault(prompt))</div>"#
    case .selectOne, .selectMany, .rank, .acknowledge: return fieldset(prompt, choices(prompt))
    case _ where prompt.isReadOnly: return fieldset(prompt, shownAnswer(prompt))
    case .range(let start, let end, let step): return range(prompt, from: start, to: end, by: step)
    case .point: return fieldset(prompt, point(prompt))
    case .line: return fieldset(prompt, line(prompt))
    case .file(let type): return fieldset(prompt, try photos.question(prompt, accepting: type))
    case .text, .integer, .decimal, .date, .time, .dateTime: return field(prompt, input(prompt))
    }
  }

  private func group(_ prompt: Prompt) throws -> HTML {
    let children = try prompt.children.map(html)
    // Groups in a large form are often there only to carry a condition.
    guard prompt.label.words != nil else {
      return #"<div data-field="\#(prompt.name)">\#(children)</div>"#
    }
    return
      #"<section data-field="\#(prompt.name)"><h2>\#(title(prompt))</h2>\#(help(prompt))\#(children)</section>"#
  }

  private func repeating(_ prompt: Prompt, isCounted: Bool) throws -> HTML {
    let entries = try prompt.children.map { entry -> HTML in
      let number = (entry.place.last.flatMap { Int($0) } ?? 0) + 1
      let remove = Parts.button(
        tr("Remove number \(number)"), posting: links("remove-entry", ["path": entry.place.json]),
        kind: "small",
        confirming: tr("Remove number \(number), with its answers and photos?"))
      return """
        <fieldset class="entry" data-field="\(entry.name)"><legend>\(number). \(title(entry))</legend>\(help(entry))\
        \(try entry.children.map(html))\(if: !isCounted, remove)</fieldset>
        """
    }
    let name = prompt.label.words.map { ": \($0.plainText.abridged(to: 60))" } ?? ""
    let add = Parts.button(
      (entries.isEmpty ? tr("Add one") : tr("Add another")) + name,
      posting: links("add-entry", ["path": prompt.place.json]))
    return
      #"<div data-field="\#(prompt.name)">\#(entries)\#(if: !isCounted, add)\#(fault(prompt))</div>"#
  }

  // What every question has

  func fieldset(_ prompt: Prompt, _ body: HTML) -> HTML {
    "<fieldset \(opening(prompt))><legend>\(title(prompt))</legend>\(help(prompt))\(body)\(fault(prompt))</fieldset>"
  }

  func field(_ prompt: Prompt, _ input: HTML) -> HTML {
    #"<div \#(opening(prompt))><label class="field">\#(title(prompt))\#(help(prompt))\#(input)</label>\#(fault(prompt))</div>"#
  }

  private func opening(_ prompt: Prompt) -> HTML {
    #"class="question" data-field="\#(prompt.name)" data-path="\#(prompt.place.json)""#
  }

  private func title(_ prompt: Prompt) -> HTML {
    let mark: HTML =
      #"&nbsp;<span class="required" role="img" aria-label="\#(tr("required"))">*</span>"#
    return "\(words(prompt.label.words))\(if: prompt.isRequired && !prompt.isReadOnly, mark)"
  }

  private func help(_ prompt: Prompt) -> HTML {
    let guidance = prompt.guidance.map {
      #"<details class="more"><summary>\#(tr("More"))</summary>\#(words($0))</details>"# as HTML
    }
    return "\(media(of: prompt.label))\(hint(prompt.hint))\(guidance ?? "")"
  }

  func hint(_ hint: Markup?) -> HTML { hint.map { "<small>\(words($0))</small>" } ?? "" }

  func words(_ markup: Markup?) -> HTML {
    let runs = (markup?.runs ?? []).map { run -> HTML in
      let text: HTML = run.isItalic ? "<em>\(run.text)</em>" : "\(run.text)"
      return run.isBold ? "<strong>\(text)</strong>" : text
    }
    return #"<bdi class="words">\#(runs)</bdi>"#
  }

  /// One that the form was published without is passed over.
  func media(of label: Prompt.Label) -> HTML {
    func address(_ name: String?) -> String? {
      name.flatMap { photos.mediaNames.contains($0) ? links("media", ["name": $0]) : nil }
    }
    let parts: [HTML?] = [
      address(label.image).map { #"<img class="media" src="\#($0)" alt="" loading="lazy">"# },
      address(label.audio).map {
        #"<audio class="media" controls preload="none" src="\#($0)"></audio>"#
      },
      address(label.video).map {
        #"<video class="media" controls preload="none" src="\#($0)"></video>"#
      },
    ]
    return "\(parts.compactMap { $0 })"
  }

  private func fault(_ prompt: Prompt) -> HTML {
    let sentences = (problems[prompt.name] ?? []).map {
      $0.isInAuthorsWords ? $0.reason : Parts.fault($0.reason)
    }
    return #"<p class="fault" role="alert" dir="auto">\#(sentences.joined(separator: " "))</p>"#
  }

  private func shownAnswer(_ prompt: Prompt) -> HTML {
    prompt.answer == nil && prompt.kind == .note
      ? "" : #"<p class="answer" dir="auto">\#(prompt.answerText)</p>"#
  }
}
