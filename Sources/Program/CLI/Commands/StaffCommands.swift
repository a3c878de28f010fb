import SatchelApp
import SatchelCore

/// Who may use the screens from the local network.
enum StaffCommands {
  static let all = [add, list, revoke, linkToField]

  private static let role = Option(
    "--role viewer|reviewer|manager", "What they may do (default: as before)")
  private static let others = Option(
    "--revoke-others", "First shut out every browser that has joined, and end every link")

  private static let add = Command(
    "depot staff add NAME", "Make a link by which a colleague's browser joins the console",
    options: [role]
  ) { call in
    let role = try call.value(role, expecting: "viewer, reviewer or manager") {
      Colleague.Role(rawValue: $0.lowercased())
    }
    return try outcome(of: staff(call).add(call.arguments[0], as: role), side: "depot", call)
  }

  private static let list = Command("depot staff list", "List the colleagues") { call in
    let all = try staff(call).all()
    return Outcome(.record(["staff": all.map(json(of:))])) { screen in
      screen.table(
        ["NAME", "ROLE", "BROWSERS", "LAST JOINED", ""],
        all.map {
          [
            $0.name, $0.role.rawValue, String($0.browserCount),
            $0.lastJoined.map { "\($0.day)" } ?? "never", $0.isRevoked ? "revoked" : "",
          ]
        })
      screen.summary("\(all.count.counted("colleague")).")
    }
  }

  private static let revoke = Command("depot staff revoke NAME", "Shut a colleague out at once") {
    call in
    let colleague = try staff(call).revoke(call.arguments[0])
    return Outcome(json(of: colleague), summary: "\(colleague.name) is shut out.")
  }

  /// It needs no passphrase, since the browser must still give that.
  private static let linkToField = Command(
    "device link", "Make a link by which a browser joins the field app of a box", options: [others]
  ) { call in
    let staff = Staff(ofStoreIn: try call.storeFolder(), call.environment)
    if call.has(others) {
      for colleague in try staff.all() { _ = try staff.revoke(colleague.name) }
    }
    return try outcome(of: staff.add(Staff.teamLeader, as: .manager), side: "device", call)
  }

  private static func staff(_ call: Invocation) throws -> Staff {
    Staff(ofStoreIn: try call.depot().folder, call.environment)
  }

  private static func json(of colleague: Colleague) -> JSONValue {
    .record([
      "name": colleague.name, "role": colleague.role, "revoked": colleague.isRevoked,
      "browsers": colleague.browserCount, "lastJoined": colleague.lastJoined,
    ])
  }

  private static func outcome(of link: Staff.Link, side: String, _ call: Invocation) throws
    -> Outcome
  {
    let code = try link.url.map(QRCode.init)
    let json = json(of: link.colleague).adding(
      .record(["token": link.token, "joinUrl": link.url, "expires": link.expires]))
    return Outcome(json) { screen in
      screen.summary(
        "This link is for \(link.colleague.name). It works once, within a day, and is not shown again."
      )
      if let code, !call.has(.quiet) { screen.qrCode(code.rows) }
      screen.line(link.url ?? "https://HOST:PORT/join/\(link.token)")
      if link.url == nil {
        screen.summary("Put in the address that `satchel \(side) serve --lan` prints.")
      }
    }
  }
}
