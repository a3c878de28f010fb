import SatchelCore
import SatchelDepot
import SatchelHTML
import SatchelHTTP

/// The first page: what needs a person.
extension ConsoleScreen {
  func overview() throws -> Response {
    let status = try depot.overview.status()
    let office = try office()
    let people = try People(at: depot)
    // Whatever is marked `data-fresh` is drawn again once a job has ended.
    return try show(
      "Overview",
      """
      <div data-fresh="index">\(indexNotice(office))</div><div class="panels">
      <section data-fresh="needs">\(try firstSteps(status, office) ?? needs(status, office, people))</section>
      <section>\(importPanel)</section></div>\(jobPanel)
      <section data-fresh="progress">\(try progress(office, people))</section>
      """)
  }

  /// Nil once anything has come from the field.
  private func firstSteps(_ status: DepotStatus, _ office: Office) throws -> HTML? {
    guard status.devices.isEmpty, status.waiting.isEmpty, status.reports == 0 else { return nil }
    let steps: [(title: String, page: String, detail: String, isDone: Bool)] = [
      (
        "Publish a form", "forms", "An XLSForm, as ODK and Kobo use.",
        try !depot.forms.catalog().entries.isEmpty
      ),
      (
        "Load the plan", "plan", "A table of who visits what. You can do without one.",
        try !office.progress(by: nil).isEmpty
      ),
      (
        "Invite your team", "devices", "Each device enrols from an invite on a stick.",
        !status.openInvites.isEmpty
      ),
      ("Import the first stick", "./", "Plug it in when it comes back, and press Import.", false),
    ]
    let items = steps.map { step -> HTML in
      """
      <li><a href="\(step.page)">\(step.title)</a> \(if: step.isDone, Parts.badge("Done", kind: "good"))<br><small>\(step.detail)</small></li>
      """
    }
    return
      #"<h2>What to do first</h2><ol class="first">\#(items)</ol>\#(Parts.warnings(status.warnings))"#
  }

  private func needs(_ status: DepotStatus, _ office: Office, _ people: People) throws -> HTML {
    func count(_ state: ReviewState, onlyFlagged: Bool = false) throws -> Int {
      var filter = ReportFilter()
      filter.onlyFlagged = onlyFlagged
      return try office.tallies(filter).filter { $0.review == state }.reduce(0) { $0 + $1.count }
    }
    func item(
      _ count: Int, _ one: String, _ many: String, at address: String, _ detail: String = ""
    ) -> HTML {
      let item: HTML = """
        <li><a href="\(address)">\(count.counted(one, plural: many))</a>\(if: !detail.isEmpty, "<br><small><bdi>\(detail)</bdi></small>")</li>
        """
      return "\(if: count > 0, item)"
    }
    let owed = try depot.overview.accountsOwedNews()
    let quiet = status.quietDevices.map(\.account) + status.neverHeard
    let troubled = status.devices.filter { $0.flags.count > ($0.isQuiet ? 1 : 0) }.map(\.account)
    let items = try [
      item(
        status.awaitingDecision, "report waits for a decision", "reports wait for a decision",
        at: "review"),
      item(
        status.waiting.count, "unknown device waits for approval",
        "unknown devices wait for approval", at: "review"),
      item(
        count(.received), "report is not yet reviewed", "reports are not yet reviewed",
        at: "reports?review=received"),
      item(
        count(.received, onlyFlagged: true), "of them is flagged", "of them are flagged",
        at: "reports?review=received&flagged=1"),
      item(
        count(.returned), "report is out for correction", "reports are out for correction",
        at: "reports?review=returned"),
      item(
        status.missingPhotoCount, "photo has not arrived", "photos have not arrived",
        at: "reports?missing=1"),
      item(
        quiet.count, "inspector is quiet", "inspectors are quiet", at: "devices", people.list(quiet)
      ),
      item(
        troubled.count, "device needs a look", "devices need a look", at: "devices",
        people.list(troubled)),
    ].filter { !$0.bytes.isEmpty }
    let news = Parts.notice(
      "There is news that no receipt has carried.",
      "It is for \(people.list(owed)). Plug in the next stick that goes out, and press Only write receipts.",
      kind: "warn")
    let list: HTML =
      items.isEmpty
      ? "<p>✓ No report or device is waiting.</p>" : #"<ul class="needs">\#(items)</ul>"#
    return
      "<h2>What needs a person</h2>\(list)\(if: !owed.isEmpty, news)\(Parts.warnings(status.warnings))"
  }
}
