import SatchelCore

/// Looks up all that `judge` needs to know about one of an account's operations.
struct FactFinder {
  let db: DepotReadTransaction
  let catalog: FormCatalog
  let photoSizes: PhotoSizes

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
      facts.history = try db.history(of: operation.reportID, account: account)
      facts.headSubject = try db.subject(of: operation.reportID)
    }
    facts.isAssignmentHashOwn = try isAssignmentHashOwn(operation, head: facts.history.head)
    return facts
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
