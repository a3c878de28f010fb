import SatchelCore
import SatchelCrypto
import SatchelDepot
import SatchelDevice
import SatchelPlatform
import SatchelProcess
import SatchelTables

/// Accounts and their devices.
enum DepotPeopleCommands {
  static let all = [invite, token, devices, approve, discard, revoke]

  private static let out = Option("--out FILE", "Where the invite goes; with --csv, a folder")
  private static let role = Option(
    "--role inspector|supervisor", "The account's role (default for a new one: inspector)")
  private static let name = Option("--name NAME", "The person's name")
  private static let table = Option(
    "--csv FILE", "Invite a team from a table with the columns account, name and role")
  private static let cancel = Option(
    "--cancel", "Cancel the account's unused invites, or the one whose ID is given")
  private static let reinstate = Option(
    "--reinstate", "Let a revoked account work again, on a new device")
  private static let revokeToken = Option(
    "--revoke", "Revoke the account's tokens, or the one whose ID is given")
  private static let clear = Option(
    "--clear-flags DEVICE", "Take down a device's flags once you have looked into them")
  private static let account = Option("--account ACCOUNT", "Whose device it is").required

  private static let invite = Command(
    "depot invite [ACCOUNT]", "Write an invite that enrols one device",
    options: [out, role, name, table, .encoding, .worksheet, .yes, cancel, reinstate]
  ) { call in
    guard call.arguments.isEmpty == call.has(table) else {
      throw call.command.misuse("Give either ACCOUNT or --csv FILE.")
    }
    try call.exactlyOne(of: out, cancel)
    let role = try call.value(role, expecting: "inspector or supervisor") {
      Role(rawValue: $0.lowercased())
    }
    if let file = call[table] {
      guard role == nil, !call.has(name), !call.has(reinstate) else {
        throw call.command.misuse("With --csv, names and roles come from the table.")
      }
      return try inviteTeam(in: file, call)
    }
    let depot = try call.depot()
    guard let path = call.path(out) else {
      let cancelled = try depot.invites.cancel(call.arguments[0])
      return Outcome(
        .record(["cancelled": cancelled.map(\.asInvite)]),
        summary:
          "Cancelled \(cancelled.count.counted("invite")). A device that uses one all the same waits for approval."
      )
    }
    let invite = try depot.invites.write(
      Invitee(account: call.arguments[0], name: call[name], role: role), to: path,
      reinstating: call.has(reinstate))
    return Outcome(invite.json, warnings: invite.warnings) { screen in
      screen.summary(
        "Wrote \(invite.path) for \(invite.isNewAccount ? "the new account " : "")\(invite.account.name)."
      )
      screen.line("Code: \(invite.code)")
      screen.summary(
        "Pass the code on by voice or paper, not with the file. It is not shown again.")
    }
  }

  private static func inviteTeam(in file: String, _ call: Invocation) throws -> Outcome {
    let folder = Path(argument: try call.require(out))
    let depot = try call.depot()
    let (invites, team) = try call.withFile(file) { bytes in
      let team = try Table.team(saved: bytes, call.readingOptions())
      _ = try call.confirming { try depot.invites.check(team.rows, askingOnSlips: !$0) }
      return (try depot.invites.write(team.rows, into: folder), team)
    }
    let json = JSONValue.record(["invites": invites, "assumptions": team.assumptions])
    return Outcome(json, warnings: team.warnings + invites.flatMap(\.warnings)) { screen in
      screen.summary("Read as \(team.assumptions.joined(separator: ", ")).")
      screen.table(
        ["ACCOUNT", "ROLE", "CODE", "FILE"],
        invites.map { [$0.account.name, $0.account.role.rawValue, "\($0.code)", "\($0.path)"] })
      screen.summary(
        "Wrote \(invites.count.counted("invite")). Pass each code on by voice or paper. They are not shown again."
      )
    }
  }

