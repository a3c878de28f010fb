import SatchelCore
import SatchelFormat

/// Looks up all that `judge` needs to know about one of an account's operations.
final class FactFinder {
  /// Past this many entries the histories are forgotten, and read again as they are needed.
  private static let maxKeptEntries = 50_000

  private let db: DepotReadTransaction
  private let catalog: FormCatalog
  private let photoSizes: PhotoSizes
  private var histories: [ReportID: ReportHistory] = [:]
  private var keptEntries = 0

  init(_ db: DepotReadTransaction, catalog: FormCatalog, photoSizes: PhotoSizes) {
    self.db = db
    self.catalog = catalog
    self.photoSizes = photoSizes
  }

  /// It is read once, so whoever changes the report's operations must change this too.
  func history(of report: ReportID) throws -> ReportHistory {
    if let history = histories[report] { return history }
    let history = try db.history(of: report, account: account)
    // A report's first operation is recorded without its history being asked for.
    guard !history.entries.isEmpty else { return history }
    if keptEntries > Self.maxKeptEntries {
      histories = [:]
      keptEntries = 0
    }
    histories[report] = history
    keptEntries += history.entries.count
    return history
  }

  private var account: String { photoSizes.account }

  /// - Parameter formFit: How it fits its form, going by the sizes that it declares for its photos.
  func facts(about operation: ReportOperation, formFit: FormFit, isRevoked: Bool) throws
    -> DepotFacts
  {
    var facts = DepotFacts()
    facts.isRevoked = isRevoked
    facts.owner = try db.owner(of: operation.reportID)
    var measured = operation
    measured.photos = try photoSizes.corrected(operation.photos)
    facts.formFit =
      measured.photos == operation.photos ? formFit : catalog.fit(of: measured)
    facts.assignment = try operation.assignmentID.flatMap(db.activeAssignment)
    if facts.owner != nil {
      facts.history = try history(of: operation.reportID)
      facts.headSubject = try db.subject(of: operation.reportID)
      facts.isDuplicate = try db.original(ofDuplicate: operation.reportID) != nil
      if facts.formFit == .unsupported, hasRevision(onFormOf: operation, in: facts.history) {
        facts.formFit = catalog.fit(of: measured, isEdit: true)
      }
    }
    if let instance = operation.submission?.instanceID {
      facts.isSubmissionKnown = try db.original(of: operation) != nil
      facts.isInstanceKnown =
        try db.hasAccepted(instance: instance, outside: operation.reportID)
        || db.hasErased(instance: Digest(ofInstance: instance))
    }
    facts.isAssignmentHashOwn = try isAssignmentHashOwn(operation, head: facts.history.head)
    return facts
  }

  private func hasRevision(onFormOf operation: ReportOperation, in history: ReportHistory) -> Bool {
    history.entries.reversed().contains { entry in
      entry.verdict.revision != nil
        && (try? db.operation(of: entry).operation())?.formHash == operation.formHash
    }
  }

  private func isAssignmentHashOwn(_ operation: ReportOperation, head: ReportHistory.Entry?) throws
    -> Bool
  {
    guard let hash = operation.assignmentHash else { return true }
    guard let id = operation.assignmentID else { return false }
    if try db.isVersion(hash, ofAssignment: id, for: account) { return true }
    // A person has accepted it once, as after a restore that lost that version.
    return try head.map(db.operation(of:)).flatMap { try? $0.operation() }?.assignmentHash
      == hash
  }
}
