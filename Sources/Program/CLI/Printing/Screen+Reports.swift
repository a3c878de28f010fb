import SatchelCore
import SatchelDevice
import SatchelPlatform

/// The parts of a report, as both sides show them.
extension Screen {
  func answers(_ payload: JSONValue, of form: Form) {
    heading("Answers")
    let rows = payload.flattened().map { name, value in
      [name, Self.plain(value), form.root.field(at: name)?.schema["title"]?.string ?? ""]
    }
    table(["FIELD", "ANSWER", "QUESTION"], rows, indent: "  ")
    if rows.isEmpty { line("  None yet.") }
  }

  /// - Parameter photos: Each with a note of where it is.
  func photos(_ photos: [(photo: Photo, note: String)]) {
    guard !photos.isEmpty else { return }
    heading("Photos")
    let rows = photos.map { photo, note in
      let remarks = [
        photo.field.map { "for \($0)" }, photo.caption.map { "\"\($0)\"" },
        photo.original.map { "reduced copy of \($0.size.asByteSize)" },
      ]
      return [
        photo.sha256.short, photo.name, photo.size.asByteSize,
        remarks.compactMap { $0 }.joined(separator: ", "), note,
      ]
    }
    table(nil, rows, indent: "  ")
  }

  func changes(_ changes: [AnswerChange]) {
    guard !changes.isEmpty else { return summary("No answer differs.") }
    guard !isQuiet else { return }
    table(
      ["FIELD", "FROM", "TO"],
      changes.map { [$0.field] + [$0.from, $0.to].map { $0.map(Self.plain) ?? "(no answer)" } })
  }

  func comparison(_ comparison: Comparison, title: String, proposal: String, head: String) {
    heading(title)
    let rows = comparison.rows.map { row in
      let note =
        row.isChangedOnBothSides
        ? "! changed on both sides"
        : row.proposal == row.head ? "" : "changed in \(row.isChangedInProposal ? proposal : head)"
      return [row.field] + [row.base, row.proposal, row.head].map { $0.map(Self.plain) ?? "-" } + [
        note
      ]
    }
    table(["FIELD", "BASE", proposal.uppercased(), head.uppercased(), ""], rows, indent: "  ")
  }

  func history(_ items: [HistoryItem]) {
    guard !items.isEmpty else { return }
    heading("History")
    for item in items {
      let operation = item.operation
      let author = item.operation.author
      let what =
        item.verdict?.revision.map { "revision \($0)" }
        ?? (operation.kind == .concede ? "withdrawal" : "version")
      let verdict = item.verdict.map {
        [$0.status.rawValue, $0.code?.rawValue, item.isOpen ? "(open)" : nil].compactMap { $0 }
          .joined(separator: " ")
      }

      line(
        "  \(operation.id.short)  \(what): \(verdict ?? "no verdict yet"). By \(author.by), signed by \(item.signer), \(author.time.readable)."
      )
      for fault in item.verdict?.faults ?? [] { line("            \(fault)") }
      if let reason = item.reason { line("            Reason: \(reason)") }
      if let decision = item.decision {
        line(
          "            \(decision.by) \(decision.outcome.rawValue) it at the depot, \(decision.time.readable): \(decision.reason)"
        )
      }
    }
  }

  func reports(_ reports: [ReportSummary], indent: String = "") {
    let rows = reports.map { report in
      let note =
        report.code?.rawValue ?? report.returned?.reason?.abridged(to: 80) ?? report.trouble ?? ""
      return [
        report.id.short, report.formID, report.assignmentID ?? "-",
        report.revision.map(String.init) ?? "-", report.label, report.filledBy ?? "-",
        report.name?.abridged(to: 60) ?? "-", note,
      ]
    }
    table(
      ["REPORT", "FORM", "ASSIGNMENT", "REVISION", "STATE", "PHONE", "NAME", ""], rows,
      indent: indent)
  }

  static func plain(_ value: JSONValue) -> String { value.string ?? value.description }
}

extension ReportCounts {
  /// Such as `3 pending, 1 confirmed`.
  var phrase: String {
    let names: [(ReportState, String)] = [
      (.draft, "in draft"), (.pending, "pending"), (.synced, "confirmed"),
      (.conflict, "in conflict"), (.rejected, "rejected"),
    ]
    let parts = names.filter { self[$0.0] > 0 }.map { "\(self[$0.0].grouped) \($0.1)" }
    let sentBack = returned == 0 ? "" : " (\(returned.grouped) sent back to be corrected)"
    return parts.isEmpty ? "none" : parts.joined(separator: ", ") + sentBack
  }
}

extension Screen {
  func repaired(_ file: Path) {
    line("repaired: \(file) was damaged, and was mended from its parity. The stick may be failing.")
  }
}
