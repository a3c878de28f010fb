import SatchelCore
import SatchelFormat

/// Finds what a depot's erasures cover beyond their own reports: rows of the plan and of lists, and the same
/// visits in histories that the depot no longer has (H8). It goes by all the notices, so it also does
/// what an earlier release passed over.
final class ErasureSweep: ErasureMemory {
  private typealias Submitted = (submission: PhoneSubmission, answers: Digest?)

  private let db: ArchiveWriteTransaction
  private let depot: TrustedDepot
  private let notices: [ErasureNotice]
  private var instances: Set<Digest>
  private var submissions: [Digest: [ErasedSubmission]]
  private let files: Set<Digest>
  /// The reports that only other histories than the current one have.
  private var strays: [ReportID: [Submitted]] = [:]

  init(_ db: ArchiveWriteTransaction, of depot: TrustedDepot) throws {
    self.db = db
    self.depot = depot
    notices = try db.notices(atDepot: depot.number)
    instances = Set(notices.flatMap(\.instances))
    submissions = Dictionary(grouping: notices.flatMap(\.submissions), by: \.instance)
    files = Set(notices.flatMap(\.photos))
  }

  /// Returns whether it deleted anything.
  func run() throws -> Bool {
    let history = try db.currentHistory(of: depot)
    let versions = try db.entries(of: history, kind: "row-erasure").flatMap { line in
      if case .rowErasure(let versions) = line.entry { versions } else { [Digest]() }
    }
    let rows = try db.erase(
      rows: notices.compactMap(\.assignmentID), entities: notices.compactMap(\.entityID),
      versions: versions, atDepot: depot.number)
    try db.noteErasuresOfRows(notices.filter(\.isForRow).map(\.reportID), atDepot: depot.number)
    return try eraseStrays(beside: history) + rows > 0
  }

  private func eraseStrays(beside history: History) throws -> Int {
    guard !instances.isEmpty else { return 0 }
    for id in try db.reports(outside: history) {
      strays[id] = try db.operations(of: id, in: history).values.compactMap(\.submitted)
    }
    var count = 0
    while let (id, visit) = try strays.first(where: {
      try $0.value.contains(where: isOfErasedVisit)
    }) {
      strays[id] = nil
      // These never leave this process, so they need no salt.
      for erased in try remains(of: visit, salt: { "" }) {
        submissions[erased.instance, default: []].append(erased)
      }
      instances.formUnion(visit.flatMap(\.submission.instanceHashes))
      let photos = try db.erase(id, notice: Digest(of: []), by: history)
      try ArchiveEraser(db: db, history: history).letGo(of: Set(photos))
      count += 1
    }
    return count
  }

  func hasErased(instance: Digest) -> Bool { instances.contains(instance) }
  func erasedSubmissions(of instance: Digest) -> [ErasedSubmission] { submissions[instance] ?? [] }
  func hasErased(file: Digest) -> Bool { files.contains(file) }

  func holds(instance id: String) -> Bool {
    strays.values.joined().contains { $0.submission.instanceID == id }
  }
}
