import SatchelApp
import SatchelCore
import SatchelDepot

/// People, their devices, and taking their access away.
struct DevicesPage: ConsolePart {
  let screen: ConsoleScreen

  func devices() throws -> Response {
    let people = try People(at: depot)
    let devices = Dictionary(grouping: try depot.devices.all(), by: \.account)
    func needsLook(_ account: Account) -> Bool {
      devices[account.name]?.contains { !$0.flags.isEmpty } ?? false
    }
    let accounts = people.accounts.filter(needsLook) + people.accounts.filter { !needsLook($0) }
    let page = try Parts.paged(accounts, request)
    let rows = page.items.map { account -> [HTML] in
      let revoke = Parts.button(
        tr("Revoke the account"), posting: link("revoke", ["device": account.name]),
        confirming:
          tr(
            "Revoke \(account.person) and all their devices? Work that still arrives will wait for a decision."
          )
      )
      let silence: HTML =
        account.role == .inspector && !account.isRevoked
        ? "\(Parts.badge(tr("Quiet"), kind: "warn")) \(tr("Never heard from."))"
        : "\(tr("None yet."))"
      return [
        "<b><bdi>\(account.person)</bdi></b>\(if: account.person != account.name, " <small><bdi>\(account.name)</bdi></small>")",
        "\(account.role.title)",
        #"<a href="\#(link("reports", ["account": account.name]))">\#(account.reports.grouped)</a>"#,
        devices[account.name].map { "\($0.map { describe($0, of: account) })" } ?? silence,
        account.isRevoked
          ? Parts.badge(tr("Revoked"), kind: "void") : screen.offer("revoke", revoke),
      ]
    }
    let rescue = RescuePanel(screen: screen)
    return try screen.show(
      tr("Devices"), question(), rescue.hasWork ? rescue.html : "",
      Parts.table(
        [tr("Person"), tr("Role"), tr("Reports"), tr("Devices"), ""], rows,
        whenEmpty: tr("Nobody is invited yet.")),
      page.links, waitingDevices(people),
      screen.offer("invite", InvitesPanel(screen: screen).invitePanels(people)),
      screen.offer("token", InvitesPanel(screen: screen).tokenPanel(people)),
      rescue.hasWork ? "" : rescue.html)
  }

  private func describe(_ device: DeviceSummary, of account: Account) -> HTML {
    let name = device.keylessName.map { tr("The app \($0)") } ?? tr("Device \(device.id.short)")
    let heard =
      device.lastHeard.map { tr("last heard \($0.readableDay)") } ?? tr("never heard from")
    guard !device.isRevoked else {
      return
        #"<div class="device"><p>\#(Parts.badge(tr("Revoked"), kind: "void")) \#(name), \#(heard)</p></div>"#
    }
    let flags = device.flags.map {
      "<p>\(Parts.badge($0.title, kind: "bad")) \($0.advice)</p>"
        as HTML
    }
    let deaf: HTML = "<p><small>\(tr("It cannot be told that a report is returned."))</small></p>"
    let standing: HTML =
      device.isLocked == false
      ? Parts.badge(tr("Not locked"), kind: "warn")
      : flags.isEmpty ? Parts.badge(tr("Fine"), kind: "good") : ""
    let canClear = device.flags.contains {
      ["CLONED", "CLOCK_AHEAD", "SECOND_REPORT"].contains($0.code)
    }
    let clear = Parts.button(
      tr("I have looked into it"), posting: link("clear-flags", ["device": device.id]), kind: "link"
    )
    let revoke = Parts.button(
      tr("Revoke"), posting: link("revoke", ["device": device.id]), kind: "link",
      confirming:
        tr(
          "Revoke this device of \(account.person)? It cannot be undone. \(device.stepAfterRevoking?.screenWords ?? "")"
        )
        .trimmed)
    return """
      <div class="device"><p>\(standing) <bdi>\(name)</bdi>, \(heard)</p>\(screen.offer("revoke", revoke))
      \(flags)\(if: device.keylessName != nil, deaf)\(if: canClear, screen.offer("clear-flags", clear))</div>
      """
  }

  func revoke() throws -> Response {
    let revocation = try depot.accounts.revoke(request.require("device"))
    let subject = try revocation.account.map { try People(at: depot)[$0] } ?? tr("The device")
    let step = revocation.nextStep.map {
      [Warning(.accessRevoked, tr("It is an app with no keys."), remedy: $0)]
    }
    return screen.go(
      to: "devices",
      saying: tr("\(subject) is revoked. Work that still arrives is kept, and waits under Decide.")
        .followed(
          by: revocation.openAssignments > 0
            ? tr("Under Plan, move their open assignments to someone else.") : nil),
      (step ?? []) + [Accounts.backupWarning])
  }

  /// After a restore.
  private func question() throws -> HTML {
    guard try depot.questions.open().contains(.revocations), screen.mayPost("confirm-devices")
    else { return "" }
    return """
      \(Parts.notice(RestoreQuestion.revocations.words, kind: "warn"))
      \(Parts.button(tr("All who should be are revoked"), posting: "confirm-devices"))
      """
  }

  func confirmDevices() throws -> Response {
    try depot.questions.close(.revocations)
    return screen.go(to: "devices", saying: tr("The list of devices is confirmed."))
  }

  func clearFlags() throws -> Response {
    try depot.devices.clearFlags(of: request.require("device"))
    return screen.go(
      to: "devices", saying: tr("Its flags are taken down. They come back if it happens again."))
  }

  // Devices that came with no invite

  func waitingDevices(_ people: People) throws -> HTML {
    let rows = try depot.waitingRoom.devices().map { device -> [HTML] in
      let person = people[device.account]
      let approve = Parts.button(
        tr("Approve"),
        posting: link("approve", ["fingerprint": device.fingerprint, "account": device.account]),
        confirming: tr("Has \(person) read you this very fingerprint from their device?"))
      let discard = Parts.button(
        tr("Discard"), posting: link("discard", ["fingerprint": device.fingerprint]),
        confirming: tr("Throw this device's waiting bundles away?"))
      return [
        "<bdi>\(person)</bdi>", "<code>\(device.fingerprint)</code>", "\(device.bundles)",
        screen.offer("approve", #"<div class="buttons">\#(approve)\#(discard)</div>"#),
      ]
    }
    let table = Parts.table(
      [tr("Claims to be"), tr("Fingerprint"), tr("Bundles"), ""], rows, whenEmpty: "")
    return "\(if: !rows.isEmpty, "<h2>\(tr("Unknown devices"))</h2>\(table)")"
  }

  func approveDevice() throws -> Response {
    let result = try depot.approvals.approve(
      request.require("fingerprint"), account: request.require("account"))
    let problem = ImportPanel.problem(with: result)
    let refusals = result.files.compactMap(\.problem).map(Warning.init)
    return try screen.show(
      tr("The device is enrolled"),
      Parts.notice(
        problem ?? tr("✓ Done."), "\(result.tally.phrase) \(result.nextStep?.screenWords ?? "")",
        kind: problem == nil ? "good" : "warn"),
      "\(Parts.warnings(refusals + result.warnings))")
  }

  func discardDevice() throws -> Response {
    let count = try depot.waitingRoom.discard(request.require("fingerprint"))
    return screen.go(to: "review", saying: tr("Discarded \(count, "waiting bundle")."))
  }
}
