import SatchelCore
import SatchelStorage

/// What there is to send on to an ODK server, and what that server has taken (P6).
package struct Forwarding {
  /// One XML, with each of its files that the server lacks.
  package struct Item {
    package let name: SubmissionName
    /// The version of the report that it is, with its files under the names that the XML has.
    let operation: ReportOperation
    /// The phone's own XML. Nil if one must be written.
    let original: Photo?
    /// What it is remembered by.
    let key: Digest
    package var files: [Photo] = []
    /// Whether the server has taken the XML before.
    package let isKnown: Bool
    /// Those of its files, the XML among them, that have not reached the depot.
    package var absent: [Photo] = []

    package var lacksXML: Bool { original.map(absent.contains) ?? false }
  }

  package enum Report {
    /// In the order in which they were accepted, so that an edit follows what it edits.
    case items([Item], form: PublishedForm)
    case void(wasSent: Bool)
    /// It has been erased meanwhile.
    case gone
  }

  let store: DepotStore
  let photos: any PhotoStorage

  /// Those that have been accepted, in the order of their arrival, and those that wait for a decision.
  package func reports(on typedForm: String?) throws -> (
    accepted: [(id: ReportID, form: String)], waiting: [ReportID]
  ) {
    try store.read { db in
      let filter = try ReportFilter(formID: typedForm).resolved(in: db)
      var accepted: [(ReportID, String)] = []
      try db.forEachReport(filter) { report, _ in accepted.append((report.id, report.formID)) }
      return (accepted, try db.reportsAwaitingDecision(on: filter.formID))
    }
  }

  /// The server that the console forwards to. Its address holds a token.
  package func keptURL() throws -> String? { try store.read { try $0.forwardingURL() } }
  package func keep(url: String?) throws { try store.write { try $0.save(forwardingURL: url) } }

  /// The IDs of the forms that have an XForm, without which no server knows them.
  package func formsWithXForm() throws -> Set<String> {
    Set(try store.read { try $0.catalog() }.entries.filter { $0.source != nil }.map(\.formID))
  }

  package func counts(_ id: ReportID) throws -> Bool {
    try store.read { try $0.report(id) }.map { $0.review != .void } ?? false
  }

  /// - Parameter server: A hash of its address. With none, even a void report has its items.
  package func report(_ id: ReportID, for server: Digest?) throws -> Report {
    try store.read { db in
      guard let report = try db.report(id) else { return .gone }
      if let server, report.review == .void {
        return .void(wasSent: try db.hasForwarded(id, to: server))
      }
      let revisions = try revisions(of: id, db)
      guard let head = revisions.last?.operation else { return .gone }
      let copies = try db.duplicates(of: id).flatMap { try self.revisions(of: $0.id, db) }
      let sent = (revisions + copies).map(\.operation)
      let catalog = try db.catalog()

      var items: [Item] = []
      for (operation, hash) in revisions where isNews(operation, after: items) {
        let first = items.isEmpty ? try origin(of: operation, catalog, db) : nil
        let plan = plan(operation, hash: hash, after: items.map(\.name.instanceID), first: first)
        items.append(try item(plan, among: sent, for: server, db))
      }
      return .items(items, form: try catalog.entry(withHash: head.formHash))
    }
  }

  package func xml(of item: Item) throws -> any ByteSource {
    if let original = item.original { return try open(original) }
    let logic = try store.read {
      try $0.logic(of: $0.catalog().entry(withHash: item.operation.formHash))
    }
    return MemorySource(try logic.submission(of: item.operation, as: item.name))
  }

  /// Fails unless it is whole, since the server would keep whatever it was sent.
  package func open(_ file: Photo) throws -> any ByteSource {
    if let fault = photos.condition(of: file.sha256).fault {
      throw SatchelError(
        .photoUnreadable, tr("The depot's copy of \(file.name) cannot be sent: \(fault)."),
        remedy: .checkDepotForPhotos)
    }
    return try photos.open(file.sha256)
  }

  package func note(_ files: [Photo], of item: Item, takenBy server: Digest) throws {
    try store.write {
      try $0.noteForwarded(
        [item.key] + files.map(\.sha256), of: item.key, in: item.operation.reportID, to: server)
    }
  }

  private typealias Plan = (
    name: SubmissionName, operation: ReportOperation, original: Photo?, key: Digest
  )

  private func revisions(of id: ReportID, _ db: DepotReadTransaction) throws -> [(
    operation: ReportOperation, hash: Digest
  )] {
    let accepted = try db.operations(of: id).filter { $0.verdict.revision != nil }
    return try accepted.sorted(on: { $0.verdict.revision ?? 0 }).map {
      (try $0.operation(), $0.hash)
    }
  }

  private func origin(
    of operation: ReportOperation, _ catalog: FormCatalog, _ db: DepotReadTransaction
  ) throws -> String? {
    let others = try db.operations(of: operation.reportID).map { ($0.hash, try $0.operation()) }
    return ReportOrigin(of: operation, among: Dictionary(others) { first, _ in first }, catalog)
      .instanceID
  }

  /// A late file makes another revision of the same XML, and a move to another assignment changes no answer.
  private func isNews(_ operation: ReportOperation, after items: [Item]) -> Bool {
    guard let last = items.last?.operation else { return true }
    if let submission = operation.submission {
      let isSent = items.contains { $0.operation.submission?.sha256 == submission.sha256 }
      return !isSent || operation.payload != last.payload
    }
    return operation.payload != last.payload
      || Set(operation.photos.withoutSubmission.map(\.sha256))
        != Set(last.photos.withoutSubmission.map(\.sha256))
  }

  /// A phone's own bytes go, unless they edit another version than the one that the server has last.
  private func plan(
    _ operation: ReportOperation, hash: Digest, after sentIDs: [String], first: String?
  ) -> Plan {
    let previous = sentIDs.last
    if let submission = operation.submission, previous.isNil(or: submission.deprecatedID ?? ""),
      let xml = operation.photos.first(where: { $0.sha256 == submission.sha256 })
    {
      return (
        SubmissionName(submission.instanceID, editing: submission.deprecatedID), operation, xml,
        xml.sha256
      )
    }
    let unusedID = operation.submission.flatMap {
      sentIDs.contains($0.instanceID) ? nil : $0.instanceID
    }
    let id = first ?? unusedID ?? operation.instanceIDAsEdit
    var named = operation
    named.photos = operation.photos.withoutSubmission.withDistinctNames
    return (SubmissionName(id, editing: previous), named, nil, hash)
  }

  /// - Parameter operations: All that may have brought more of its files.
  private func item(
    _ plan: Plan, among operations: [ReportOperation], for server: Digest?,
    _ db: DepotReadTransaction
  ) throws -> Item {
    let key = plan.key
    var item = Item(
      name: plan.name, operation: plan.operation, original: plan.original, key: key,
      isKnown: try db.hasForwarded(key, of: key, to: server))
    let alike = operations.filter {
      $0.submission != nil && $0.submission?.sha256 == plan.operation.submission?.sha256
    }
    let further = alike.flatMap(\.photos).filter { file in
      plan.original != nil
        || (!file.isSubmission && !plan.operation.photos.contains { $0.sha256 == file.sha256 })
    }
    let accounts = Set(operations.map(\.author.account))
    var seen = Set<Photo.Identity>()
    for file in plan.operation.photos + further where seen.insert(file.identity).inserted {
      guard try !db.hasForwarded(file.sha256, of: key, to: server) else { continue }
      if try !accounts.contains(where: { try db.holds(file.sha256, for: $0) }) {
        item.absent.append(file)
      } else if file.sha256 != key {
        item.files.append(file)
      }
    }
    return item
  }
}

extension Reports {
  /// A report's head as ODK's XML: its phone's own if it has that, and otherwise as a phone would have written it.
  package func xml(of id: ReportID) throws -> Bytes {
    let forwarding = Forwarding(store: store, photos: photos)
    guard case .items(let items, _) = try forwarding.report(id, for: nil), let last = items.last
    else {
      throw SatchelError(
        .wrongState, tr("The report \(id.short) has no accepted version."), remedy: .decideFirst)
    }
    return try forwarding.xml(of: last).allBytes()
  }
}
