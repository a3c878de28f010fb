import SatchelCore
import SatchelDepot
import SatchelFormat
import SatchelHTML
import SatchelHTTP
import SatchelPlatform
import SatchelTables

/// Letting people in: invites for devices, and tokens for apps with no keys.
extension ConsoleScreen {
  func invitePanels(_ people: People) throws -> HTML {
    let unused = try depot.invites.unused().map { invite -> [HTML] in
      [
        "<bdi>\(people[invite.account])</bdi>", "\(invite.created.day)",
        Parts.button("Cancel", posting: link("cancel-invite", ["invite": invite.hash])),
      ]
    }
    let list: HTML =
      "\(if: !unused.isEmpty, "<h2>Unused invites</h2>\(Parts.table(["For", "Written", ""], unused, whenEmpty: ""))")"
    guard let sticks = console.sticks.choices(allowingSeveral: false) else {
      return
        "<h2>Invite people</h2><p>Invites are written to a stick.</p>\(Sticks.noneNotice)\(list)"
    }
    let roles =
      [("", "As before, or inspector")]
      + Role.allCases.map { ($0.rawValue, $0.rawValue.capitalised) }
    let reinstate = Parts.tick("Reinstate the account, if it is revoked", name: "reinstate")
    return """
      <div class="panels"><section><h2>Invite one person</h2><form method="post" action="invite">\(sticks)
      <div class="row">\(Parts.input("Account", name: "account", isRequired: true))\(Parts.input("Person's name", name: "name"))
      \(Parts.select("Role", name: "role", options: roles))</div>\(if: people.accounts.contains(where: \.isRevoked), reinstate)
      <div class="buttons"><button class="primary">Write the invite</button></div></form></section>
      <section><h2>Invite a team</h2><p>From a table with the columns <code>account</code>, <code>name</code> and <code>role</code>.</p>
      \(Uploader.form("Upload a table of the team", posting: "team-upload", first: sticks, options: Uploader.encodingChoice))</section></div>\(list)
      """
  }

  func invite() throws -> Response {
    let invitee = Invitee(
      account: try request.require("account"), name: request.filled("name"),
      role: try request.value("role", expecting: "a role", Role.init))
    let invite = try depot.invites.write(
      Rows([invitee]), into: console.sticks.chosen(in: request)[0],
      reinstating: request["reinstate"] != nil)[0]
    return try show(
      "The invite is on the stick",
      #"<p><bdi>\#(invite.path.name)</bdi> is for <bdi>\#(invite.account.person)</bdi>. Its code is</p><p class="code">\#(invite.code)</p>"#,
      Parts.notice(
        "Write the code down now: it is not shown again.",
        "Pass it on by voice or paper, not with the stick.", kind: "warn"),
      "\(Parts.warnings(invite.warnings))")
  }

  func inviteTeam() throws -> Response {
    let team = try Table.team(saved: request.body.allBytes(), encoding: request.filled("encoding"))
    let stick = try console.sticks.chosen(in: request)[0]
    guard request["apply"] != nil else {
      let warnings = try team.warnings + depot.invites.check(team.rows)
      let rows = team.rows.items.map { _, invitee -> [HTML] in
        [
          "<bdi>\(invitee.account)</bdi>", "<bdi>\(invitee.name ?? "")</bdi>",
          "\(invitee.role?.rawValue.capitalised ?? "")",
        ]
      }
      return Uploader.preview(
        """
        <p>Read as \(team.assumptions.joined(separator: ", ")).</p>
        \(Parts.table(["Account", "Name", "Role"], rows, whenEmpty: ""))\(Parts.warnings(warnings))
        """, applying: "Write \(rows.count.counted("invite"))")
    }
    let invites = try depot.invites.write(team.rows, into: stick)
    let rows = invites.map { invite -> [HTML] in
      [
        "<bdi>\(invite.account.person)</bdi>", "<bdi>\(invite.path.name)</bdi>",
        "<code>\(invite.code)</code>",
      ]
    }
    let caution = Parts.notice(
      "The invites are on the stick. Write the codes down now: they are not shown again.",
      "Pass each on by voice or paper, not with the stick.", kind: "warn")
    return Uploader.result(
      """
      <div class="paper">\(caution)\(Parts.table(["For", "File", "Code"], rows, whenEmpty: ""))</div>
      \(Parts.warnings(invites.flatMap(\.warnings)))<div class="buttons"><button type="button" data-print>Print the codes</button></div>
      """)
  }

  func cancelInvite() throws -> Response {
    _ = try depot.invites.cancel(request.require("invite"))
    return go(
      to: "devices",
      saying: "The invite is cancelled. A device that uses it all the same waits for approval.")
  }

  func tokenPanel(_ people: People) throws -> HTML {
    let rows = try depot.tokens.all().map { token -> [HTML] in
      let revoke = Parts.button(
        "Revoke the token", posting: link("revoke-token", ["token": token.hash]),
        confirming: "Revoke this token? The app stops working at once.")
      return [
        "<bdi>\(people[token.account])</bdi>", "\(token.created.day)",
        "<code>\(token.hash.short)</code>", revoke,
      ]
    }
    let options = people.options(includingRevoked: false)
    guard !options.isEmpty || !rows.isEmpty else { return "" }
    return """
      <h2>Tokens</h2><p>With a token, an app of your own can send reports over a network as one of these people.</p>
      \(if: !rows.isEmpty, Parts.table(["For", "Made", "ID", ""], rows, whenEmpty: ""))
      <form method="post" action="token" class="row">\(Parts.select("For", name: "account", options: options))<button>Make a token</button></form>
      """
  }

  func issueToken() throws -> Response {
    let (secret, token, _) = try depot.tokens.issue(
      for: Invitee(account: request.require("account")))
    return try show(
      "The token is made",
      #"<p>For <bdi>\#(try People(at: depot)[token.account])</bdi>:</p><p class="code">\#(secret)</p>"#,
      Parts.notice(
        "Copy it now: it is not shown again.", "Whoever has it can work as that person.",
        kind: "warn"))
  }

  func revokeToken() throws -> Response {
    _ = try depot.tokens.revoke(request.require("token"))
    return go(to: "devices", saying: "The token is revoked.")
  }
}
