import SatchelApp
import SatchelCore
import SatchelDevice
import SatchelPlatform
import SatchelProcess

/// Setting phones up, and seeing what they have sent.
extension FieldScreen {
  func phones() throws -> Response {
    let address = app.phonesURL
    let notice = Parts.notice(
      tr("Phones cannot send by Wi-Fi just now."),
      tr(
        "Put this laptop and the phones on one network, and press the button. It lasts until Satchel is closed."
      ), kind: "warn")
    let networks = try ownNetworks().map { (value: $0, title: $0) }
    let start: HTML = """
      <form method="post" action="\(link("phones", ["do": "serve"]))" class="row">\
      \(if: networks.count > 1, Parts.select(tr("This laptop's address on that network"), name: "host", options: networks))\
      <button class="primary">\(tr("Let phones send by Wi-Fi"))</button></form>
      """
    let state: HTML =
      try address.map {
        "<p>\(tr("Phones on this Wi-Fi can send to \($0)."))</p>\(Parts.warnings(try device.phones.warnings(onServingAt: $0)))"
      } ?? "\(notice)\(start)"
    let adding: HTML = """
      <form method="post" action="\(link("phones", ["do": "add"]))" class="row">\
      \(Parts.input(tr("Whose phone?"), name: "name", isRequired: true))<button class="primary">\(tr("Add a phone"))</button></form>
      """
    let hasSetup = try address != nil || device.phones.all().contains { !$0.isRevoked }
    return try show(
      tr("Phones"), state, unfinished(), hasSetup ? "<h2>\(tr("Set up"))</h2>" : "", phoneCards(),
      // A code is of use only if it leads to where phones are served.
      address == nil ? "" : adding, CablePanel(app: app).html,
      "<h2>\(tr("Sent"))</h2>",
      sent())
  }

  func changePhones() throws -> Response {
    switch request["do"] {
    case "add":
      return try code(of: device.setUpPhone(of: request.require("name")))
    case "serve": try servePhones()
    case "revoke": _ = try device.phones.revoke(request.require("name"))
    default: _ = try device.submissions.sendOn(request.require("id"))
    }
    return Response(redirect: "phones")
  }

  /// This laptop's addresses. The one that the phones already know comes first.
  private func ownNetworks() throws -> [String] {
    let known = try device.phones.address() ?? ""
    let isKnown = { (host: String) in known.contains("//\(host):") }
    let own = Endpoint.ownAddresses
    // Phones know the loopback address if they come through a cable or a proxy.
    let loopback = "127.0.0.1"
    let all = own + (own.isEmpty || isKnown(loopback) ? [loopback] : [])
    return all.filter(isKnown) + all.filter { !isKnown($0) }
  }

  /// On one network alone, and at the port that the phones already know.
  private func servePhones() throws {
    let networks = try ownNetworks()
    let host = networks.first { $0 == request["host"] } ?? networks[0]
    let addresses = [try device.phones.address(), PhoneSetup.usualEndpoint]
    let ports = addresses.compactMap { $0?.split(separator: ":").last }
    try ports.compactMap { Endpoint("\(host):\($0)") }.first.map(app.servePhones)
    _ = try app.phonesURL.map(device.phones.noteServing)
  }

  private func code(of setup: PhoneSetup) throws -> Response {
    try show(
      tr("The code for \(setup.phone.name)"),
      """
      <p>\(tr("In ODK Collect, add a project and scan this. It is shown only once."))</p>
      \(try Parts.qrCode(of: setup.code))
      <p>\(tr("Or type this as the server's address:"))<br><code>\(setup.serverURL)</code></p>
      <a class="button" href="phones">\(tr("Done"))</a>
      """)
  }

  private func phoneCards() throws -> HTML {
    let cards = try device.phones.all().filter { !$0.isRevoked }.map { phone -> HTML in
      let revoke = Parts.button(
        tr("Revoke"), posting: link("phones", ["do": "revoke", "name": phone.name]),
        confirming: tr("Stop the phone of \(phone.name) from sending? What it has sent stays."))
      let last =
        phone.lastHeard.map { tr("Last sent \($0.readable)") } ?? tr("Has sent nothing yet")
      return "<li><div><h2><bdi>\(phone.name)</bdi></h2><p>\(last)</p></div>\(revoke)</li>"
    }
    return #"<ul class="cards">\#(cards)</ul>"#
  }

  private func unfinished() throws -> HTML {
    let catalog = try device.forms.catalog()
    let cards = try device.submissions.unfinished().prefix(Parts.pageSize).map { record in
      let sendOn = Parts.button(
        tr("Send on"), posting: link("phones", ["do": "finish", "id": record.reportID]),
        confirming: tr("Sign it with the files that have come? Any that come later still join it."))
      return card(for: record, catalog, badge: "", action: sendOn)
    }
    let advice = Parts.notice(
      tr("These did not come whole, and will not be exported yet."),
      Remedy.sendAgainOrSendOn.screenWords, kind: "warn")
    return
      "\(if: !cards.isEmpty, #"<h2>\#(tr("Unfinished"))</h2>\#(advice)<ul class="cards">\#(cards)</ul>"#)"
  }

  private func sent() throws -> HTML {
    let start = try request.number("start") ?? 0
    let records = try device.submissions.newest(skipping: start, limit: Parts.pageSize + 1)
    let catalog = try device.forms.catalog()
    let cards = try records.prefix(Parts.pageSize).filter { !$0.isUnfinished }.map { record in
      guard let report = try device.reports.summary(ifKept: record.reportID) else {
        return card(
          for: record, catalog, badge: Parts.badge(tr("Cleared from this device"), kind: "good"),
          action: "<span></span>")
      }
      return card(
        for: record, catalog, badge: Self.badge(report),
        action:
          #"<a class="button" href="\#(link("report", ["id": report.id]))">\#(tr("Open"))</a>"#)
    }
    guard !records.isEmpty else {
      return #"<p class="empty">\#(tr("Nothing has come from a phone yet."))</p>"#
    }
    return
      #"<ul class="cards">\#(cards)</ul>\#(Parts.pager(request, start: start, hasMore: records.count > Parts.pageSize))"#
  }

  private func card(for record: SubmissionRecord, _ catalog: FormCatalog, badge: HTML, action: HTML)
    -> HTML
  {
    let facts = [
      catalog[record.formHash]?.form.title, record.received.readable,
      record.files.withoutSubmission.count.counted("file"),
      record.submission.phone == nil ? tr("by cable") : nil,
    ]
    return """
      <li><div><h2><bdi>\(record.person)</bdi></h2><p dir="auto">\(facts.compactMap { $0 }.joined(separator: " · "))</p>\
      \(badge)</div>\(action)</li>
      """
  }
}
