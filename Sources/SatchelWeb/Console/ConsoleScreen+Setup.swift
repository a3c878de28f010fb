import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelDevice
import SatchelHTML
import SatchelHTTP
import SatchelPlatform
import SatchelTables

/// Devices, forms and assignments.
extension ConsoleScreen {
  func waitingDevices() throws -> HTML {
    let rows = try depot.waitingRoom.devices().map { device -> [HTML] in
      let approve = Parts.button(
        "Approve",
        posting: link("approve", ["fingerprint": device.fingerprint, "account": device.account]),
        confirming: "Has \(device.account) read you this very fingerprint from their device?")
      return [
        "<bdi>\(device.account)</bdi>", "<code>\(device.fingerprint)</code>", "\(device.bundles)",
        approve,
      ]
    }
    return rows.isEmpty
      ? ""
      : "<h2>Unknown devices</h2>\(Parts.table(["Claims to be", "Fingerprint", "Bundles", ""], rows, whenEmpty: ""))"
  }

  func devices() throws -> Response {
    let devices = try depot.devices.all().sorted { $0.flags.count > $1.flags.count }.map {
      device -> [HTML] in
      let flags = device.flags.map {
        "<p>\(Parts.badge($0.code.lowercased().replacing("_", with: " "), kind: "bad")) \($0.advice)</p>"
          as HTML
      }
      let revoke = Parts.button(
        "Revoke", posting: link("revoke", ["device": device.id]),
        confirming:
          "Revoke this device of \(device.account)? It cannot be undone. \(device.stepAfterRevoking?.screenWords ?? "")"
          .trimmed
      )
      return [
        "<bdi>\(device.account)</bdi><br><small>\(device.id.short)\(device.keylessName.map { ", the app \($0)" } ?? "")</small>",
        "\(device.lastHeard?.day.description ?? "Never")",
        device.isRevoked
          ? Parts.badge("Revoked", kind: "")
          : flags.isEmpty ? Parts.badge("Fine", kind: "good") : "\(flags)",
        device.isRevoked ? "" : revoke,
      ]
    }
    let invites = try depot.invites.unused().map { invite -> [HTML] in
      [
        "<bdi>\(invite.account)</bdi>", "\(invite.created.day)",
        Parts.button("Cancel", posting: link("cancel-invite", ["invite": invite.hash])),
      ]
    }
    let fields: HTML = """
      <div class="row">\(Parts.input("Account", name: "account", isRequired: true))\(Parts.input("Person's name", name: "name"))
      \(Parts.select("Role", name: "role", options: [("", "As before, or inspector")] + Role.allCases.map { ($0.rawValue, $0.rawValue) }))</div><button class="primary">Write the invite</button>
      """
    return try show(
      "Devices",
      Parts.table(
        ["Account", "Last heard", "State", ""], devices,
        whenEmpty: "No device has been heard from yet."), waitingDevices(),
      "<h2>Unused invites</h2>",
      Parts.table(["Account", "Written", ""], invites, whenEmpty: "None."),
      "<h2>Invite someone</h2>",
      console.sticks.chooser(allowingSeveral: false, posting: "invite", buttons: fields))
  }

  func invite() throws -> Response {
    let invitee = Invitee(
      account: try request.require("account"), name: request.filled("name"),
      role: try request.value("role", expecting: "a role", Role.init))
    let invite = try depot.invites.write(
      Rows([invitee]), into: console.sticks.chosen(in: request)[0])[0]
    return try show(
      "The invite is on the stick",
      #"<p><bdi>\#(invite.path.name)</bdi> is for <bdi>\#(invite.account.name)</bdi>. Its code is</p><p class="code">\#(invite.code)</p>"#,
      Parts.notice(
        "Write the code down now: it is not shown again.",
        "Pass it on by voice or paper, not with the stick.", kind: "warn"),
      "\(Parts.warnings(invite.warnings))")
  }

