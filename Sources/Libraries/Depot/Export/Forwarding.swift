import SatchelCore
import SatchelPlatform
import SatchelStorage

/// What there is to send on to an ODK server, and what that server has taken (P6).
package struct Forwarding {
  /// One XML, with each of its files that the server lacks.
  package struct Item {
    package let instanceID: String
    package let xml: Photo
    package var files: [Photo] = []
    /// Whether the server has taken the XML before.
    package let isKnown: Bool
    /// Those of its files, the XML among them, that have not reached the depot.
    package var absent: [Photo] = []
  }

  package struct Report {
    /// In the order in which they were accepted, so that an edit follows what it edits.
    package var items: [Item] = []
    /// The revision that is its head, if no phone made that, so that it has no XML of its own.
    package var correction: Int?
  }

  let store: DepotStore
  let photos: any PhotoStorage

  package func reports(on typedForm: String?) throws -> [ReportID] {
    try store.read { db in try db.reportsFromPhones(on: typedForm.map(db.catalog().id(matching:))) }
  }

  /// - Parameter server: A hash of its address.
  package func report(_ id: ReportID, for server: Digest) throws -> Report {
    try store.read { db in
      var report = Report()
      let revisions = try revisions(of: id, db)
      let copies = try db.duplicates(of: id).flatMap { try self.revisions(of: $0.id, db) }
      var seen = Set<Digest>()
      for operation in revisions {
        guard let submission = operation.submission, seen.insert(submission.sha256).inserted else {
          continue
        }
        let all = (revisions + copies).filter { $0.submission?.sha256 == submission.sha256 }
        report.items += try item(of: submission, in: all, for: server, db).map { [$0] } ?? []
      }
      if revisions.last?.submission == nil { report.correction = revisions.count }
      return report
    }
  }

  /// Fails unless it is whole, since the server would keep whatever it was sent.
  package func open(_ file: Photo) throws -> any ByteSource {
    if let fault = photos.condition(of: file.sha256).fault {
      throw SatchelError(
        .photoUnreadable, "The depot's copy of \(file.name) cannot be sent: \(fault).",
        remedy: .checkDepotForPhotos)
    }
    return try photos.open(file.sha256)
  }

  package func note(_ files: [Photo], of item: Item, takenBy server: Digest) throws {
    try store.write { try $0.noteForwarded(files.map(\.sha256), of: item.xml.sha256, to: server) }
  }

  private func revisions(of id: ReportID, _ db: DepotReadTransaction) throws -> [ReportOperation] {
    let accepted = try db.operations(of: id).filter { $0.verdict.revision != nil }
    return try accepted.sorted(on: { $0.verdict.revision ?? 0 }).map {
      try $0.operation()
    }
  }

  private func item(
    of submission: PhoneSubmission, in operations: [ReportOperation], for server: Digest,
    _ db: DepotReadTransaction
  ) throws -> Item? {
    let hash = submission.sha256
    guard let xml = operations.flatMap(\.photos).first(where: { $0.sha256 == hash }) else {
      return nil
    }
    var item = Item(
      instanceID: submission.instanceID, xml: xml,
      isKnown: try db.hasForwarded(hash, of: hash, to: server))
    let accounts = Set(operations.map(\.author.account))
    var seen = Set<[String]>()
    for file in operations.flatMap(\.photos) where seen.insert([file.name, file.checksum]).inserted
    {
      guard try !db.hasForwarded(file.sha256, of: hash, to: server) else { continue }
      if try !accounts.contains(where: { try db.holds(file.sha256, for: $0) }) {
        item.absent.append(file)
      } else if file.sha256 != hash {
        item.files.append(file)
      }
    }
    return item
  }
}
