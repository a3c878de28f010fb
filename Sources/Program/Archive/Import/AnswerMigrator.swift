import SatchelCore
import SatchelFormat

/// Keeps the answers that the views show on the newest version of their form, as a table has them.
struct AnswerMigrator {
  let db: ArchiveWriteTransaction
  let history: History
  let catalog: FormCatalog

  /// - Parameters:
  ///   - entries: The ledger's newest, which may publish, retire or rename.
  ///   - late: The forms that have arrived after their reports, by hash.
  func follow(_ entries: some Collection<LedgerLine>, late: [Digest]) throws {
    func ids(_ hashes: [Digest]) -> Set<String> { Set(hashes.compactMap { catalog[$0]?.form.id }) }
    let changed = entries.filter { $0.kind == "form" }.map { $0.records[0].hash }
    var migrating = ids(changed).filter { id in
      catalog.versions(of: id).contains { !$0.form.migrations.isEmpty }
    }
    for case .renames(let form, _)? in entries.map(\.entry) { migrating.insert(form) }
    for form in migrating.union(ids(late)).sorted() { try migrate(on: form) }
  }

  /// For a history that has just become the current one.
  func followAll() throws {
    for form in Set(catalog.entries.map(\.form.id)).sorted() { try migrate(on: form) }
  }

  private func migrate(on form: String) throws {
    try db.forEachPageOfOperations(on: form, atDepot: history.depot) { page in
      let stale = page.compactMap { kept -> (Digest, SignedLine, OperationSummary)? in
        guard let operation = try? ReportOperation(line: kept.signed.line) else { return nil }
        let summary = OperationSummary(operation, account: kept.account ?? "", catalog)
        return summary.migrated == kept.migrated ? nil : (kept.hash, kept.signed, summary)
      }
      try db.save(stale, in: history)
    }
  }
}
