import SatchelCore
import SatchelCrypto
import SatchelFormat
import SatchelPlatform

extension DeviceReadTransaction {
  func history(of report: StoredReport) throws -> LocalHistory {
    let operations = try reader.all(
      "SELECT number, id, hash, kind, base, own, status, code, revision, forgotten_revision, open FROM operations WHERE report = ? ORDER BY number",
      report.number
    ) {
      try StoredOperation(
        number: $0.get("number"), id: $0.get("id"), hash: $0.get("hash"), kind: $0.get("kind"),
        base: $0.optional("base"),
        isOwn: $0.get("own"),
        status: $0.optional("status"), code: $0.optional("code"), revision: $0.optional("revision"),
        forgottenRevision: $0.optional("forgotten_revision"), isOpen: $0.get("open"))
    }
    return LocalHistory(operations: operations, head: operations.first { $0.number == report.head })
  }

  /// The line as it was signed, or nil if it was read and has changed on the disk. A failure to read
  /// it is thrown, since that may pass.
  func checkedLine(of operation: StoredOperation) throws -> SignedLine? {
    try reader.first(
      "SELECT sealed_line, signature FROM operations WHERE number = ?", operation.number
    ) { row in
      let sealed: Bytes = try row.get("sealed_line")
      guard let line = try? sealer.unseal(sealed), Digest(of: line) == operation.hash else {
        return nil
      }
      return SignedLine(line: line, signature: try row.get("signature"))
    }
  }

  /// The same, where one that has changed is refused.
  func signedLine(of operation: StoredOperation) throws -> SignedLine {
    guard let signed = try checkedLine(of: operation) else {
      throw SatchelError(
        .storeDamaged,
        tr("The operation \(operation.id) is damaged on this disk. "),
        remedy: .giveUpDamagedOperation)
    }
    return signed
  }

  func content(of operation: StoredOperation) throws -> ReportOperation {
    try ReportOperation(line: signedLine(of: operation).line)
  }

  func historyItem(for operation: StoredOperation) throws -> HistoryItem {
    let details = try reader.first(
      "SELECT sealed_verdict FROM operations WHERE number = ?", operation.number
    ) {
      try $0.optional("sealed_verdict").map { try sealer.unseal($0, as: VerdictRecord.self) }
    }
    let verdict = operation.status.map {
      Verdict(
        status: $0, code: operation.code, revision: operation.revision,
        faults: details?.verdict.faults ?? [])
    }
    return HistoryItem(
      operation: try content(of: operation), verdict: verdict, isOpen: operation.isOpen,
      decision: details?.decision)
  }

  func find(operationWithHash hash: Digest) throws -> (number: Int, report: Int)? {
    try reader.first("SELECT number, report FROM operations WHERE hash = ?", hash) {
      (try $0.get("number"), try $0.get("report"))
    }
  }
}

extension DeviceWriteTransaction {
  /// Returns its line as it was stored.
  func remove(_ operation: StoredOperation) throws -> Bytes {
    try writer.run("UPDATE reports SET head = NULL WHERE head = ?", operation.number)
    return try writer.all(
      "DELETE FROM operations WHERE number = ? RETURNING sealed_line", operation.number
    ) { try $0.get("sealed_line") as Bytes }.first ?? []
  }

  /// Returns its number. An operation made here puts its report at the front of the next export.
  @discardableResult
  func insert(_ operation: ReportOperation, signed: SignedLine, into report: Int, isOwn: Bool)
    throws -> Int
  {
    for photo in operation.photos {
      try writer.run(
        "INSERT OR IGNORE INTO report_photos (report, in_draft, hash) VALUES (?, 0, ?)", report,
        photo.sha256)
    }
    let person = operation.submission.map { _ in operation.author.by }
    if operation.name != nil || person != nil {
      try writer.run(
        "UPDATE reports SET sealed_name = coalesce(?, sealed_name), sealed_person = coalesce(sealed_person, ?) WHERE number = ?",
        operation.name.map { sealer.seal(Bytes($0)) }, person.map { sealer.seal(Bytes($0)) }, report
      )
    }
    if isOwn {
      try writer.run(
        "UPDATE reports SET last_export = 0, shown_head = NULL WHERE number = ?", report)
    }
    let number = try writer.insert(
      "INSERT INTO operations (id, hash, report, kind, base, own, open, signature, sealed_line) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?6, ?7, ?8)",
      operation.id, Digest(of: signed.line), report, operation.kind, operation.base?.id, isOwn,
      signed.signature, sealer.seal(signed.line))
    if isOwn, operation.base != nil || operation.kind == .concede || !operation.entities.isEmpty {
      try lay(operation, number: number, of: report)
    }
    return number
  }

  /// Returns the report that the verdict is about, if this device has the operation.
  func save(_ record: VerdictRecord) throws -> Int? {
    guard let (number, report) = try find(operationWithHash: record.hash) else { return nil }
    let verdict = record.verdict
    let details =
      verdict.faults.isEmpty && record.decision == nil ? nil : sealer.seal(record.json.line)
    try writer.run(
      "UPDATE operations SET status = ?, code = ?, revision = ?, forgotten_revision = NULL, open = ?, sealed_verdict = ? WHERE number = ?",
      verdict.status, verdict.code, verdict.revision, record.isOpen, details, number)
    // A revoked device is sent no heads, and goes by the revisions.
    if let revision = verdict.revision {
      try writer.run(
        "UPDATE reports SET head = ?1 WHERE number = ?2 AND head IS NOT ?1 AND coalesce((SELECT revision FROM operations WHERE number = head), 0) < ?3",
        number, report, revision)
    }
    // A depot that was restored may refuse what it once had as the head.
    if !verdict.isAccepted {
      try writer.run(
        "UPDATE reports SET head = NULL WHERE number = ? AND head = ?", report, number)
    }
    return report
  }
}
