import SatchelCore
import SatchelCrypto

/// One report's page: its head as it was signed, and then its history.
struct ReportPage {
  let report: EvidenceReport
  let form: (Digest) -> Form?
  let assignments: [Digest: Assignment]
  let signers: [PartyID: PublicKey]
  /// The names that files would have if the depot had them.
  let absent: Set<String>

  /// Its head, or with none its newest operation.
  private var shown: ReportOperation? { (report.head ?? report.items.last)?.history.operation }
  private var assignment: Assignment? { shown?.assignmentHash.flatMap { assignments[$0] } }

  var formTitle: String { shown.map { form($0.formHash)?.title ?? $0.formID } ?? "" }
  var title: String { assignment?.title ?? formTitle }
  var state: String { report.head == nil ? "Not accepted" : report.review.title }

  var html: HTML {
    let head = report.head?.history
    guard let operation = shown else { return "" }
    let details = (assignment?.details.members ?? []).map { row($0, $1.string ?? "") }
    let revision =
      head?.verdict?.revision.map { "Revision \($0)" }
      ?? "No revision: the depot has accepted none of its operations"
    return """
      <table>
      \(row("Report", report.id.description))\(row("Account", report.account))\
      \(row("Form", "\(formTitle) (\(operation.formID), version \(operation.schemaVersion))"))\
      \(operation.assignmentID.map { row("Assignment", $0) } ?? "")\(details)\(row("Stands at", revision))\
      \(row("Review", state))\(report.marks.map { row("Revision \($0.review.revision)", $0.review.sentence) })</table>
      \(if: head != nil, "<h2>Answers</h2>")\(report.head?.answerTable ?? "")\(head == nil ? [] : photos(of: operation))
      \(if: !report.uploads.isEmpty, uploads(on: operation))<h2>History</h2>
      \(report.items.map { history($0, isHead: $0.history.operation.id == head?.operation.id) })

      """
  }

  private func uploads(on operation: ReportOperation) -> HTML {
    """
    <h2>Uploaded photos</h2>
    <p><span class="mark">Signed by the depot</span> An app with no keys sent these, and they are part of no revision.</p>
    \(figures(report.uploads.map(\.record.photo), form: form(operation.formHash)))
    """
  }

  private func history(_ item: EvidenceReport.Item, isHead: Bool) -> HTML {
    let operation = item.history.operation
    let verdict = item.history.verdict
    let title =
      verdict?.revision.map { "Revision \($0)\(isHead ? ", shown above" : ", since replaced")" }
      ?? (operation.kind == .concede
        ? "The device gave up its proposal" : "A proposal that was not applied")
    let signer =
      operation.isSignedByDepot
      ? item.history.signer + (operation.keyless == nil ? ", not by a device" : "")
      : "a device of \(operation.author.account), with the key \(signers[operation.author.deviceID]?.fingerprint ?? "")"
        + (operation.submission.map { ", for \($0.sender), which did not sign" } ?? "")
    let outcome = [
      verdict?.status.rawValue, verdict?.code?.rawValue, item.history.isOpen ? "(still open)" : nil,
    ].compactMap { $0 }
    let decision = item.history.decision.map {
      row("Decision", "\($0.by) \($0.outcome.rawValue) it, \($0.time.readable): \($0.reason)")
    }
    return """
      <div class="operation"><h3>\(title)</h3><table>
      \(row("Made by", "\(operation.author.by), \(operation.author.time.readable) by the signer's clock"))\(row("Signed by", signer))\
      \(row("Verdict", "\(outcome.joined(separator: " ")); received \(item.received.readable)"))\(decision ?? "")\(operation.reason.map { row("Reason", $0) } ?? "")\
      <tr><th>Operation</th><td><a href="\(PageFrame.toTop)\(BagName.operation(operation.id, of: report.id))">\(operation.id)</a></td></tr>
      </table>\(changes(in: item))\(isHead || operation.kind == .concede ? "" : "\(item.answerTable)\(photos(of: operation))" as HTML)</div>

      """
  }

  /// What a revision has changed, against the one before it.
  private func changes(in item: EvidenceReport.Item) -> HTML {
    guard let revision = item.history.verdict?.revision,
      let earlier = report.items.first(where: { $0.history.verdict?.revision == revision - 1 })
    else { return "" }
    let (before, after) = (earlier.history.operation, item.history.operation)
    let contents = [before, after].map { ReportContent(payload: $0.payload, photos: $0.photos) }
    let wording = AnswerWording(form(after.formHash))
    let rows = forTheRecord {
      contents[1].changes(from: contents[0]).map { change -> HTML in
        let texts = [change.from, change.to].map { value -> HTML in
          value.map { #"<td class="text">\#(wording.text(of: $0, at: change.path))</td>"# }
            ?? "<td><i>No answer</i></td>"
        }
        return "<tr><th>\(wording.label(at: change.path))</th>\(texts)</tr>\n"
      }
    }
    return rows.isEmpty
      ? "<p>It changed no answer.</p>"
      : "<h4>What it changed</h4><table><tr><th></th><th>Before</th><th>After</th></tr>\n\(rows)</table>"
  }

  static func table(of answers: JSONValue, on form: Form?) -> HTML {
    let outline = form?.outline ?? OutlineItem("", .group)
    return "<table>\n\(forTheRecord { outline.lines(of: answers) }.map(row))</table>"
  }

  private func photos(of operation: ReportOperation) -> [HTML] {
    let originals = operation.photos.filter(\.isSubmission).map(BagName.photo).filter {
      !absent.contains($0)
    }
    return figures(operation.photos.withoutSubmission, form: form(operation.formHash))
      + originals.map {
        #"<p><a href="\#(PageFrame.toTop)\#($0)">The phone's own XML, byte for byte</a></p>"#
      }
  }

  private func figures(_ photos: [Photo], form: Form?) -> [HTML] {
    photos.map { photo in
      let name = BagName.photo(photo)
      let address = PageFrame.toTop + name
      let slot =
        form?.photos.slots.first { $0.name == photo.field }?.title
        ?? photo.field
      let isViewable = MediaType.named(photo.mediaType).isViewable
      let view: HTML =
        absent.contains(name)
        ? #"<p><span class="mark">Missing</span> The report names this file, but the depot does not hold it.</p>"#
        : isViewable
          ? #"<a href="\#(address)"><img src="\#(address)" alt="\#(photo.caption ?? photo.name)"></a>"#
          : #"<p><a href="\#(address)">Open this file (\#(photo.mediaType))</a></p>"#
      let reduced = photo.original.map {
        #"<br><span class="mark">Reduced copy</span> of a file of \#($0.size.asByteSize), which is not here."#
          as HTML
      }
      let words = [slot, photo.caption].compactMap { $0 }.map {
        #"<span class="text">\#($0)</span><br>"# as HTML
      }
      return
        "<figure>\(view)<figcaption>\(words)<bdi>\(photo.name)</bdi>, \(photo.size.asByteSize), <code>\(photo.sha256.short)…</code>\(reduced ?? "")</figcaption></figure>\n"
    }
  }
}
