import SatchelCore
import SatchelFormat
import SatchelPlatform
import SatchelStorage

/// The erasures that a former key signed, and that the ledger lacks. Each is a thief's, or was made
/// after the backup that the depot was restored from, and only a person can tell which (K5).
package struct DoubtedErasures {
  let store: DepotStore
  let identity: DepotIdentity
  let scrubber: Scrubber
  let locks: StoreLocks
  let environment: Environment

  package func all() throws -> [ErasureNotice] { try store.read { try $0.doubtedErasures() } }

  /// By the ID of its report, whole or short.
  package func named(_ typed: String) throws -> ErasureNotice? {
    try all().first { notice in
      [notice.reportID.description, notice.reportID.short].contains { $0.folded == typed.folded }
    }
  }

  package func decide(
    _ notice: ErasureNotice, _ outcome: Decision.Outcome, by person: String, reason: String
  ) throws -> [Warning] {
    let person = try Name.checked(person, of: tr("A decision"))
    let reason = try Reason.required(reason, for: tr("A decision"))
    guard outcome == .accepted else {
      try store.write { try $0.dismiss(erasureOf: notice.reportID) }
      return []
    }
    return try locks.backingUp {
      try locks.transferring {
        try store.write { db in
          guard try db.erasure(of: notice.reportID) == nil else { return }
          try ErasureRecorder(db: db, ledger: Ledger(db, environment), depot: identity)
            .uphold(notice, (person, reason))
        }
        return scrubber.finish()
      }
    }
  }

  static func warning(on report: ReportID) -> Warning {
    Warning(
      .keysReplaced,
      tr(
        "A notice that the depot's old keys signed says that the report \(report.short) was erased. Nothing is erased until a person agrees."
      ),
      remedy: .seeList(.openProposals))
  }
}
