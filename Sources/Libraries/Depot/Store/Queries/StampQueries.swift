import SatchelCore
import SatchelStorage

/// RFC 3161 time-stamps on the ledger's checkpoints.
extension DepotReadTransaction {
  /// How many of the earliest stamps, and of the latest, go into a package.
  private static let stampsFromEachEnd = 10

  func length(requestedAs hash: Digest) throws -> Int? {
    try reader.first("SELECT length FROM stamp_requests WHERE hash = ?", hash) {
      try $0.get("length")
    }
  }

  func lastStampTime() throws -> Timestamp? {
    try reader.first("SELECT max(time) AS time FROM stamps") { try $0.optional("time") }
  }

  /// The earliest give the best time, and the latest may be from another authority. With none that
  /// covers the position, it gives the one that covers most.
  func stamps(covering position: Int) throws -> [(number: Int, length: Int, reply: Bytes)] {
    try reader.all(
      """
      SELECT number, length, reply FROM stamps WHERE
        number IN (SELECT number FROM stamps WHERE length > ?1 ORDER BY time LIMIT ?2)
        OR number IN (SELECT number FROM stamps WHERE length > ?1 ORDER BY time DESC LIMIT ?2)
        OR number = (SELECT number FROM stamps ORDER BY length DESC LIMIT 1)
      ORDER BY number
      """, position, Self.stampsFromEachEnd
    ) { try ($0.get("number"), $0.get("length"), $0.get("reply")) }
  }
}

extension DepotWriteTransaction {
  func recordStampRequest(_ hash: Digest, length: Int) throws {
    try writer.run(
      "INSERT OR IGNORE INTO stamp_requests (hash, length) VALUES (?, ?)", hash, length)
  }

  /// Returns false if it was there.
  func insertStamp(_ reply: Bytes, length: Int, time: Timestamp) throws -> Bool {
    try writer.run(
      """
      INSERT INTO stamps (length, time, reply) SELECT ?1, ?2, ?3
      WHERE NOT EXISTS (SELECT 1 FROM stamps WHERE length = ?1 AND reply = ?3)
      """, length, time, reply) > 0
  }
}
