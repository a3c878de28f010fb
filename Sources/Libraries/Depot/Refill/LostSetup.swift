import SatchelCore
import SatchelCrypto
import SatchelFormat

/// Takes back from a lost ledger the forms, the plan, the office's part in lists, and who has access (H11).
struct LostSetup {
  private let records: LostRecords
  private let since: SinceRestore
  private let keys: DepotKeys
  private let db: DepotWriteTransaction
  private let ledger: Ledger
  /// The accounts that the office has changed since the restore, each with whether it left it revoked.
  private var officeAccounts: [String: Bool] = [:]

  init(
    records: LostRecords, since: SinceRestore, keys: DepotKeys, _ db: DepotWriteTransaction,
    _ ledger: Ledger
  ) throws {
    self.records = records
    self.since = since
    self.keys = keys
    self.db = db
    self.ledger = ledger
    for (position, entry) in try db.accountEntries(from: since.parting)
    where since.isOfficeChange(position) {
      officeAccounts[try (entry.get("account") as String).folded] = entry["revoked"] == true
    }
  }

  func redo(_ line: LedgerLine) throws -> [Warning] {
    let record = line.records.first.flatMap { records[$0.hash]?.line }
    switch (line.entry, line.kind) {
    case (.enrolment(let device, let account, let key), _):
      try enrol(device, for: account, key: key)
    case (.revocation(let id), _): return try revoke(device: id)
    case (.renames(let form, let renames), _):
      guard try !since.isOfficeChange(db.lastChange(toRenamesOf: form)) else { break }
      try FormPublisher(db, ledger).save(renames, of: form)
    case (.entityList(let list), _): try redo(list)
    case (.entity, _): try record.map(redo(entityRecord:))
    case (_, "form"):
      return try record.map { try redo(form: $0, isRetired: line.isWithdrawn) } ?? []
    case (_, "assignment"):
      try record.map { try redo(assignment: $0, isCancelled: line.isWithdrawn) }
    case (_, "account"): try redo(account: JSONValue(parsing: line.bytes))
    case (_, "token"): try redo(token: JSONValue(parsing: line.bytes), made: line.time)
    case (_, "invite") where line.isWithdrawn:
      let hash: Digest = try JSONValue(parsing: line.bytes).get("tokenHash")
      try db.openInvites().filter { $0.hash == hash }.forEach(
        AccountEditor(db, ledger).cancel(invite:))
    default: break
    }
    return []
  }

  private func redo(form line: Bytes, isRetired: Bool) throws -> [Warning] {
    let lost = try PublishedForm(json: JSONValue(parsing: line))
    let form = lost.form
    let publisher = try FormPublisher(db, ledger)
    let present = publisher.catalog.versions(of: form.id).first { $0.form.version == form.version }
    guard (present?.form.hash).isNil(or: form.hash) else {
      let problem = tr(
        "The form \(form.name) was published again after the restore, with other content. Reports on the lost one wait, or are rejected."
      )
      return [Warning(.schemaUnsupported, problem)]
    }
    guard
      try present?.isRetired != isRetired && !since.isOfficeChange(db.lastChange(toForm: form.hash))
    else { return [] }
    var files: [Digest: Bytes] = [:]
    for file in lost.source?.files ?? [] { files[file.sha256] = try records.formFile(file.sha256) }
    try publisher.save(
      PublishedForm(form: form, isRetired: isRetired, source: present?.source ?? lost.source),
      files: files)
    return []
  }

  private func redo(assignment line: Bytes, isCancelled: Bool) throws {
    var assignment = try Assignment(json: JSONValue(parsing: line))
    guard try !db.isErased(row: assignment.id) else { return }
    try db.keep(assignmentVersion: line)
    let hash = Digest(of: line)
    let isSame =
      try db.assignmentHash(assignment.id) == hash
      && (db.activeAssignment(assignment.id) == nil) == isCancelled
    guard !isSame, try !since.isOfficeChange(db.lastChange(toAssignment: assignment.id)) else {
      return
    }
    assignment.account = try AccountEditor(db, ledger).ensure(Invitee(account: assignment.account))
      .name
    let entry = try ledger.append(.assignment(hash: hash, isCancelled: isCancelled))
    try db.save(assignment, line: line, isCancelled: isCancelled, changed: entry)
  }

  private func redo(_ lost: EntityList) throws {
    var list = try db.entityLists().first { $0.name == lost.name } ?? lost
    list.add(lost.properties)
    if try !since.isOfficeChange(db.lastSharing(ofList: lost.name)) {
      list.isShared = lost.isShared
    }
    try EntityKeeper(db: db).record(list, ledger)
  }

  private func redo(entityRecord line: Bytes) throws {
    let event = try EntityEvent(json: JSONValue(parsing: line))
    if let entity = try db.entity(event.change.id) {
      guard
        try !entity.isErased
          && !db.officeEvents(of: entity).contains(where: { $0.key == event.key })
      else { return }
    }
    try EntityKeeper(db: db).record(event, line: line, ledger)
  }

  /// A revocation holds, whichever side made it. The ledger does not have the person's name.
  private func redo(account entry: JSONValue) throws {
    let editor = try AccountEditor(db, ledger)
    let present = try editor.ensure(Invitee(account: entry.get("account")))
    let byOffice = officeAccounts[present.name.folded]
    var account = present
    account.isRevoked = entry["revoked"] == true || byOffice == true
    if byOffice == nil { account.role = try entry.get("role") }
    if (account.isRevoked, account.role) != (present.isRevoked, present.role) {
      try editor.save(account)
    }
    guard account.isRevoked, !present.isRevoked else { return }
    for device in try db.devices(of: account.name) {
      try Enroller(db: db, ledger: ledger).revoke(device)
    }
  }

  private func redo(token entry: JSONValue, made: Timestamp) throws {
    let editor = try AccountEditor(db, ledger)
    let hash: Digest = try entry.get("tokenHash")
    if entry["revoked"] == true {
      try db.tokens().filter { $0.hash == hash }.forEach(editor.revoke(token:))
    } else if try !db.knows(token: hash) {
      let account = try editor.ensure(Invitee(account: entry.get("account"))).name
      guard officeAccounts[account.folded] != true else { return }
      try db.insert(AccountToken(hash: hash, account: account, created: made))
      try ledger.append(.token(account: account, tokenHash: hash, isRevoked: false))
    }
  }

  /// An app with no keys is enrolled by its first operation, which has its name.
  private func enrol(_ device: PartyID, for account: String, key: PublicKey) throws {
    guard key.partyID == device, !keys.all.contains(key), try db.device(device) == nil else {
      return
    }
    try Enroller(db: db, ledger: ledger).enrol(key, recipient: nil, for: account)
  }

  private func revoke(device id: PartyID) throws -> [Warning] {
    guard let device = try db.device(id), !device.isRevoked else { return [] }
    try Enroller(db: db, ledger: ledger).revoke(device)
    guard since.isOfficeChange(device.contact.latestImport) else { return [] }
    let problem = tr(
      "The device \(id.short) of \(device.account) is revoked again. It has been heard from since the restore, so look at its reports."
    )
    return [Warning(.accessRevoked, problem)]
  }
}
