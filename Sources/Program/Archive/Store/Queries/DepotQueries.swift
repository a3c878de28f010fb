import SatchelCore
import SatchelCrypto
import SatchelFormat

extension ArchiveReadTransaction {
  private static let depotQuery = """
    SELECT number, id, name, fingerprint, trusted, signing_key, last_heard, ledger_length, receipts,
      stray, owes_scrub, keys, offered, vouched_anew, lost_key_changes
    FROM depots
    """

  /// Nil until the database has been claimed.
  func archiveID() throws -> PartyID? {
    try sql.all("SELECT id FROM archive") { try $0.get("id") as PartyID }.first
  }

  /// By name.
  func depots() throws -> [TrustedDepot] {
    try sql.all(Self.depotQuery, as: Self.depot).sorted { $0.name.folded < $1.name.folded }
  }

  func depot(_ id: PartyID) throws -> TrustedDepot? {
    try sql.all("\(Self.depotQuery) WHERE id = ?1", id, as: Self.depot).first
  }

  /// Oldest first, which is how people number them.
  func histories(of depot: TrustedDepot) throws -> [History] {
    try sql.all(
      """
      SELECT number, state, forked_at, length, signed, step, reports, acceptances, allows_refill, dismissed
      FROM histories WHERE depot = ?1 ORDER BY number
      """, depot.number
    ) { row in
      try History(
        number: row.get("number"), depot: depot.number, state: row.get("state"),
        forkedAt: row.get("forked_at"), length: row.get("length"), signed: row.optional("signed"),
        step: row.get("step"), reports: row.get("reports"),
        acceptances: [Decision](json: row.get("acceptances")),
        allowsRefill: row.get("allows_refill"), isDismissed: row.get("dismissed"))
    }
  }

  func currentHistory(of depot: TrustedDepot) throws -> History {
    guard let history = try histories(of: depot).first(where: { $0.state == .current }) else {
      throw SatchelError.storeDamaged("the ledger of \(depot.name) is missing.")
    }
    return history
  }

  private static func depot(_ row: any ArchiveRow) throws -> TrustedDepot {
    let firstKey = try (row.optional("signing_key") as String?).flatMap { PublicKey($0) }
    let keys = try (row.optional("keys") as JSONValue?).map(DepotKeys.init(json:))
    return try TrustedDepot(
      number: row.get("number"), id: row.get("id"), name: row.get("name"),
      fingerprint: row.get("fingerprint"), isTrusted: row.get("trusted"),
      keys: keys ?? firstKey.map { DepotKeys($0) }, offered: row.optional("offered"),
      isVouchedAnew: row.get("vouched_anew"),
      lastHeard: row.optional("last_heard"), ledgerLength: row.get("ledger_length"),
      receipts: row.get("receipts"), stray: row.optional("stray"), owesScrub: row.get("owes_scrub"),
      lostKeyChanges: [KeyChange](json: row.get("lost_key_changes")))
  }
}

extension ArchiveWriteTransaction {
  func claim(for archive: PartyID) throws {
    try sql.run("INSERT INTO archive (id) VALUES (?1) ON CONFLICT DO NOTHING", archive)
  }

  /// Returns its number.
  @discardableResult
  func save(_ depot: TrustedDepot) throws -> Int {
    try sql.count(
      """
      INSERT INTO depots (
        id, name, key, fingerprint, trusted, signing_key, last_heard, ledger_length, receipts, stray,
        owes_scrub, keys, offered, vouched_anew, lost_key_changes)
      VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15)
      ON CONFLICT (id) DO UPDATE SET name = ?2, key = ?3, fingerprint = ?4,
        trusted = ?5, signing_key = ?6,
        last_heard = ?7, ledger_length = ?8, receipts = ?9, stray = ?10, owes_scrub = ?11,
        keys = ?12, offered = ?13, vouched_anew = ?14, lost_key_changes = ?15
      RETURNING number AS count
      """, depot.id, depot.name, depot.name.folded, depot.fingerprint, depot.isTrusted,
      depot.keys?.signingKey.description, depot.lastHeard, depot.ledgerLength, depot.receipts,
      depot.stray, depot.owesScrub, depot.keys?.json, depot.offered, depot.isVouchedAnew,
      depot.lostKeyChanges.json)
  }

  /// Only for one that has never shipped.
  func remove(_ depot: TrustedDepot) throws {
    try sql.run("DELETE FROM histories WHERE depot = ?1", depot.number)
    try sql.run("DELETE FROM depots WHERE number = ?1", depot.number)
  }

  /// Returns it with its number.
  @discardableResult
  func insert(_ history: History) throws -> History {
    var numbered = history
    numbered.number = try sql.count(
      """
      INSERT INTO histories (depot, state, forked_at, length, step, reports, acceptances)
      VALUES (?1, ?2, ?3, ?4, 0, 0, '[]') RETURNING number AS count
      """, history.depot, history.state, history.forkedAt, history.length)
    return numbered
  }

  func update(_ history: History) throws {
    try sql.run(
      """
      UPDATE histories SET state = ?2, length = ?3, signed = ?4, step = ?5, reports = ?6,
        acceptances = ?7, allows_refill = ?8, dismissed = ?9
      WHERE number = ?1
      """, history.number, history.state, history.length, history.signed, history.step,
      history.reports, history.acceptances.json.forAnalysis, history.allowsRefill,
      history.isDismissed)
  }
}
