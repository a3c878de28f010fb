import SatchelApp
import SatchelCore
import SatchelDepot

/// What waits for a person's decision (C3, C6).
struct DecisionsPage: ConsolePart {
  let screen: ConsoleScreen

  func review() throws -> Response {
    let (proposals, damage) = try depot.decisions.waiting()
    let people = try People(at: depot)
    let forms = try depot.forms.catalog()
    let page = try Parts.paged(proposals, request)
    let rows = try page.items.map { proposal -> [HTML] in
      let operation = proposal.operation
      let title = try operation.assignmentID.map { try depot.assignments.title(of: $0) }
      return [
        "<bdi>\(title ?? forms.title(of: operation.formID))</bdi>",
        "<bdi>\(people[proposal.account])</bdi>",
        "\(Parts.reason(proposal.code).capitalised)", "\(proposal.received.readableDay)",
        #"<a class="button" href="\#(link("report", ["id": proposal.reportID]))">\#(tr("Compare"))</a>"#,
      ]
    }
    return try screen.show(
      tr("Decide"),
      "\(Parts.warnings(damage))\(try screen.offer("accept", "\(groups(of: proposals, people))"))",
      Parts.table(
        [tr("Report"), tr("From"), tr("Why"), tr("Since"), ""], rows,
        whenEmpty: tr("No report waits for a decision.")),
      page.links, DisputesPanel(screen: screen).panel(),
      DoubtedErasuresPanel(screen: screen).panel(),
      DevicesPage(screen: screen).waitingDevices(people))
  }

  /// New reports that wait for the same reason, and from the same person, can be accepted together.
  private func groups(of proposals: [OpenProposal], _ people: People) throws -> [HTML] {
    let fresh = try depot.decisions.firstVersions(among: proposals)
    let groups = Dictionary(grouping: fresh) { "\($0.account) \(Parts.reason($0.code))" }.filter {
      $0.value.count > 1
    }
    return groups.sorted(on: \.key).prefix(Parts.pageSize).map { _, all in
      let group = all.prefix(Limit.reportsInRequest.maximum)
      return """
        <details class="together"><summary>\(tr("\(group.count, "new report") from \(people[all[0].account]), for one reason: \(Parts.reason(all[0].code))"))</summary>
        <form method="post" action="accept">\(Parts.hidden(group.map { ("operation", "\($0.id)") }))\(screen.signature(needingReason: true))
        <div class="buttons"><button class="primary">\(tr("Accept them all"))</button></div></form></details>
        """
    }
  }

  func acceptTogether() throws -> Response {
    let ids = try request.all("operation").map(depot.decisions.operationID)
    let warnings = try depot.decisions.accept(
      ids, by: screen.signer(), reason: request.require("reason"))
    return screen.go(to: "review", saying: tr("Accepted \(ids.count, "report")."), warnings)
  }

  func proposals(of detail: DepotReportDetail, in wording: AnswerWording) -> [HTML] {
    detail.proposals.map { item, comparison in
      let reasons = (detail.reasons[item.id] ?? []).map {
        "<li><bdi>\(wording.sentence(for: $0).reason)</bdi></li>" as HTML
      }
      let why = Parts.reason(item.code)
      let canMerge = detail.report.revision != nil && !item.isConcede
      let merge: HTML =
        #"<button name="outcome" value="merge" class="primary">\#(tr("Keep these choices"))</button>"#
      let mayDecide = screen.mayPost("decide")
      let table = Parts.comparison(
        comparison, in: wording, proposal: tr("The waiting version"), head: tr("Depot"),
        isChoosing: canMerge && mayDecide)
      let form: HTML = """
        \(if: canMerge, "<p>\(tr("Choose for each field, or take one whole version. Both stay in the history."))</p>")
        <form method="post" action="\(link("decide", ["operation": item.id, "head": detail.report.revision ?? 0, "id": detail.report.id]))">\(Parts.noDefaultButton)
        \(table)\(screen.signature(needingReason: true))
        <div class="buttons">\(if: canMerge, merge)<button name="outcome" value="accept" \(if: !canMerge, #"class="primary""#)>\(tr("Accept the waiting version"))</button>\
        <button name="outcome" value="dismiss">\(tr("Dismiss it"))</button></div></form>
        """
      return """
        <section class="proposal"><h2>\(item.isConcede ? tr("A withdrawal by \(item.author): \(why)") : tr("A version by \(item.author): \(why)"))</h2>
        \(if: !reasons.isEmpty, "<ul>\(reasons)</ul>")\(mayDecide ? form : table)</section>
        """
    }
  }

  func decide() throws -> Response {
    let outcome: Decision.Outcome? = try request.choice(
      "outcome", among: ["accept": .accepted, "dismiss": .dismissed, "merge": nil])
    let id = try depot.decisions.operationID(matching: request.require("operation"))
    let (person, reason, head) = try (
      screen.signer(), request.require("reason"), request.shownRevision()
    )
    let next = request["id"].map { link("report", ["id": $0]) } ?? "review"
    guard let outcome else {
      let warnings = try depot.merges.merge(
        id, by: person, reason: reason, shownHead: head, keepsHead: request.keepsHead)
      return screen.go(to: next, saying: tr("The two versions are merged."), warnings)
    }
    let result = try depot.decisions.decide(
      id, outcome, by: person, reason: reason, shownHead: head)
    return screen.go(
      to: next,
      saying: outcome == .accepted
        ? tr("That version is accepted.") : tr("That version is dismissed."), result.warnings)
  }
}
