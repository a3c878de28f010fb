import SatchelCore
import SatchelCrypto
import SatchelEvidence
import SatchelPlatform
import SatchelStorage

/// Writes packages that a stranger can verify.
package struct EvidenceExporter {
  private static let mostBytesAtOnce = 2_000_000

  let store: DepotStore
  let identity: DepotIdentity
  let photos: any PhotoStorage
  let scratch: ScratchFolder
  let environment: Environment

  /// Writes a package of the reports that fit the filter, as a folder, a `.zip` or a `.tar`.
  ///
  /// - Parameters:
  ///   - ids: Nil for all reports.
  ///   - filter: Narrows them.
  ///   - path: Where it goes.
  ///   - withWholeLedger: Shows that nothing of these reports is left out, and tells of all others.
  package func write(
    of ids: [ReportID]?, filter: ReportFilter = ReportFilter(), to path: Path,
    withWholeLedger: Bool = false
  ) throws -> EvidenceResult {

    var warnings: [Warning] = []
    var packed: [ReportID] = []
    let (writer, length) = try store.read { db in
      var filter = try filter.resolved(in: db)
      filter.includesUnaccepted = true
      let checkpoint = try db.checkpoint()
      let source = try DepotEvidenceSource(db, photos: photos, depot: identity)
      let writer = try EvidenceWriter(
        path, source: source, depotName: identity.name, key: identity.keys.signing,
        checkpoint: identity.sign(checkpoint), scratchFolder: scratch.path, environment)
      var waiting: [KeptReport] = []
      var waitingBytes = 0
      func packWaiting() throws {
        try workInOrder(on: waiting, ahead: 8 * coreCount) { kept in
          Result { try kept.checked() }
        } consume: { checked in
          try environment.report(
            ProgressEvent(
              tr("Packing reports"), done: writer.reportCount, of: ids?.count ?? 0,
              countsBytes: false))
          let whole = try warnings.skippingDamage {
            try source.checkAssignments(of: checked.get())
            return try checked.get()
          }
          guard let whole else { return }
          try writer.add(whole)
          packed.append(whole.id)
        }
        waiting = []
        waitingBytes = 0
      }

      try Self.forEachReport(among: ids, filter, db) { report in
        guard let kept = try warnings.skippingDamage({ try source.records(of: report) }) else {
          return
        }
        waiting.append(kept)
        waitingBytes += kept.size
        if waitingBytes > Self.mostBytesAtOnce { try packWaiting() }
      }
      try packWaiting()
      if writer.reportCount == 0, !warnings.isEmpty {
        throw SatchelError(
          .storeDamaged, tr("Every report that fits is damaged, so no package was written."),
          remedy: .checkDepot,
          faults: warnings.map { FieldFault("", $0.problem) })
      }
      guard writer.reportCount > 0 else {
        throw SatchelError(
          .notFound, tr("No report fits, so no package was written."),
          remedy: .seeList(.depotReports))
      }
      try writer.close(withWholeLedger: withWholeLedger)
      return (writer, checkpoint.length)
    }
    if withWholeLedger { warnings.append(Self.wholeLedgerWarning) }
    if writer.isNewerThanStamps { warnings.append(Self.stampWarning) }
    // Before the package exists, so that every later one can be checked against it.
    try store.write { db in
      try db.recordPackage(named: path.name, of: packed, length: length, time: environment.now())
    }
    try writer.publish()
    return EvidenceResult(
      path: path, reports: writer.reportCount, missingPhotoCount: writer.missingPhotoCount,
      warnings: warnings)
  }

  /// Each comes with its duplicates, which may have files of the submission that it lacks.
  private static func forEachReport(
    among ids: [ReportID]?, _ given: ReportFilter, _ db: DepotReadTransaction,
    _ body: (DepotReport) throws -> Void
  ) throws {
    var filter = given
    var seenDuplicates = Set<ReportID>()
    // One pass for each report that is named, or one for all.
    let passes: [ReportID?] = ids.map { Set($0).sorted() } ?? [nil]
    for id in passes {
      if let id, try db.owner(of: id) == nil { throw SatchelError.noSuchReport(id) }
      filter.id = id
      try db.forEachReport(filter) { report, _ in
        let duplicates = try db.duplicates(of: report.id).compactMap { try db.report($0.id) }
        for report in [report] + duplicates {
          let isNew = report.duplicateOf == nil || seenDuplicates.insert(report.id).inserted
          if isNew { try body(report) }
        }
      }
    }
  }

  private static var wholeLedgerWarning: Warning {
    Warning(
      .ledgerExposed,
      tr(
        "The whole ledger names every account, and has a hash of every report. The answers in a report that Satchel 1.0.0 signed can be guessed from its hash, even after it is erased, and so can a row of the plan."
      ),
      remedy: .advice(tr("Give this package only to someone who may see all of them.")))
  }

  private static var stampWarning: Warning {
    Warning(
      .notStamped, tr("Part of this package is newer than the last time-stamp."),
      remedy: .advice(
        tr("If the auditor needs one, get a new time-stamp, and make the package again.")))
  }
}