  func changeAccess() throws -> Response {
    switch request.page {
    case "revoke": _ = try depot.accounts.revoke(request.require("device"))
    case "cancel-invite": _ = try depot.invites.cancel(request.require("invite"))
    default:
      let result = try depot.approvals.approve(
        request.require("fingerprint"), account: request.require("account"))
      let problem = Self.problem(with: result)
      let refusals = result.files.compactMap(\.problem).map(Warning.init)
      return try show(
        "The device is enrolled",
        Parts.notice(
          problem ?? "✓ Done.",
          "\(result.tally.phrase) \(result.nextStep?.screenWords ?? "")",
          kind: problem == nil ? "good" : "warn"),
        "\(Parts.warnings(refusals + result.warnings))")
    }
    return Response(redirect: "devices")
  }

  func work() throws -> Response {
    func uploader(_ kind: String, _ title: String, options: HTML) -> HTML {
      #"<form data-upload action="\#(link("upload", ["kind": kind]))"><div class="row">\#(options)<label class="button">\#(title)<input type="file"></label></div><div class="preview" role="status"></div></form>"#
    }
    let forms = try depot.forms.catalog().entries.map { entry -> [HTML] in
      [
        "<bdi>\(entry.form.title)</bdi>", "<bdi>\(entry.form.id)</bdi>", "\(entry.form.version)",
        entry.isRetired ? "Retired" : "In use",
      ]
    }
    let (assignments, damage) = try depot.assignments.all()
    let page = try Parts.paged(assignments, request)
    let jobs = page.items.map { item -> [HTML] in
      let job = item.assignment
      return [
        "<bdi>\(job.id)</bdi>", "<bdi>\(job.title ?? "")</bdi>", "<bdi>\(job.account)</bdi>",
        "\(job.due?.description ?? "")",
        "\(item.isCancelled ? "Cancelled" : item.isOpen ? "Open" : "Reported")",
      ]
    }
    let skip = Parts.select(
      "What cannot be converted", name: "skip",
      options: [("", "Refuses the form"), ("1", "Is left out")])
    let order = Parts.select(
      "Dates like 03/04/2027", name: "order",
      options: [("", "Tell from the column"), ("dmy", "Day first"), ("mdy", "Month first")])
    return try show(
      "Forms and assignments", "<h2>Forms</h2>",
      Parts.table(["Title", "ID", "Version", "State"], forms, whenEmpty: "No forms yet."),
      uploader("form", "Upload JSON or an XLSForm", options: skip),
      "<h2>Assignments</h2>\(Parts.warnings(damage))",
      uploader("assignments", "Upload a table of assignments", options: order),
      Parts.table(["ID", "Title", "For", "Due", "State"], jobs, whenEmpty: "No assignments yet."),
      page.links)
  }

  /// A preview of the changes, or with `apply` the changes themselves.
  func upload() throws -> Response {
    let isDryRun = request["apply"] == nil
    let summary: HTML
    if request["kind"] == "form" {
      let added = try depot.forms.add(
        saved: request.body.allBytes(), fileName: request.require("name"),
        skippingUnsupported: request.filled("skip") != nil, isDryRun: isDryRun)
      let fields = added.form.root.leaves.map(\.title).joined(separator: ", ")
      summary =
        "\(Parts.notice(added.isNew ? "This publishes \(added.form.name)." : "This version is already published.", "It asks: \(fields)."))\(Parts.warnings(added.warnings))"
    } else {
      let table = try Table.assignments(
        saved: request.body.allBytes(),
        dateOrder: request.value("order", expecting: "an order of dates", DateOrder.init))
      let changes = try depot.assignments.save(table.rows, isDryRun: isDryRun)
      let lists = [
        ("Added", changes.added), ("Changed", changes.changed),
        ("Reassigned", changes.reassigned.map { "\($0.id) from \($0.from) to \($0.to)" }),
        ("No longer cancelled", changes.reopened), ("New accounts", changes.newAccounts),
      ]
      let rows = lists.filter { !$1.isEmpty }.map {
        "<dt>\($0) (\($1.count))</dt><dd>\($1.joined(separator: ", ").abridged(to: 2000))</dd>"
          as HTML
      }
      summary =
        "<p>Read as \(table.assumptions.joined(separator: ", ")). \(changes.unchanged.grouped) unchanged.</p><dl>\(rows)</dl>\(Parts.warnings(table.warnings + changes.warnings))"
    }
    let html: HTML =
      #"\#(summary)<button type="button" class="primary" data-apply>Apply these changes</button>"#
    return Response(json: .record(["html": html.bytes.text]))
  }
}
