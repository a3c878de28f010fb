import SatchelCore
import SatchelCrypto
import SatchelStorage

/// Phones' submissions, their duplicates, and what has been forwarded.
extension DepotReadTransaction {
  /// The other report that has accepted the same submission, if one has.
  func original(of operation: ReportOperation) throws -> ReportID? {
    guard let first = try copies(of: operation, accepted: true).first?.reportID else { return nil }
    let found = try original(ofDuplicate: first) ?? first
    return found == operation.reportID ? nil : found
  }

  /// Other reports' operations with the same instance and answers. The bytes may differ, as Briefcase's do.
  private func copies(of operation: ReportOperation, accepted: Bool) throws -> [KeptOperation] {
    guard let instance = operation.submission?.instanceID else { return [] }
    let numbers: [Int] = try reader.all(
      "SELECT operation FROM submissions WHERE instance = ? AND (accepted IS NOT NULL) = ? AND report != ? ORDER BY accepted",
      instance, accepted, operation.reportID
    ) { try $0.get("operation") }
    // The answers count, so that no device can hide another's report by naming its instance first.
    return try numbers.map(self.operation(number:)).filter { kept in
      (try? kept.operation()).map {
        $0.formID == operation.formID && $0.payload == operation.payload
      } ?? false
    }
  }

  /// A report's files, each with the account that delivers it: its own, those that an app sent
  /// afterwards, and those of the same submission that came through another device.
  func files(of operation: ReportOperation) throws -> [(photo: Photo, account: String)] {
    let account = operation.author.account
    var files = operation.photos.withoutSubmission.map { ($0, account) }
    for further in try furtherFiles(
      of: operation.reportID, by: account, isFromPhone: operation.isFromPhone)
    {
      guard let index = files.firstIndex(where: { $0.0.sha256 == further.photo.sha256 }) else {
        files.append(further)
        continue
      }
      // The first device may be lost before it has delivered the photo.
      if try !holds(further.photo.sha256, for: files[index].1) { files[index].1 = further.account }
    }
    return files
  }

  /// Those that are in no operation of its own.
  func furtherFiles(of report: ReportID, by account: String, isFromPhone: Bool) throws -> [(
    photo: Photo, account: String
  )] {
    let uploaded = try uploads(to: report).map { (try $0.record().photo, account) }
    let copies = isFromPhone ? try duplicateHeads(beside: report) : []
    return uploaded
      + copies.flatMap { copy in copy.photos.withoutSubmission.map { ($0, copy.author.account) } }
  }

  /// The heads of the duplicates that repeat one of its submissions. They need not be its own duplicates,
  /// since a person can make a second report of one submission count.
  private func duplicateHeads(beside report: ReportID) throws -> [ReportOperation] {
    let candidates: [(own: Int, head: Int)] = try reader.all(
      """
      SELECT own.operation AS own, head FROM operations
        CROSS JOIN submissions AS own ON own.operation = number
        CROSS JOIN submissions AS other ON other.instance = own.instance AND other.report != ?1
        CROSS JOIN reports ON reports.id = other.report
      WHERE operations.report = ?1 AND duplicate_of IS NOT NULL ORDER BY reports.received, reports.id
      """, report
    ) { try ($0.get("own"), $0.get("head")) }
    return try candidates.compactMap { candidate in
      try ifUndamaged {
        let own = try operation(number: candidate.own).operation()
        let head = try operation(number: candidate.head).operation()
        let others = try operations(of: head.reportID).map { try ($0.hash, $0.operation()) }
        // An edit that was only proposed to the duplicate says nothing of its head's files.
        let isRepeated = head.descent(among: Dictionary(others) { first, _ in first }).contains {
          $0.submission?.instanceID == own.submission?.instanceID && $0.formID == own.formID
            && $0.payload == own.payload
        }
        return isRepeated ? head : nil
      }
    }
  }

  func hasAccepted(instance: String, outside report: ReportID) throws -> Bool {
    try reader.exists(
      "SELECT 1 FROM submissions WHERE instance = ? AND accepted IS NOT NULL AND report != ?",
      instance, report)
  }

