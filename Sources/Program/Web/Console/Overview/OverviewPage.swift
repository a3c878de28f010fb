import SatchelApp
import SatchelCore
import SatchelDepot

/// The first page: what needs a person.
struct OverviewPage: ConsolePart {
  let screen: ConsoleScreen

  func overview() throws -> Response {
    let status = try depot.overview.status()
    let office = try screen.office()
    let people = try People(at: depot)
    // Whatever is marked `data-fresh` is drawn again once a job has ended.
    return try screen.show(
      tr("Overview"),
      """
      <div data-fresh="index">\(screen.indexNotice(office))</div><div class="panels">
      <section data-fresh="needs">\(try firstSteps(status, office) ?? needs(status, office, people))</section>
      \(try screen.offer("", #"<section data-fresh="sticks">\#(ImportPanel(screen: screen).importPanel())</section>"#))</div>\(console.job.panel(on: "./"))
      <section data-fresh="progress">\(try ProgressPanel(screen: screen).progress(office, people))
      \(if: status.reports > 0, #"<p><a class="button" href="week">\#(tr("The week’s report"))</a></p>"#)</section>
      """)
  }

  /// Nil once anything has come from the field.
  private func firstSteps(_ status: DepotStatus, _ office: Office) throws -> HTML? {
    guard status.devices.isEmpty, status.waiting.isEmpty, status.reports == 0,
      screen.mayPost("form-upload")
    else { return nil }
    let steps: [(title: String, page: String, detail: String, isDone: Bool)] = [
      (
        tr("Publish a form"), "forms", tr("An XLSForm, as ODK and Kobo use."),
        try !depot.forms.catalog().entries.isEmpty
      ),
      (
        tr("Load the plan"), "plan", tr("A table of who visits what. You can do without one."),
        try !office.progress(by: nil).isEmpty
      ),
      (
        tr("Invite your team"), "devices", tr("Each device enrols from an invite on a stick."),
        !status.openInvites.isEmpty
      ),
      (
        tr("Import the first stick"), "./", tr("Plug it in when it comes back, and press Import."),
        false
      ),
    ]
    let items = steps.map { step -> HTML in
      """
      <li><a href="\(step.page)">\(step.title)</a> \(if: step.isDone, Parts.badge(tr("Done"), kind: "good"))<br><small>\(step.detail)</small></li>
      """
    }
    return
      #"<h2>\#(tr("What to do first"))</h2><ol class="first">\#(items)</ol>\#(Parts.warnings(status.warnings))"#
  }

  private func needs(_ status: DepotStatus, _ office: Office, _ people: People) throws -> HTML {
    var flagged = ReportFilter()
    flagged.onlyFlagged = true
    let tallies = try (all: office.tallies(ReportFilter()), flagged: office.tallies(flagged))
    func count(_ state: ReviewState, onlyFlagged: Bool = false) -> Int {
      (onlyFlagged ? tallies.flagged : tallies.all).filter { $0.review == state }.reduce(0) {
        $0 + $1.count
      }
    }
    func item(
      _ count: Int, _ words: (Int) -> String, at address: String, _ detail: String = ""
    ) -> HTML {
      let item: HTML = """
        <li><a href="\(address)">\(words(count))</a>\(if: !detail.isEmpty, "<br><small><bdi>\(detail)</bdi></small>")</li>
        """
      return "\(if: count > 0, item)"
    }
    let owed = try depot.overview.accountsOwedNews()
    let quiet = status.quietDevices.map(\.account) + status.neverHeard
    let troubled = status.devices.filter { $0.flags.count > ($0.isQuiet ? 1 : 0) }.map(\.account)
    let items = [
      item(
        status.awaitingDecision,
        { $0.counted("report waits for a decision", plural: "reports wait for a decision") },
        at: "review"),
      item(
        status.waiting.count,
        {
          $0.counted(
            "unknown device waits for approval", plural: "unknown devices wait for approval")
        }, at: "review"),
      item(
        count(.received),
        { $0.counted("report is not yet reviewed", plural: "reports are not yet reviewed") },
        at: "reports?review=received"),
      item(
        count(.received, onlyFlagged: true),
        { $0.counted("of them is flagged", plural: "of them are flagged") },
        at: "reports?review=received&flagged=1"),
      item(
        count(.returned),
        { $0.counted("report is out for correction", plural: "reports are out for correction") },
        at: "reports?review=returned"),
      item(
        status.missingPhotoCount,
        { $0.counted("photo has not arrived", plural: "photos have not arrived") },
        at: "reports?missing=1"),
      item(
        quiet.count, { $0.counted("inspector is quiet", plural: "inspectors are quiet") },
        at: "devices", people.list(quiet)
      ),
      item(
        troubled.count, { $0.counted("device needs a look", plural: "devices need a look") },
        at: "devices",
        people.list(troubled)),
    ].filter { !$0.bytes.isEmpty }
    let news = Parts.notice(
      tr("There is news that no receipt has carried."),
      tr(
        "It is for \(people.list(owed)). Plug in the next stick that goes out, and press Only write receipts."
      ),
      kind: "warn")
    let list: HTML =
      items.isEmpty
      ? "<p>\(tr("✓ No report or device is waiting."))</p>" : #"<ul class="needs">\#(items)</ul>"#
    return
      "<h2>\(tr("What needs a person"))</h2>\(list)\(if: !owed.isEmpty && screen.mayPost(""), news)\(Parts.warnings(status.warnings))"
  }
}
