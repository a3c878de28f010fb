import SatchelCore
import SatchelDepot
import SatchelFormat

/// What tables and views read.
extension ArchiveReadTransaction {
  private static let reportsInPage = 100

  /// The next page of reports, without duplicates.
  ///
  /// - Parameter isWanted: Is asked with each head's form and revision.
  /// - Returns: Nil after the last. It can be empty before then.
  func rowSources(
    of history: History, changedAfter step: Int, after last: inout ReportID?,
    where isWanted: (String, Int) -> Bool
  ) throws -> [RowSource]? {
    let page: [(id: ReportID, head: Digest, form: String?, standing: ReportRow.Standing)] =
      try sql.all(
        """
        SELECT id, head, revision, received, revised, review, \(Self.ofHead("form")), \(Self.ofHead("account"))
        FROM reports
        WHERE history = ?1 AND head IS NOT NULL AND NOT duplicate AND step > ?3 \(last == nil ? "" : "AND id > ?4")
        ORDER BY id LIMIT \(Self.reportsInPage)
        """, arguments: [history.number, history.depot, step] + (last.map { [$0] } ?? [])
      ) { row in
        let standing = try ReportRow.Standing(
          account: row.optional("account") ?? "", revision: row.get("revision"),
          received: row.get("received"),
          revised: row.get("revised"), review: row.get("review"))
        return try (row.get("id"), row.get("head"), row.optional("form"), standing)
      }
    guard let end = page.last else { return nil }
    last = end.id

    // A head that has not arrived has no form.
    let wanted = page.filter { report in
      report.form.map { isWanted($0, report.standing.revision) } ?? false
    }
    let ids = wanted.map(\.id)
    let lines = try lines(of: ids, in: history)
    let missing = try missingFiles(of: ids, in: history)
    let flags = try keptFlags(of: ids, in: history)
    return wanted.compactMap { report in
      guard let head = lines[report.id]?[report.head] else { return nil }
      var source = RowSource(report.id, report.standing, head: head)
      source.others = lines[report.id, default: [:]].filter { $0.key != report.head }.map(\.value)
      source.missing = missing[report.id] ?? []
      source.keptFlags = flags[report.head]
      return source
    }
  }

  /// Those that are void or erased since a step. One whose form is not known counts for every form.
  func goneReports(on form: String, of history: History, after step: Int) throws -> [(
    id: ReportID, cause: GoneReport.Cause
  )] {
    let void: [(ReportID, String?)] = try sql.all(
      "SELECT id, \(Self.ofHead("form")) FROM reports WHERE history = ?1 AND review = 'void' AND step > ?3 ORDER BY id",
      history.number, history.depot, step
    ) { try ($0.get("id"), $0.optional("form")) }
    // The step of another history says nothing of this one's cursor.
    let erased: [ReportID] = try sql.all(
      """
      SELECT report FROM erasures WHERE depot = ?2 AND coalesce(form, ?4) = ?4
        AND (history <> ?1 OR coalesce(step > ?3, true)) ORDER BY report
      """, history.number, history.depot, step, form
    ) { try $0.get("report") }
    return void.filter { $1.isNil(or: form) }.map { ($0.0, .void) } + erased.map { ($0, .erased) }
  }

  /// Those on a form that one history has, and another lacks.
  func reports(on form: String, of former: History, lackedBy history: History) throws -> [ReportID]
  {
    let lacked: [(ReportID, String?)] = try sql.all(
      """
      SELECT id, \(Self.ofHead("form")) FROM reports WHERE history = ?1 AND head IS NOT NULL AND NOT EXISTS (
        SELECT 1 FROM reports AS kept WHERE kept.history = ?3 AND kept.id = reports.id AND kept.head IS NOT NULL)
      """, former.number, former.depot, history.number
    ) { try ($0.get("id"), $0.optional("form")) }
    return lacked.filter { $1 == form }.map(\.0)
  }

  /// The step up to which it has its readings, if they were made with these forms.
  func readStep(of history: History, with forms: Digest) throws -> Int {
    try sql.all(
      "SELECT read_step FROM histories WHERE number = ?1 AND read_forms = ?2", history.number, forms
    ) {
      try $0.get("read_step") as Int
    }.first ?? -1
  }

  private func lines(of reports: [ReportID], in history: History) throws -> [ReportID: [Digest:
    StoredLine]]
  {
    var lines: [ReportID: [Digest: StoredLine]] = [:]
    _ = try sql.all(
      "SELECT report, hash, line FROM operations WHERE depot = ?1 AND report IN (…)", history.depot,
      in: reports
    ) { row in
      let hash: Digest = try row.get("hash")
      lines[try row.get("report"), default: [:]][hash] = StoredLine(try row.get("line"), hash: hash)
    }
    return lines
  }

  private func missingFiles(of reports: [ReportID], in history: History) throws -> [ReportID: Set<
    Digest
  >] {
    let missing: [(ReportID, Set<Digest>)] = try sql.all(
      """
      SELECT report, hash FROM report_files WHERE depot = ?1 AND report IN (…)
        AND coalesce((SELECT state FROM files WHERE history = ?2 AND files.hash = report_files.hash), '') <> 'held'
      """, history.depot, history.number, in: reports
    ) { try ($0.get("report"), [$0.get("hash")]) }
    return Dictionary(missing) { $0.union($1) }
  }

  func heldFiles(among hashes: [Digest], in history: History) throws -> Set<Digest> {
    Set(try files(hashes, in: history).filter { $0.state == .held }.map(\.hash))
  }

  /// By their heads.
  private func keptFlags(of reports: [ReportID], in history: History) throws -> [Digest: KeptFlags]
  {
    let kept: [(Digest, KeptFlags)] = try sql.all(
      "SELECT head, basis, faults FROM readings WHERE depot = ?1 AND report IN (…)", history.depot,
      in: reports
    ) {
      try (
        $0.get("head"),
        KeptFlags(basis: $0.optional("basis"), faults: [FieldFault](json: $0.get("faults")))
      )
    }
    return Dictionary(kept) { first, _ in first }
  }
}

extension ArchiveWriteTransaction {
  func save(_ readings: [Reading], in history: History) throws {
    let rows = readings.map { reading -> ArchiveSQL.Values in
      let origin = reading.origin
      return [
        history.depot, reading.report, reading.head, origin.instanceID?.withoutNul,
        origin.formVersion.withoutNul,
        origin.filledBy.withoutNul, origin.filledAt.instant, reading.flags.basis,
        reading.flags.faults.json.forAnalysis, reading.flags.faults.inOneCell?.withoutNul,
      ]
    }
    try replace(
      rows, in: "readings", key: "depot, report, head",
      rest: "instance, xform_version, filled_by, filled_at, basis, faults, flags")
  }

  func noteRead(_ history: History, with forms: Digest) throws {
    try sql.run(
      "UPDATE histories SET read_step = ?2, read_forms = ?3 WHERE number = ?1", history.number,
      history.step, forms)
  }
}
