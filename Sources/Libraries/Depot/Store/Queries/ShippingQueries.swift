import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelStorage

extension KnownArchive.State: StoredAsJSON {}

extension DepotReadTransaction {
  /// In the order in which they became known.
  func archives() throws -> [KnownArchive] {
    try reader.all("SELECT keys, state FROM archives ORDER BY rowid") {
      try KnownArchive(keys: $0.get("keys"), state: $0.get("state"))
    }
  }

  func shipment(named name: String, to archive: PartyID) throws -> WrittenShipment? {
    try reader.first(
      "SELECT first, beyond, first_entry, ledger_length, heard FROM shipments WHERE name = ? AND archive = ?",
      name, archive
    ) { row in
      let first: Int = try row.get("first")
      return try WrittenShipment(
        positions: first..<max(first, row.get("beyond")), firstEntry: row.get("first_entry"),
        ledgerLength: row.get("ledger_length"), heard: row.get("heard"))
    }
  }

  /// The line of an operation, kept or displaced. Nil if it is erased.
  func signedLine(of id: OperationID, hash: Digest) throws -> SignedLine? {
    try reader.first(
      """
      SELECT line, signature FROM operations WHERE id = ?1 AND hash = ?2
      UNION ALL SELECT line, signature FROM displaced WHERE hash = ?2
      """, id, hash
    ) { row in
      let line = try StoredLine(row.get("line"), hash: hash)
      return try SignedLine(
        line: line.checked(as: tr("the operation \(id)")), signature: row.get("signature"))
    }
  }

  func hasErasures(since position: Int) throws -> Bool {
    try reader.exists("SELECT 1 FROM erasures WHERE changed >= ?", position)
  }

  func holdsForAnyAccount(_ hash: Digest) throws -> Bool {
    try reader.exists(
      "SELECT 1 FROM holdings WHERE account IN (SELECT name FROM accounts) AND hash = ? AND held",
      hash)
  }
}

extension DepotWriteTransaction {
  func save(_ archive: KnownArchive) throws {
    try writer.run(
      """
      INSERT INTO archives (id, keys, state) VALUES (?1, ?2, ?3)
      ON CONFLICT DO UPDATE SET keys = ?2, state = ?3
      """, archive.keys.id, archive.keys, archive.state)
  }

  func forget(archive: PartyID) throws {
    try writer.run("DELETE FROM shipments WHERE archive = ?", archive)
    try writer.run("DELETE FROM archives WHERE id = ?", archive)
  }

  func record(_ shipment: WrittenShipment, named name: String, to archive: PartyID) throws {
    try writer.run(
      """
      INSERT OR REPLACE INTO shipments (name, archive, first, beyond, first_entry, ledger_length, heard)
      VALUES (?, ?, ?, ?, ?, ?, ?)
      """,
      name, archive, shipment.positions.lowerBound, shipment.positions.upperBound,
      shipment.firstEntry, shipment.ledgerLength, shipment.heard)
  }
}
