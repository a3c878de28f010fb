import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelStorage

extension DeviceReadTransaction {
  func isErased(_ report: ReportID) throws -> Bool {
    try reader.exists("SELECT 1 FROM erasures WHERE report = ? AND NOT doubted", report)
  }

  func hasErased(anyOf instances: [Digest]) throws -> Bool {
    try instances.contains {
      try reader.exists("SELECT 1 FROM erased_instances WHERE hash = ?", $0)
    }
  }

  /// Those that are owed first, and then the newest. One that is damaged is left out.
  func erasureNotices() throws -> [(signed: SignedLine, isOwed: Bool)] {
    try reader.all(
      "SELECT owed, signature, sealed_line FROM erasures ORDER BY owed DESC, rowid DESC"
    ) { row in
      guard let line = try? sealer.unseal(row.get("sealed_line")) else { return nil }
      return try (SignedLine(line: line, signature: row.get("signature")), row.get("owed") as Bool)
    }.compactMap { $0 }
  }

  /// Whether the store's files may still hold what was deleted.
  func owesRewrite() throws -> Bool { try reader.value("owesRewrite") ?? false }
}

extension DeviceWriteTransaction {
  /// Deletes the report with its draft, and keeps the notice. Returns whether the report was here.
  func erase(_ notice: ErasureNotice, _ signed: SignedLine) throws -> Bool {
    // Even a report that has been cleared may still lie in the database's free space.
    if try !isErased(notice.reportID) { try save(owesRewrite: true) }
    try writer.run(
      "INSERT INTO erasures (report, owed, signature, sealed_line) VALUES (?1, 0, ?2, ?3) ON CONFLICT DO UPDATE SET owed = 0, doubted = 0, signature = ?2, sealed_line = ?3",
      notice.reportID, signed.signature, sealer.seal(signed.line))
    try markErased(instances: notice.instances)
    try writer.run("DELETE FROM lacked_heads WHERE report = ?", notice.reportID)
    return try writer.run("DELETE FROM reports WHERE id = ?", notice.reportID) > 0
  }

  /// They may be a thief's. They still go back to the depot, and until it agrees they keep nothing out (K5).
  func doubtErasures() throws {
    try writer.execute("UPDATE erasures SET doubted = 1; DELETE FROM erased_instances;")
  }

  func markErased(instances: [Digest]) throws {
    for hash in instances {
      try writer.run("INSERT OR IGNORE INTO erased_instances (hash) VALUES (?)", hash)
    }
  }

  /// Forgets what phones have sent of the erased reports.
  func deleteErasedSubmissions() throws {
    var erased: [PhoneSubmission] = []
    try reader.forEach("SELECT sealed_record FROM submissions ORDER BY number") { row in
      guard let record = try? sealer.unseal(row.get("sealed_record"), as: SubmissionRecord.self),
        try isErased(record.reportID) || hasErased(anyOf: record.submission.instanceHashes)
      else { return }
      erased.append(record.submission)
    }
    for submission in erased {
      try markErased(instances: submission.instanceHashes)
      try writer.run("DELETE FROM submissions WHERE hash = ?", submission.sha256)
      try writer.run("DELETE FROM waiting_files WHERE submission = ?", submission.sha256)
    }
  }

  func save(owesRewrite: Bool) throws { try writer.set("owesRewrite", to: owesRewrite) }
}