  /// The edits that a person has accepted into one report, while what they edit is in another.
  func splitVisits(touching report: ReportID) throws -> [(edit: KeptOperation, base: ReportID)] {
    let found: [(edit: Int, base: ReportID)] = try reader.all(
      """
      SELECT edit.operation, base.report FROM accepted_edits AS edit
        CROSS JOIN submissions AS base ON base.instance = edit.instance
      WHERE edit.report = ?1 AND base.accepted IS NOT NULL AND base.report != ?1
      UNION
      SELECT edit.operation, base.report FROM operations
        CROSS JOIN submissions AS base ON base.operation = number
        CROSS JOIN accepted_edits AS edit ON edit.instance = base.instance
      WHERE operations.report = ?1 AND base.accepted IS NOT NULL AND edit.report != ?1
      """, report
    ) { try ($0.get("operation"), $0.get("report")) }
    return try found.map { try (operation(number: $0.edit), $0.base) }
  }

  /// The instances that a report has accepted or has left behind, with its newest last.
  func lineage(of report: ReportID) throws -> [String] {
    try reader.all(
      """
      SELECT instance, -1 AS accepted FROM accepted_edits WHERE report = ?1
      UNION ALL
      SELECT instance, accepted FROM operations CROSS JOIN submissions ON operation = number
      WHERE operations.report = ?1 AND accepted IS NOT NULL ORDER BY accepted
      """, report
    ) { try $0.get("instance") }
  }

  func original(ofDuplicate report: ReportID) throws -> ReportID? {
    try reader.first("SELECT duplicate_of FROM reports WHERE id = ?", report) {
      try $0.optional("duplicate_of")
    }
  }

  func duplicates(of report: ReportID) throws -> [(id: ReportID, head: Int)] {
    try reader.all(
      "SELECT id, head FROM reports WHERE duplicate_of = ? ORDER BY received, id", report
    ) {
      try ($0.get("id"), $0.get("head"))
    }
  }

  /// Other reports' operations with the same submission that wait for a decision.
  func waitingCopies(of operation: ReportOperation) throws -> [KeptOperation] {
    try copies(of: operation, accepted: false).filter {
      $0.isOpen && $0.verdict.status == .conflict
    }
  }

  func hasForwarded(_ file: Digest, of submission: Digest, to server: Digest?) throws -> Bool {
    try reader.exists(
      "SELECT 1 FROM forwarded WHERE server = ? AND submission = ? AND file = ?", server,
      submission, file)
  }

  /// - Parameter server: Nil for any.
  func hasForwarded(_ report: ReportID, to server: Digest?) throws -> Bool {
    try reader.exists(
      "SELECT 1 FROM forwarded WHERE report = ?1 AND (?2 IS NULL OR server = ?2)", report, server)
  }
}

extension DepotWriteTransaction {
  /// Does nothing for an operation that is not from a phone.
  func saveSubmission(of operation: ReportOperation, number: Int, accepted entry: Int?) throws {
    guard let submission = operation.submission else { return }
    try writer.run(
      "INSERT OR REPLACE INTO submissions (operation, report, instance, edits, accepted) VALUES (?, ?, ?, ?, ?)",
      number, operation.reportID, submission.instanceID, submission.deprecatedID, entry)
  }

  func noteAccepted(edit: KeptOperation, after instance: String) throws {
    try writer.run(
      "INSERT OR IGNORE INTO accepted_edits (report, instance, operation) VALUES (?, ?, ?)",
      edit.reportID, instance, edit.number)
  }

  /// After a phone's report has a new head, or a duplicate that may have brought more of its files.
  func recountAbsentFiles(of head: ReportOperation, changed: Int) throws {
    let count = head.absentFiles(beside: try files(of: head).map(\.photo)).count
    try writer.run(
      "UPDATE reports SET absent = ?, changed = ? WHERE id = ?", count, changed, head.reportID)
  }

  func setOriginal(_ original: ReportID?, of report: ReportID) throws {
    try writer.run("UPDATE reports SET duplicate_of = ? WHERE id = ?", original, report)
  }

  /// Makes a report's head news again, for a device that has cleared the report and must now compare.
  func repeatHead(of report: ReportID, changed: Int) throws {
    try writer.run(
      "UPDATE operations SET changed = ? WHERE number = (SELECT head FROM reports WHERE id = ?)",
      changed, report)
  }

  func noteForwarded(
    _ files: [Digest], of submission: Digest, in report: ReportID, to server: Digest
  ) throws {
    for file in files {
      try writer.run(
        "INSERT OR IGNORE INTO forwarded (server, submission, file, report) VALUES (?, ?, ?, ?)",
        server, submission, file, report)
    }
  }
}
