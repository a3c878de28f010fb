import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelStorage

extension DeviceReadTransaction: ErasureMemory {
  func isErased(_ report: ReportID) throws -> Bool {
    try reader.exists("SELECT 1 FROM erasures WHERE report = ? AND NOT doubted", report)
  }

  func hasErased(instance: Digest) throws -> Bool {
    try reader.exists("SELECT 1 FROM erased_instances WHERE hash = ?", instance)
  }

  func erasedSubmissions(of instance: Digest) throws -> [ErasedSubmission] {
    try reader.all("SELECT remains FROM erased_submissions WHERE instance = ?", instance) {
      try ErasedSubmission(json: $0.get("remains"))
    }
  }

  func hasErased(file: Digest) throws -> Bool {
    try erasureNotices().contains { signed, _ in
      (try? ErasureNotice(json: JSONValue(parsing: signed.line)))?.photos.contains(file) == true
    }
  }

  func holds(instance id: String) throws -> Bool { try !submissions(ofInstance: id).isEmpty }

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
    let isOfRow = notice.assignmentID != nil || notice.entityID != nil
    if try !isErased(notice.reportID) || isOfRow { try save(owesRewrite: true) }
    try notice.entityID.map(erase(entity:))
    try notice.assignmentID.map(removeAssignment)
    try writer.run(
      "INSERT INTO erasures (report, owed, signature, sealed_line) VALUES (?1, 0, ?2, ?3) ON CONFLICT DO UPDATE SET owed = 0, doubted = 0, signature = ?2, sealed_line = ?3",
      notice.reportID, signed.signature, sealer.seal(signed.line))
    try markErased(instances: notice.instances, notice.submissions)
    try writer.run("DELETE FROM lacked_heads WHERE report = ?", notice.reportID)
    return try writer.run("DELETE FROM reports WHERE id = ?", notice.reportID) > 0
  }

  /// They may be a thief's. They still go back to the depot, and until it agrees they keep nothing out (K5).
  func doubtErasures() throws {
    try writer.execute(
      "UPDATE erasures SET doubted = 1; DELETE FROM erased_instances; DELETE FROM erased_submissions;"
    )
  }

  /// So that an edit of this one is known too.
  func markErased(_ submission: PhoneSubmission, answers: Digest?, salt: () -> String) throws {
    try markErased(
      instances: submission.instanceHashes, remains(of: [(submission, answers)], salt: salt))
  }

  private func markErased(instances: [Digest], _ submissions: [ErasedSubmission]) throws {
    for hash in instances {
      try writer.run("INSERT OR IGNORE INTO erased_instances (hash) VALUES (?)", hash)
    }
    for erased in submissions {
      try writer.run(
        "INSERT OR IGNORE INTO erased_submissions (instance, remains) VALUES (?, ?)",
        erased.instance,
        erased.json)
    }
  }

  /// Forgets what phones have sent of the erased visits.
  func deleteErasedSubmissions(salt: () -> String) throws {
    // Each that goes may show another to be of the same visit.
    while case let erased = try submissionsOfErasedVisits(), !erased.isEmpty {
      for record in erased {
        try markErased(record.submission, answers: record.answersHash, salt: salt)
        try writer.run("DELETE FROM submissions WHERE hash = ?", record.submission.sha256)
        try writer.run("DELETE FROM waiting_files WHERE submission = ?", record.submission.sha256)
      }
    }
  }

  private func submissionsOfErasedVisits() throws -> [SubmissionRecord] {
    var erased: [SubmissionRecord] = []
    try reader.forEach("SELECT sealed_record FROM submissions ORDER BY number") { row in
      guard let record = try? sealer.unseal(row.get("sealed_record"), as: SubmissionRecord.self),
        try isErased(record.reportID)
          || isOfErasedVisit(record.submission, answers: record.answersHash)
      else { return }
      erased.append(record)
    }
    return erased
  }

  func save(owesRewrite: Bool) throws { try writer.set("owesRewrite", to: owesRewrite) }
}
