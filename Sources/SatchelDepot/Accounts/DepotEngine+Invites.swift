import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelPlatform
import SatchelStorage

/// An invite that has been written.
public struct IssuedInvite: Sendable, JSONRepresentable {
  package let account: Account
  /// Whether its account was made for it.
  public let isNewAccount: Bool
  package let code: InviteCode
  package let path: Path
  /// Each assignment that was left out because it is damaged.
  package var warnings: [Warning] = []

  /// The account's name, as the depot spells it.
  public var accountName: String { account.name }
  /// The code that opens the invite. It is not stored. Pass it on apart from the file.
  public var secretCode: String { code.description }

  package var json: JSONValue {
    .record([
      "account": account.name, "name": account.person, "role": account.role,
      "newAccount": isNewAccount,
      "code": code.description, "path": path,
    ])
  }
}

extension DepotEngine {
  /// Writes an invite that enrols one device, and makes the account if it is new.
  package func invite(_ invitee: Invitee, to path: Path, reinstating: Bool = false) throws
    -> IssuedInvite
  {
    try writeInvites([invitee], in: path.folder, reinstating: reinstating) { _ in path }[0]
  }

  /// Invites a whole team, or nobody.
  package func invite(_ team: Rows<Invitee>, into folder: Path) throws -> [IssuedInvite] {
    var team = team
    var rows: [String: Int] = [:]
    let book = try AccountBook(store)
    for (row, invitee) in team.items {
      do {
        _ = try Self.checkedName(invitee.account, of: "An account")
        if let first = rows.updateValue(row, forKey: invitee.account.folded) {
          throw SatchelError.invalid("\(invitee.account) is also in row \(first).")
        }
        if book[invitee.account]?.isRevoked == true {
          throw SatchelError.invalid("\(invitee.account) is revoked.")
        }
      } catch let error as SatchelError {
        team.fault(row: row, column: "account", error.message)
      }
    }
    try team.refuseIfFaulty()
    try environment.files.makeFolders(folder)
    var names = SafeNames(taken: try environment.files.list(folder).map(\.name))
    return try writeInvites(team.items.map(\.value), in: folder, reinstating: false) {
      folder / names.make(from: $0.name, fileExtension: "invite")
    }
  }

  /// Cancels an account's unused invites, or the one whose ID starts with `typed`.
  package func cancelInvites(_ typed: String) throws -> [AccountToken] {
    try store.change { ledger in
      let invites = try store.openInvites().named(by: typed)
      guard !invites.isEmpty else {
        throw SatchelError(
          .notFound, "There is no unused invite for \(typed).",
          hint:
            "`satchel depot devices` lists them. A device that has enrolled is stopped with `satchel depot revoke`."
        )
      }
      for invite in invites { try store.cancel(invite: invite, ledger) }
      return invites
    }
  }

  package func openInvites() throws -> [AccountToken] { try store.openInvites() }

  /// The files are written before the commit and named after it. So no invite exists that the
  /// depot does not know, and a path that cannot be written changes nothing.
  private func writeInvites(
    _ invitees: [Invitee], in folder: Path, reinstating: Bool, path: (Account) -> Path
  ) throws -> [IssuedInvite] {
    let files = environment.files
    guard files.isFolder(folder) else { throw Medium.missing(folder) }
    return try environment.staging(in: folder) { staging in
      var moves: [(from: Path, to: Path)] = []
      let invites = try store.change { ledger in
        var book = try AccountBook(store)
        return try invitees.map { invitee in
          let account = try book.admit(invitee, reinstating: reinstating, ledger)
          var invite = IssuedInvite(
            account: account, isNewAccount: book.added.contains(account.name),
            code: InviteCode(random: environment.random), path: path(account))
          guard !files.exists(invite.path) else {
            throw SatchelError(
              .alreadyExists, "\(invite.path) already exists. Nothing was changed.",
              hint: "Give --out the name of a new file.")
          }
          let container = try container(for: &invite, ledger)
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

  private func container(for invite: inout IssuedInvite, _ ledger: Ledger) throws -> ContainerWriter
  {
    let account = invite.account
    let token = Hex.encode(environment.random(16))
    let open = AccountToken(
      hash: Digest(of: Bytes(token)), account: account.name, created: ledger.time)
    try store.insert(invite: open)
    try ledger.append(.invite, ["account": account.name, "tokenHash": open.hash])
    let header = InviteHeader(
      depotName: name, depotRecipient: recipient, account: account.name, name: account.person,
      role: account.role,
      token: token, checkpoint: sign(ledger.checkpoint))
    let pages = PageWriter()
    try pages.add(store.settings(), to: .settings)
    var news = NewsWriter(store: store, pages: pages, account: account.name, device: nil)
    for kind in NewsKind.inInvites { try news.add(kind, from: .beginning) }
    invite.warnings = news.warnings
    let manifest = Manifest(
      kind: .invite, depotID: id, sender: signingKey, addressee: account.name, fields: header.json)
    return try ContainerWriter(
      manifest, members: pages.finish(), signedBy: keys.signing, for: invite.code.lock)
  }
}
