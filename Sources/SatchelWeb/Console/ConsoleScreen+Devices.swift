import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelDevice
import SatchelHTML
import SatchelHTTP
import SatchelPlatform

/// Devices and invites.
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
}
