import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelPlatform
import SatchelStorage

/// Writes the invites by which devices enrol, and cancels them.
package struct Invites {
  let store: DepotStore
  let identity: DepotIdentity
  let scratch: ScratchFolder
  let environment: Environment

  /// Writes an invite that enrols one device, and makes the account if it is new.
  package func write(_ invitee: Invitee, to path: Path, reinstating: Bool = false) throws
    -> IssuedInvite
  {
    try writeInvites([invitee], in: path.folder, reinstating: reinstating) { _ in path }[0]
  }

  /// Fails on a table that `write` would refuse, and otherwise says what that would replace.
  @discardableResult
  package func check(_ team: Rows<Invitee>, askingOnSlips: Bool = false) throws -> [Warning] {
    var team = team
    var rows: [String: Int] = [:]
    let book = try store.read { try AccountBook($0) }
    for (row, invitee) in team.items {
      team.check(row: row, column: "account") {
        _ = try Name.checked(invitee.account, of: tr("An account"))
        let key = book[invitee.account]?.name ?? invitee.account.matchKey
        if let first = rows.updateValue(row, forKey: key) {
          throw SatchelError.invalid(tr("\(invitee.account) is also in row \(first)."))
        }
        if book[invitee.account]?.isRevoked == true {
          throw SatchelError.invalid(tr("\(invitee.account) is revoked."))
        }
      }
      team.check(row: row, column: "name") {
        _ = try invitee.name.map { try Name.checked($0, of: tr("A person")) }
      }
    }
    try team.refuseIfFaulty()
    let slips = try book.slips(among: team.items.map(\.value.account), asking: askingOnSlips)
    return try slips
      + team.items.flatMap { _, invitee in
        try book[invitee.account].map { try $0.warnings(onBecoming: $0.changed(by: invitee)) } ?? []
      }
  }

  /// Invites a whole team, or nobody.
  package func write(_ team: Rows<Invitee>, into folder: Path, reinstating: Bool = false) throws
    -> [IssuedInvite]
  {
    if !reinstating { try check(team) }
    try environment.files.makeFolders(folder)
    var names = SafeNames(taken: try environment.files.list(folder).map(\.name))
    return try writeInvites(team.items.map(\.value), in: folder, reinstating: reinstating) {
      folder / names.make(from: $0.name, fileExtension: "invite")
    }
  }

  /// Cancels an account's unused invites, or the one whose ID starts with `typed`.
  package func cancel(_ typed: String) throws -> [AccountToken] {
    try store.write { db in
      let ledger = try Ledger(db, environment)
      let invites = try db.openInvites().named(by: typed)
      guard !invites.isEmpty else {
        throw SatchelError(
          .notFound, tr("There is no unused invite for \(typed)."),
          remedy: .findInviteOrRevoke
        )
      }
      try invites.forEach(AccountEditor(db, ledger).cancel(invite:))
      return invites
    }
  }

  package func unused() throws -> [AccountToken] { try store.read { try $0.openInvites() } }

  /// The files are written before the commit and named after it. So no invite exists that the
  /// depot does not know, and a path that cannot be written changes nothing.
  private func writeInvites(
    _ invitees: [Invitee], in folder: Path, reinstating: Bool, path: (Account) -> Path
  ) throws -> [IssuedInvite] {
    let files = environment.files
    guard files.isFolder(folder) else { throw Medium.missing(folder) }
    return try environment.staging(in: folder) { staging in
      var moves: [(from: Path, to: Path)] = []
      let invites = try store.write { db in
        let ledger = try Ledger(db, environment)
        let editor = try AccountEditor(db, ledger)
        return try invitees.map { invitee in
          let old = editor.book[invitee.account]
          let account = try editor.admit(invitee, reinstating: reinstating)
          var invite = IssuedInvite(
            account: account, isNewAccount: editor.added.contains(account.name),
            code: InviteCode(random: environment.random), path: path(account))
          guard !files.exists(invite.path) else {
            throw SatchelError(
              .alreadyExists, tr("\(invite.path) already exists. Nothing was changed."),
              remedy: .nameNewOutput)
          }
          let container = try container(for: &invite, db, ledger)
          invite.warnings += old?.warnings(onBecoming: account) ?? []
          let file = try staging.writeAndReadBack(size: container.fileSize) {
            try container.write(random: environment.random, to: $0)
          }
          moves.append((file.path, invite.path))
          return invite
        }
      }
      try files.moveDurably(moves, replacing: false)
      return invites
    }
  }

  private func container(
    for invite: inout IssuedInvite, _ db: DepotWriteTransaction, _ ledger: Ledger
  ) throws -> ContainerWriter {
    let account = invite.account
    let token = Hex.encode(environment.random(16))
    let open = AccountToken(
      hash: Digest(of: Bytes(token)), account: account.name, created: ledger.time)
    try db.insert(invite: open)
    try ledger.append(.invite(account: account.name, tokenHash: open.hash, isCancelled: false))
    let header = InviteHeader(
      depotName: identity.name, depotRecipient: identity.keys.identity.recipient,
      account: account.name, name: account.person,
      role: account.role,
      token: token, checkpoint: identity.sign(ledger.checkpoint))
    let pages = PageWriter(spool: scratch.makeSpool())
    try pages.add(db.settings(), to: .settings)
    let news = NewsWriter(db: db, pages: pages, for: NewsReader(account: account.name))
    for kind in NewsKind.inInvites { try news.add(kind, from: .beginning) }
    invite.warnings = news.warnings
    let manifest = Manifest(
      kind: .invite, from: try identity.publicKeys(db), addressee: account.name,
      fields: header.json)
    return try ContainerWriter(
      manifest, members: pages.finish(), signedBy: identity.keys.signing, for: invite.code.lock)
  }
}
