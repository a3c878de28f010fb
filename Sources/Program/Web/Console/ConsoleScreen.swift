import SatchelApp
import SatchelCore
import SatchelDepot
import SatchelPlatform

/// One request to the console, and the frame that its pages share.
struct ConsoleScreen {
  /// The entry of the menu for each page that has none of its own.
  private static let sections = [
    "": "./", "report": "reports", "downloads": "reports", "edit-report": "reports",
    "try-report": "forms", "retire": "forms", "invite": "devices", "token": "devices",
    "sheet": "upkeep", "erase": "reports", "move": "reports", "ship": "head-office",
    "summary": "reports", "correct": "reports", "corrections": "reports", "questions": "forms",
    "week": "./", "staff": "upkeep", "staff-add": "upkeep", "keeper": "upkeep", "list": "lists",
    "list-plan": "lists", "entity": "lists", "entity-erase": "lists", "check": "upkeep",
    "forward": "head-office", "erase-assignment": "plan",
  ]

  let console: Console
  let depot: DepotEngine
  let request: Request

  var visitor: Visitor { console.visitor(of: request) }

  func show(_ title: String, _ body: HTML...) throws -> Response {
    let outcome = visitor.outcome.withLock { $0.take() }
    return Response(
      console.frame.page(
        title, side: "depot", menu: console.menu(for: request),
        current: Self.sections[request.page] ?? request.page,
        strip: try strip(), body: "\(outcome ?? "")\(body)", for: request))
  }

  func strip() throws -> HTML {
    let status = try depot.overview.status()
    let reader = request.colleague.map { " · <bdi>\($0.name)</bdi> (\($0.role.title))" as HTML }
    return """
      <b><bdi>\(depot.name)</bdi></b> · \(status.reports.counted("report")) · <a href="review">\(tr("\(status.toDecide.grouped) to decide"))</a>
      · <a href="devices">\(tr("\(status.quietCount.grouped) quiet"))</a> · <a href="reports?missing=1">\(tr("\(status.missingPhotoCount, "photo") missing"))</a>\(reader ?? "")
      """
  }

  // What its reader may do

  func mayPost(_ page: String) -> Bool { console.allows("POST", page, to: request) }

  /// Nothing, unless the reader may press a button that posts to that page.
  func offer(_ page: String, _ html: @autoclosure () throws -> HTML) rethrows -> HTML {
    mayPost(page) ? try html() : ""
  }

  // Outcomes

  /// Leads on to a page that says what was done, so that reloading does nothing twice.
  func go(to address: String, saying words: String, _ warnings: [Warning] = []) -> Response {
    say(words, warnings)
    return Response(redirect: address)
  }

  func say(_ words: String, _ warnings: [Warning] = []) {
    let notice = Parts.notice("✓ \(words)", kind: "good")
    visitor.outcome.withLock {
      $0 = #"<div role="status">\#(notice)\#(Parts.warnings(warnings))</div>"#
    }
  }

  /// Runs long work behind the page at `address`, which follows it.
  func startJob(
    shownAt address: String, on sticks: [Path] = [], caution: String = Job.stickCaution,
    work: @escaping @Sendable (DepotEngine) throws -> HTML
  ) throws -> Response {
    let subject = Job.Subject(page: String(address.prefix { $0 != "?" }), sticks: sticks)
    try console.job.startOrRefuse(console.environment, subject, caution: caution) { [console] in
      try work(console.depot($0))
    }
    return Response(redirect: address)
  }

  /// The code of the reader's language, for a form that has its words in it.
  var language: String? { Reader.current?.language.code }

  /// The report that the request names.
  func reportID() throws -> ReportID { try depot.reports.id(matching: request.require("id")) }

  // Who did it, and why

  /// A colleague's name is that of their link, and cannot be typed (S3).
  func signature(needingReason: Bool) -> HTML {
    let name = Parts.input(
      tr("Your name"), name: "name", value: visitor.clerk.withLock { $0 }, isRequired: true)
    return """
      <div class="row">\(if: request.colleague == nil, name)
      <label class="field wide">\(tr("Reason"))<textarea name="reason" rows="1" dir="auto" \(if: needingReason, "required")></textarea></label></div>
      """
  }

  func signer() throws -> String {
    if let colleague = request.colleague { return colleague.name }
    let name = try request.require("name")
    visitor.clerk.withLock { $0 = name }
    return name
  }

  // The index

  /// A page waits only so long for the index. Its script then has the rest done.
  func office(indexing: Bool = true) throws -> Office {
    guard request.colleague != nil else {
      return try depot.office(indexingFor: indexing ? .seconds(1) : .zero)
    }
    // Many colleagues share two cores with an import.
    return try depot.office(indexingFor: indexing ? .milliseconds(100) : .zero, unlessOver: 500)
  }

  func indexNotice(_ office: Office) -> HTML {
    let notice: HTML = """
      <div class="notice warn" data-indexing><strong>\(tr("\(office.unindexedCount, "report is", plural: "reports are") still being read, and not counted here."))</strong>
      <progress max="\(office.unindexedCount)" value="0"></progress></div>
      """
    return "\(if: office.unindexedCount > 0, notice)"
  }

  func indexMore() throws -> Response {
    let time = Duration.milliseconds(console.lan.address == nil ? 1000 : 100)
    let left = try console.indexing.take { try depot.office(indexingFor: time).unindexedCount }
    return Response(json: .record(["left": left]))
  }
}
