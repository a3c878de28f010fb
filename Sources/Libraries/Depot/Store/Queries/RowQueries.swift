import SatchelCore
import SatchelFormat
import SatchelPlatform
import SatchelStorage

/// What tables and the index read.
extension DepotReadTransaction {
  /// - Parameter turns: Every other use of this transaction must take its turn too, while the forms are in use.
  func loadedForms(_ catalog: FormCatalog, _ turns: Turns) -> LoadedForms {
    LoadedForms(catalog, runner: forms) { hash in try turns.take { try self.formFile(hash) } }
  }

  /// Oldest first.
  func outlines(of form: String, in catalog: FormCatalog, _ detail: FormOutline.Detail) throws
    -> [FormOutline]
  {
    try TableVersions(of: form, in: [loadedForms(catalog, Turns())]).outlines(detail)
  }

  /// - Parameter head: The number of the operation to show.
  func rowSource(of report: DepotReport, head: Int?, withPlan: Bool) throws -> RowSource {
    var lines: [(number: Int, line: StoredLine, isFromPhone: Bool)] = try reader.all(
      """
      SELECT number, hash, line, EXISTS (SELECT 1 FROM submissions WHERE operation = number) AS from_phone
      FROM operations WHERE report = ?
      """, report.id
    ) {
      try (
        $0.get("number"), StoredLine($0.get("line"), hash: $0.optional("hash")),
        $0.get("from_phone")
      )
    }
    let isFromPhone = lines.contains(where: \.isFromPhone)
    guard let position = lines.firstIndex(where: { $0.number == head }) else {
      throw SatchelError.storeDamaged(tr("a report's newest revision is missing."))
    }
    var source = RowSource(report.id, report.standing, head: lines.remove(at: position).line)
    source.others = lines.map(\.line)
    if report.missingPhotoCount > 0 {
      source.missing = Set(
        try reader.all(
          "SELECT hash FROM report_photos WHERE report = ? AND account = ? AND missing = 1",
          report.id, report.account
        ) { try $0.get("hash") })
    }
    let further = try furtherFiles(of: report.id, by: report.account, isFromPhone: isFromPhone)
      .map { ($0, try holds($0.sha256, for: $1)) }
    if !further.isEmpty { source.furtherFiles = { _ in further } }
    if withPlan,
      let planned = try ifUndamaged({ try report.assignmentID.flatMap(assignment) })?.assignment
    {
      source.assignment = { _ in planned }
    }
    return source
  }

  /// A report whose form is no longer known counts for every form.
  func goneReports(on form: String, since position: Int, withVoid: Bool) throws -> [GoneReport] {
    try reader.all(
      """
      SELECT id, 'void' AS cause FROM reports WHERE ?3 AND form = ?1 AND review = 'void' AND changed >= ?2
      UNION ALL SELECT id, 'erased' FROM erasures WHERE changed >= ?2 AND coalesce(form, ?1) = ?1
      """, form, position, withVoid
    ) { try GoneReport($0.get("id"), $0.get("cause") == "void" ? .void : .erased) }
  }

  /// The further columns of the rows that are for a form, or that its reports answer.
  func planColumns(on form: String) throws -> [String] {
    try reader.all(
      """
      SELECT cell.key AS name FROM assignments JOIN assignment_versions USING (hash),
        json_each(iif(json_valid(CAST(line AS TEXT)), CAST(line AS TEXT), '{}'), '$.details') AS cell
      WHERE form = ?1 OR assignments.id IN (SELECT assignment FROM reports WHERE form = ?1)
      GROUP BY 1 ORDER BY min(assignments.rowid * 1000000 + cell.id)
      """, form
    ) { try $0.get("name") }
  }
}
