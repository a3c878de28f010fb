import SatchelApp
import SatchelCore
import SatchelDepot
import SatchelProcess

/// Letting colleagues in from their own browsers (S1).
struct StaffPage: ConsolePart {
  private static let usualPort = 8752

  let screen: ConsoleScreen

  func staff() throws -> Response {
    let rows = try console.lan.staff.all().map { colleague -> [HTML] in
      let renew = Parts.button(
        tr("A new link"), posting: link("staff-add", ["colleague": colleague.name]))
      let revoke = Parts.button(
        tr("Revoke"), posting: link("staff-revoke", ["colleague": colleague.name]),
        confirming: tr("Shut \(colleague.name) out at once?"))
      let state: HTML =
        colleague.isRevoked
        ? Parts.badge(tr("Revoked"), kind: "void")
        : "\(colleague.lastJoined?.readableDay ?? tr("Never"))"
      return [
        "<bdi>\(colleague.name)</bdi>", "\(colleague.role.title)", state,
        #"<div class="buttons">\#(if: console.lan.address != nil, renew)\#(if: !colleague.isRevoked, revoke)</div>"#,
      ]
    }
    return try screen.show(
      tr("Colleagues"),
      Parts.table(
        [tr("Person"), tr("Role"), tr("Last joined"), ""], rows,
        whenEmpty: tr("Nobody is invited yet.")),
      console.lan.address.map(adding) ?? serving)
  }

  func add() throws -> Response {
    let role = try request.value("role", expecting: tr("a role"), Colleague.Role.init)
    let made = try console.lan.staff.add(request.require("colleague"), as: role)
    let url = made.url ?? made.token
    return try screen.show(
      tr("The link for \(made.colleague.name)"),
      """
      <p>\(tr("Open it in their browser, on this network. It works once, until \(made.expires.readable), and is not shown again."))</p>
      <p><code dir="ltr">\(url)</code></p>\(try Parts.qrCode(of: url))\(console.lan.address.map(certificate) ?? "")
      <a class="button" href="staff">\(tr("Done"))</a>
      """)
  }

  func revoke() throws -> Response {
    let colleague = try console.lan.staff.revoke(request.require("colleague"))
    return screen.go(to: "staff", saying: tr("\(colleague.name) is shut out."))
  }

  func serve() throws -> Response {
    try console.lan.serve(console, at: AddressChooser(port: Self.usualPort).chosen(in: request))
    return Response(redirect: "staff")
  }

  private var serving: HTML {
    let form = AddressChooser(port: Self.usualPort).form(
      posting: "staff-serve", button: tr("Let colleagues in"))
    let notice = Parts.notice(
      tr("Colleagues cannot reach the console just now."),
      tr(
        "Put this computer on their network, and press the button. It lasts until Satchel is closed."
      ), kind: "warn")
    return "\(notice)\(form)"
  }

  private func adding(at address: LANListener.Address) -> HTML {
    let roles = Colleague.Role.allCases.map { ($0.rawValue, $0.title) }
    return """
      <h2>\(tr("Add a colleague, or change their role"))</h2>
      <p>\(tr("A viewer reads and downloads. A reviewer also marks, corrects and decides. A manager also imports, publishes, invites and erases."))</p>
      <form method="post" action="staff-add" class="row">\(Parts.input(tr("Person's name"), name: "colleague", isRequired: true))
      \(Parts.select(tr("Role"), name: "role", options: roles))<button class="primary">\(tr("Make their link"))</button></form>
      <p>\(tr("Those who have joined work at \(address.url)"))</p>\(certificate(of: address))
      """
  }

  private func certificate(of address: LANListener.Address) -> HTML {
    """
    <p>\(tr("A browser warns about the certificate at first. Go on only if its SHA-256 fingerprint is this one:"))<br>
    <code dir="ltr">\(address.certificateFingerprint)</code></p>
    """
  }
}