  private static let token = Command(
    "depot token ACCOUNT", "Make a token for an app that has no keys",
    options: [name, revokeToken, reinstate]
  ) { call in
    let depot = try call.depot()
    guard !call.has(revokeToken) else {
      let revoked = try depot.tokens.revoke(call.arguments[0])
      return Outcome(
        .record(["revoked": revoked.map(\.asToken)]),
        summary: "Revoked \(revoked.count.counted("token")).")
    }
    let (secret, token, isNew) = try depot.tokens.issue(
      for: Invitee(account: call.arguments[0], name: call[name]), reinstating: call.has(reinstate))
    return Outcome(token.asToken.adding(.record(["token": secret, "newAccount": isNew]))) {
      screen in
      screen.summary(
        "The token \(token.hash.short), for \(isNew ? "the new account " : "")\(token.account):")
      screen.line(secret)
      screen.summary("Whoever has it can work as that account. It is not shown again.")
    }
  }

  private static let devices = Command(
    "depot devices", "List the devices, with flags that say what to do", options: [clear]
  ) { call in
    let depot = try call.depot()
    try call[clear].map(depot.devices.clearFlags)
    let devices = try depot.devices.all()
    let invites = try depot.invites.unused()
    let tokens = try depot.tokens.all()
    return Outcome(
      .record([
        "devices": devices, "openInvites": invites.map(\.asInvite), "tokens": tokens.map(\.asToken),
      ])
    ) { screen in
      let rows = devices.map {
        [
          $0.id.short, $0.account, $0.lastHeard?.readable ?? "never", $0.appVersion ?? "-",
          $0.isLocked.map { $0 ? "locked" : "unlocked" } ?? "-",
          $0.signingKey?.fingerprint ?? "no keys: \($0.keylessName ?? "")",
          $0.isRevoked ? "revoked" : $0.flags.map(\.code).joined(separator: " "),
        ]
      }
      screen.table(
        ["DEVICE", "ACCOUNT", "LAST HEARD", "VERSION", "LOCK", "FINGERPRINT", "FLAGS"], rows)
      advise(on: devices, screen)
      screen.table(
        ["UNUSED INVITE", "ACCOUNT", "WRITTEN"],
        invites.map { [$0.hash.short, $0.account, "\($0.created.day)"] })
      screen.table(
        ["TOKEN", "ACCOUNT", "MADE"],
        tokens.map { [$0.hash.short, $0.account, "\($0.created.day)"] })
      screen.summary(
        "\(devices.count.counted("device")). A device is listed once its first bundle has come in.")
    }
  }

  static func advise(on devices: [DeviceSummary], _ screen: Screen) {
    for device in devices {
      for flag in device.flags {
        screen.line("\(device.account) (\(device.id.short)): \(flag.advice)")
      }
    }
  }

  private static let approve = Command(
    "depot approve FINGERPRINT", "Enrol an unknown device, and import its waiting bundles",
    options: [account, DepotWorkCommands.receipts]
  ) { call in
    let result = try call.depot().approvals.approve(
      call.arguments[0], account: call.require(account),
      receiptsTo: call.path(DepotWorkCommands.receipts))
    return DepotWorkCommands.outcome(
      of: result,
      note: result.nextStep.map { "The device is enrolled. \($0.commandLineWords)" })
  }

  private static let discard = Command(
    "depot discard FINGERPRINT", "Throw an unknown device's waiting bundles away"
  ) { call in
    let count = try call.depot().waitingRoom.discard(call.arguments[0])
    return Outcome(
      .record(["discarded": count]), summary: "Discarded \(count.counted("waiting bundle")).")
  }

  private static let revoke = Command(
    "depot revoke DEVICE|ACCOUNT", "Stop accepting a device's work, or an account's"
  ) { call in
    let revocation = try call.depot().accounts.revoke(call.arguments[0])
    let devices = revocation.devices
    let account = revocation.account
    let advice = revocation.nextStep.map { " \($0.commandLineWords)" }
    let subject =
      account.map { "the account \($0) with \(devices.count.counted("device"))" }
      ?? "the device \(devices[0].short)"
    return Outcome(
      .record(["account": account, "devices": devices]), warnings: [Accounts.backupWarning],
      summary:
        "Revoked \(subject). Work that still arrives is kept, and waits in `satchel depot review`.\(advice ?? "")"
    )
  }
}
