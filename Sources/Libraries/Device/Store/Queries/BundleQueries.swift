import SatchelCore
import SatchelStorage

extension DeviceReadTransaction {
  /// Never-exported reports first, then the least recently exported, each in creation order (X3).
  func reportsWithWork() throws -> [Int] {
    try reader.all("SELECT number FROM reports WHERE has_work ORDER BY last_export, number") {
      try $0.get("number")
    }
  }

  func bundles() throws -> [StoredBundle] {
    try reader.all("SELECT number, file_hash, size, check_in, answered FROM bundles") {
      try StoredBundle(
        number: $0.get("number"), fileHash: $0.get("file_hash"), size: $0.get("size"),
        isCheckIn: $0.get("check_in"),
        isAnswered: $0.get("answered"))
    }
  }

  func contents(of bundle: StoredBundle) throws -> (operations: [Int], photos: [Digest]) {
    let operations: [Int] = try reader.all(
      "SELECT operation FROM bundle_operations WHERE bundle = ?", bundle.number
    ) {
      try $0.get("operation")
    }
    let photos: [Digest] = try reader.all(
      "SELECT hash FROM bundle_photos WHERE bundle = ?", bundle.number
    ) {
      try $0.get("hash")
    }
    return (operations, photos)
  }
}

extension DeviceWriteTransaction {
  func insertBundle(number: Int, id: Digest, file: WrittenFile, operations: [Int], photos: [Digest])
    throws
  {
    try writer.run(
      """
      INSERT INTO bundles (number, id, file_hash, size, check_in, answered)
      VALUES (?, ?, ?, ?, ?, 0)
      """, number, id, file.sha256, file.size,
      operations.isEmpty && photos.isEmpty)
    for operation in operations {
      try writer.run(
        "INSERT OR IGNORE INTO bundle_operations (bundle, operation) VALUES (?, ?)", number,
        operation)
    }
    for hash in photos {
      try writer.run(
        "INSERT OR IGNORE INTO bundle_photos (bundle, hash) VALUES (?, ?)", number, hash)
    }
  }

  /// - Parameter export: The number of the export's first bundle.
  func markExported(_ report: Int, in bundle: Int, export: Int) throws {
    // A report that is spread over several bundles of one export counts as exported once.
    try writer.run(
      """
      UPDATE operations SET exports = exports + 1 WHERE report = ?1
        AND EXISTS (SELECT 1 FROM bundle_operations WHERE bundle = ?2 AND operation = number)
        AND (exports = 0 OR (SELECT last_export FROM reports WHERE reports.number = ?1) != ?3)
      """, report, bundle, export)
    try writer.run(
      "UPDATE reports SET last_export = ?, sync_failed = 0 WHERE number = ?", export, report)
  }

  func markPhotosExported(in bundle: Int, export: Int) throws {
    try writer.run(
      "UPDATE photos SET last_export = ? WHERE hash IN (SELECT hash FROM bundle_photos WHERE bundle = ?)",
      export, bundle)
  }

  /// They ask for attention until they are answered or go onto a stick.
  func markSyncFailed() throws {
    try writer.run("UPDATE reports SET sync_failed = 1 WHERE state = 'PENDING'")
  }

  /// A bundle is answered when a receipt names it, or when all that it holds has been answered
  /// by way of other bundles. The second kind includes those too damaged for the depot to name.
  func markAnswered(_ ids: [Digest]) throws {
    for id in ids { try writer.run("UPDATE bundles SET answered = 1 WHERE id = ?", id) }
    try writer.execute(
      """
      DELETE FROM bundle_operations WHERE bundle IN (SELECT number FROM bundles WHERE answered)
        OR NOT EXISTS (SELECT 1 FROM operations WHERE number = operation AND status IS NULL);
      DELETE FROM bundle_photos WHERE bundle IN (SELECT number FROM bundles WHERE answered)
        OR NOT EXISTS (SELECT 1 FROM photos WHERE photos.hash = bundle_photos.hash AND NOT held);
      UPDATE bundles SET answered = 1 WHERE NOT answered AND NOT check_in
        AND NOT EXISTS (SELECT 1 FROM bundle_operations WHERE bundle = bundles.number)
        AND NOT EXISTS (SELECT 1 FROM bundle_photos WHERE bundle = bundles.number);
      """)
  }
}
