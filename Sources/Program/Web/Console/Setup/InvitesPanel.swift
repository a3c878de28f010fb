import SatchelApp
import SatchelCore
import SatchelDepot
import SatchelFormat
import SatchelPlatform
import SatchelTables

/// Letting people in: invites for devices, and tokens for apps with no keys.
struct InvitesPanel: ConsolePart {
  let screen: ConsoleScreen

  func invitePanels(_ people: People) throws -> HTML {
    let unused = try depot.invites.unused().map { invite -> [HTML] in
      [
        "<bdi>\(people[invite.account])</bdi>", "\(invite.created.readableDay)",
        Parts.button(tr("Cancel"), posting: link("cancel-invite", ["invite": invite.hash])),
      ]
    }
    let list: HTML =
      "\(if: !unused.isEmpty, "<h2>\(tr("Unused invites"))</h2>\(Parts.table([tr("For"), tr("Written"), ""], unused, whenEmpty: ""))")"
    guard let sticks = console.sticks.choices(allowingSeveral: false) else {
      return
        "<h2>\(tr("Invite people"))</h2><p>\(tr("Invites are written to a stick."))</p>\(Sticks.noneNotice)\(list)"
    }
    let roles =
      [("", tr("As before, or inspector"))]
      + Role.allCases.map { ($0.rawValue, $0.title) }
    let reinstate = Parts.tick(tr("Reinstate the account, if it is revoked"), name: "reinstate")
    return """
      <div class="panels"><section><h2>\(tr("Invite one person"))</h2><form method="post" action="invite">\(sticks)
      <div class="row">\(Parts.input(tr("Account"), name: "account", isRequired: true))\(Parts.input(tr("Person's name"), name: "name"))
      \(Parts.select(tr("Role"), name: "role", options: roles))</div>\(if: people.accounts.contains(where: \.isRevoked), reinstate)
      <div class="buttons"><button class="primary">\(tr("Write the invite"))</button></div></form></section>
      <section><h2>\(tr("Invite a team"))</h2><p>\(Parts.sentence(tr("From a table with the columns %1."), Parts.codes("account", "name", "role")))</p>
      \(Uploader.form(tr("Upload a table of the team"), posting: "team-upload", first: sticks, options: Uploader.tableChoices))</section></div>\(list)
      """
  }

  func invite() throws -> Response {
    let invitee = Invitee(
      account: try request.require("account"), name: request.filled("name"),
      role: try request.value("role", expecting: tr("a role"), Role.init))
    let invite = try depot.invites.write(
      Rows([invitee]), into: console.sticks.chosen(in: request)[0],
      reinstating: request["reinstate"] != nil)[0]
    return try screen.show(
      tr("The invite is on the stick"),
      #"<p>\#(tr("\(invite.path.name) is for \(invite.account.person). Its code is"))</p><p class="code">\#(invite.code)</p>"#,
      Parts.notice(
        tr("Write the code down now: it is not shown again."),
        tr("Pass it on by voice or paper, not with the stick."), kind: "warn"),
      "\(Parts.warnings(invite.warnings))")
  }

  func inviteTeam() throws -> Response {
    let team = try Table.team(saved: request.body.allBytes(), request.readingOptions())
    let stick = try console.sticks.chosen(in: request)[0]
    guard request["apply"] != nil else {
      let warnings = try team.warnings + depot.invites.check(team.rows)
      let rows = team.rows.items.map { _, invitee -> [HTML] in
        [
          "<bdi>\(invitee.account)</bdi>", "<bdi>\(invitee.name ?? "")</bdi>",
          "\(invitee.role?.title ?? "")",
        ]
      }
      return Uploader.preview(
        """
        <p>\(tr("Read as \(team.assumptions.joined(separator: ", "))."))</p>
        \(Parts.table([tr("Account"), tr("Name"), tr("Role")], rows, whenEmpty: ""))\(Parts.warnings(warnings))
        """, applying: tr("Write \(rows.count, "invite")"))
    }
    let invites = try depot.invites.write(team.rows, into: stick)
    let rows = invites.map { invite -> [HTML] in
      [
        "<bdi>\(invite.account.person)</bdi>", "<bdi>\(invite.path.name)</bdi>",
        "<code>\(invite.code)</code>",
      ]
    }
    let caution = Parts.notice(
      tr("The invites are on the stick. Write the codes down now: they are not shown again."),
      tr("Pass each on by voice or paper, not with the stick."), kind: "warn")
    return Uploader.result(
      """
      <div class="paper">\(caution)\(Parts.table([tr("For"), tr("File"), tr("Code")], rows, whenEmpty: ""))</div>
      \(Parts.warnings(invites.flatMap(\.warnings)))<div class="buttons"><button type="button" data-print>\(tr("Print the codes"))</button></div>
      """)
  }

  func cancelInvite() throws -> Response {
    _ = try depot.invites.cancel(request.require("invite"))
    return screen.go(
      to: "devices",
      saying: tr("The invite is cancelled. A device that uses it all the same waits for approval."))
  }

  func tokenPanel(_ people: People) throws -> HTML {
    let rows = try depot.tokens.all().map { token -> [HTML] in
      let revoke = Parts.button(
        tr("Revoke the token"), posting: link("revoke-token", ["token": token.hash]),
        confirming: tr("Revoke this token? The app stops working at once."))
      return [
        "<bdi>\(people[token.account])</bdi>", "\(token.created.readableDay)",
        "<code>\(token.hash.short)</code>", revoke,
      ]
    }
    let options = people.options(includingRevoked: false)
    guard !options.isEmpty || !rows.isEmpty else { return "" }
    return """
      <h2>\(tr("Tokens"))</h2><p>\(tr("With a token, an app of your own can send reports over a network as one of these people."))</p>
      \(if: !rows.isEmpty, Parts.table([tr("For"), tr("Made"), tr("ID"), ""], rows, whenEmpty: ""))
      <form method="post" action="token" class="row">\(Parts.select(tr("For"), name: "account", options: options))<button>\(tr("Make a token"))</button></form>
      """
  }

  func issueToken() throws -> Response {
    let (secret, token, _) = try depot.tokens.issue(
      for: Invitee(account: request.require("account")))
    return try screen.show(
      tr("The token is made"),
      #"<p>\#(tr("For \(try People(at: depot)[token.account])"))</p><p class="code">\#(secret)</p>"#,
      Parts.notice(
        tr("Copy it now: it is not shown again."), tr("Whoever has it can work as that person."),
        kind: "warn"))
  }

  func revokeToken() throws -> Response {
    _ = try depot.tokens.revoke(request.require("token"))
    return screen.go(to: "devices", saying: tr("The token is revoked."))
  }
}
